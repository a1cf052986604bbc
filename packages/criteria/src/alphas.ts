import { addScaled } from "@tunekit/linalg";
import type { Alpha } from "@tunekit/solvers";

/** Converts an alpha or a hypergradient to a vector. */
export function toEntries(alpha: Alpha): Float64Array {
  return typeof alpha === "number" ? Float64Array.of(alpha) : alpha;
}

/** The weighted sum of hypergradients of one shape. Weights default to 1. */
export function sumHypergrads(parts: readonly Alpha[], weights?: ArrayLike<number>): Alpha {
  const total = new Float64Array(toEntries(parts[0]).length);
  for (const [i, part] of parts.entries()) addScaled(total, weights?.[i] ?? 1, toEntries(part));
  return typeof parts[0] === "number" ? total[0] : total;
}
