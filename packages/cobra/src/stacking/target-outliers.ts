// Targets that are far from every base learner's prediction, and their effect on a stack.
import { type DenseMatrix, moments } from "@tunekit/linalg";
import type { RegressionData } from "@tunekit/model";
import type { Calibration } from "../ensemble/types.js";
import type { StackData } from "./fit-linear-stack.js";
import { computeRowMedians, type LinearStack } from "./linear-stack.js";
import { computeTStatistic, MIN_T_STATISTIC } from "./significance.js";

/** An outlier is this multiple of a quantile of the absolute errors from every prediction: 4 deviations of normal noise. */
const OUTLIER_MARGIN = { multiple: 2, quantile: 0.95 };

/** Clips each target to the range of its row's predictions, widened by the outlier margin. */
export function clipTargets(X: DenseMatrix, y: Float64Array): Float64Array {
  const errors = computeRowMedians(X).map((median, i) => Math.abs(y[i] - median));
  const { multiple, quantile } = OUTLIER_MARGIN;
  const margin = multiple * errors.sort()[Math.round(quantile * (y.length - 1))];
  return y.map((target, i) => {
    let [min, max] = [Infinity, -Infinity];
    for (let j = 0; j < X.columns; j++) {
      min = Math.min(min, X.get(i, j));
      max = Math.max(max, X.get(i, j));
    }
    return Math.max(min - margin, Math.min(max + margin, target));
  });
}

/**
 * Computes how far each base learner's final fit follows the most extreme outlier beyond its clipped
 * target. Such a fit has large errors near that row, which out-of-fold predictions rarely sample.
 */
export function computeOvershoots({
  data: { X, y },
  predictTrainingRow,
}: Calibration<RegressionData>): Float64Array | undefined {
  const clipped = clipTargets(X, y);
  const excesses = y.map((target, i) => Math.abs(target - clipped[i]));
  const row = excesses.indexOf(excesses.reduce((a, b) => Math.max(a, b)));
  const sign = Math.sign(y[row] - clipped[row]);
  if (!sign) return undefined;
  return predictTrainingRow?.(row).map((value) => Math.max(0, sign * (value - clipped[row])));
}

/**
 * Subtracts the outliers' mean excess over their clipped targets from the intercept, unless it is
 * significant or y is non-negative: the outliers of an amount cannot cancel out on new rows.
 */
export function removeOutlierBias(stack: LinearStack, { X, y, weights }: StackData): LinearStack {
  if (y.every((target) => target >= 0)) return stack;
  const excesses = clipTargets(X, y).map((clipped, i) => y[i] - clipped);
  if (Math.abs(computeTStatistic(excesses, weights)) > MIN_T_STATISTIC) return stack;
  return { ...stack, intercept: stack.intercept - moments(excesses, weights).mean };
}
