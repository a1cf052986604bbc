import { norm } from "@tunekit/linalg";
import type { BlockList } from "./block-layout.js";
import type { BlockPenalty } from "./block-penalty.js";

/** A group's term `weight`·uuᵀ of the penalty's Hessian, on active entries `start` to `end`. */
export interface RankOneTerm {
  start: number;
  end: number;
  weight: number;
}

/**
 * The variables in which the objective is differentiable at a point (non-zero, or smooth at zero),
 * and the penalty's Hessian in them.
 */
export interface ActiveSet {
  /** Indices into the variables of the working set. */
  readonly positions: Int32Array;
  /** The id and the norm of each variable's block. */
  readonly ids: Int32Array;
  readonly blockNorms: Float64Array;
  /** u = θ / ‖θ‖ within each block: the sign, for a single variable. */
  readonly directions: Float64Array;
  /** The diagonal of the penalty's Hessian. */
  readonly penaltyDiagonal: Float64Array;
  readonly groups: RankOneTerm[];
}

/** The active set at `theta`, the values of the variables of a working set. */
export function createActiveSet(
  penalty: BlockPenalty,
  { ids, starts }: BlockList,
  theta: Float64Array,
): ActiveSet {
  const capacity = theta.length;
  const integers = new Int32Array(2 * capacity);
  const floats = new Float64Array(3 * capacity);
  const groups: RankOneTerm[] = [];
  let end = 0;
  for (let b = 0; b < ids.length; b++) {
    const id = ids[b];
    const blockNorm = norm(theta, starts[b], starts[b + 1]);
    if (blockNorm === 0 && penalty.isNonsmoothAtZero(id)) continue;
    const radialCurvature = penalty.computeCurvature(id, blockNorm);
    const isGroup = starts[b + 1] - starts[b] > 1 && blockNorm > 0;
    const penaltyDiagonal = isGroup
      ? penalty.computeDerivative(id, blockNorm) / blockNorm
      : radialCurvature;
    const start = end;
    for (let k = starts[b]; k < starts[b + 1]; k++) {
      if (theta[k] === 0 && penalty.isBounded(id)) continue;
      integers[end] = k;
      integers[capacity + end] = id;
      floats[end] = blockNorm;
      floats[capacity + end] = blockNorm && theta[k] / blockNorm;
      floats[2 * capacity + end++] = penaltyDiagonal;
    }
    if (isGroup) groups.push({ start, end, weight: radialCurvature - penaltyDiagonal });
  }
  return {
    positions: integers.subarray(0, end),
    ids: integers.subarray(capacity, capacity + end),
    blockNorms: floats.subarray(0, end),
    directions: floats.subarray(capacity, capacity + end),
    penaltyDiagonal: floats.subarray(2 * capacity, 2 * capacity + end),
    groups,
  };
}
