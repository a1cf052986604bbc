// A grid search over multiples of tuned kernel parameters, scored on held-out rows.
import { GaussianSums, kdOrder } from "@tunekit/kernels";
import type { Steps } from "@tunekit/parallel";
import {
  iterateLeaveOneOut,
  type KernelParameters,
  type ResidualSample,
  scalePoints,
  selectSampleRows,
} from "./residual-sample.js";

/** Multipliers of all the scales, which are ascending and at least 1, and multipliers of the ridge. */
export interface ScaleRidgeGrid {
  scaleFactors: number[];
  ridgeFactors: number[];
}

/** One row's leave-one-out pair Σw, Σwr for each scale factor, and the tuned ridge of its fold. */
export interface HeldOutSums {
  row: number;
  ridge: number;
  sums: Float64Array;
}

/** A grid point, and how well it predicts the held-out residuals. */
interface GridResult {
  scaleFactor: number;
  ridgeFactor: number;
  /** The least-squares multiplier of `estimates`, clipped to [0, 1]. */
  shrinkage: number;
  /** The fraction of the squared residuals that the shrunk estimates remove. */
  gain: number;
  estimates: Float64Array;
}

/** A narrower kernel prunes more rows, so it is preferred if it adds at most this relative error. */
const NARROW_KERNEL_TOLERANCE = 5e-4;

/** Scales a sample's points and sorts them into k-d leaves. `order` holds the original indices. */
export function sortIntoLeaves(
  sample: ResidualSample,
  scales: Float64Array,
): ResidualSample & { order: Int32Array } {
  const points = scalePoints(sample.points, scales);
  const order = kdOrder(points, GaussianSums.leafSize);
  return { ...selectSampleRows({ ...sample, points }, order), order };
}

/** Creates a function that computes the {@link HeldOutSums} of ascending row indices. */
export function createHeldOutSummer(
  sample: ResidualSample,
  { scales, ridge }: KernelParameters,
  grid: ScaleRidgeGrid,
): (queries: Int32Array) => Steps<HeldOutSums[]> {
  const sorted = sortIntoLeaves(sample, scales);
  const smoother = new GaussianSums(sorted, ridge * Math.min(...grid.ridgeFactors));
  const sortedIndices = new Int32Array(sorted.order.length);
  for (const [index, row] of sorted.order.entries()) sortedIndices[row] = index;
  const setWeight = (row: number, weight: number): void =>
    smoother.setWeight(sortedIndices[row], weight);
  return function* (queries) {
    const results: HeldOutSums[] = [];
    for (const row of iterateLeaveOneOut(sample, queries, setWeight)) {
      const sums = smoother.computeSums(sorted.points, sortedIndices[row], grid.scaleFactors);
      results.push({ row, ridge, sums });
      yield;
    }
    return results;
  };
}

function evaluateGridPoint(
  { weights, residuals }: ResidualSample,
  heldOutSums: HeldOutSums[],
  scaleIndex: number,
  ridgeFactor: number,
): Omit<GridResult, "scaleFactor"> {
  const estimates = new Float64Array(heldOutSums.length);
  let crossProduct = 0;
  let estimateSquares = 0;
  let residualSquares = 0;
  for (const [i, { row, sums, ridge }] of heldOutSums.entries()) {
    estimates[i] = sums[2 * scaleIndex + 1] / (sums[2 * scaleIndex] + ridgeFactor * ridge);
    crossProduct += weights[row] * estimates[i] * residuals[row];
    estimateSquares += weights[row] * estimates[i] ** 2;
    residualSquares += weights[row] * residuals[row] ** 2;
  }
  const shrinkage = crossProduct > 0 ? Math.min(1, crossProduct / estimateSquares) : 0;
  const reduction = shrinkage * (2 * crossProduct - shrinkage * estimateSquares);
  return { ridgeFactor, shrinkage, gain: shrinkage && reduction / residualSquares, estimates };
}

/** Returns the grid point with the least held-out error. */
export function searchGrid(
  sample: ResidualSample,
  heldOutSums: HeldOutSums[],
  grid: ScaleRidgeGrid,
): GridResult {
  const results = grid.scaleFactors.map((scaleFactor, scaleIndex) => ({
    scaleFactor,
    ...grid.ridgeFactors
      .map((ridgeFactor) => evaluateGridPoint(sample, heldOutSums, scaleIndex, ridgeFactor))
      .reduce((best, result) => (result.gain > best.gain ? result : best)),
  }));
  const maxGain = Math.max(...results.map(({ gain }) => gain));
  const minGain = maxGain - NARROW_KERNEL_TOLERANCE * (1 - maxGain);
  return results.findLast(({ gain }) => gain > 0 && gain >= minGain) ?? results[0];
}
