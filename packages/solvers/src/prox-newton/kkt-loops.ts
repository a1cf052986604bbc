// The KKT loops over every variable of a wide problem. They take plain arrays, so that V8 optimizes
// them early in the first fit and keeps that code for later fits.
import type { BlockList } from "./block-layout.js";

/**
 * From block `first` on, writes the KKT scores of single variables at zero, and appends violators
 * to `violators`. Returns the first block that needs the general case: a non-zero, a zero
 * threshold, or a sign-constrained variable with a positive derivative.
 */
export function scoreZeroVariables(
  { ids, variables }: BlockList,
  theta: Float64Array,
  gradient: Float64Array,
  thresholdFactors: Float64Array,
  thresholdScale: number,
  isBounded: boolean,
  kktScores: Float64Array,
  violators: number[],
  first: number,
): number {
  let b = first;
  for (; b < ids.length; b++) {
    const derivative = gradient[variables[b]];
    const score = Math.abs(derivative) / (thresholdFactors[ids[b]] * thresholdScale);
    if (theta[variables[b]] !== 0) break;
    if (!(score < 1)) {
      if (!(score < Infinity) || (isBounded && derivative > 0)) break;
      violators.push(b);
    }
    kktScores[b] = score;
  }
  return b;
}

/**
 * The largest KKT score among the blocks at zero, before division by `thresholdScale`. A group is
 * estimated by its first variable.
 */
export function computeMaxKktScore(
  { starts, variables }: BlockList,
  theta: Float64Array,
  gradient: Float64Array,
  thresholdFactors: Float64Array,
  isBounded: boolean,
): number {
  let maxScore = 0;
  for (let id = 0; id < thresholdFactors.length; id++) {
    const variable = variables[starts[id]];
    const magnitude = isBounded ? -gradient[variable] : Math.abs(gradient[variable]);
    const factor = thresholdFactors[id];
    if (magnitude > maxScore * factor && factor > 0 && theta[variable] === 0)
      maxScore = magnitude / factor;
  }
  return maxScore;
}

/**
 * Lists the variables that `bounds` on their gradients do not prove to stay at zero. The other
 * bounds are negated, since a later solve must assume the sign that could activate a non-negative
 * variable.
 */
export function findUnscreenedVariables(
  theta: Float64Array,
  bounds: Float64Array,
  thresholdFactors: Float64Array,
  thresholdScale: number,
): number[] {
  const unscreened: number[] = [];
  for (let v = 0; v < theta.length; v++) {
    if (theta[v] !== 0 || bounds[v] >= thresholdFactors[v] * thresholdScale) unscreened.push(v);
    else bounds[v] = -bounds[v];
  }
  return unscreened;
}
