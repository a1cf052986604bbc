import { moments } from "@tunekit/linalg";
import type { RegressionData } from "@tunekit/model";

/** The t statistic at which a mean is significantly positive. A single outlying row yields at most about 1. */
export const MIN_T_STATISTIC = 1.5;

/** Computes the t statistic of the weighted mean of those values that are not NaN. */
export function computeTStatistic(values: Float64Array, weights?: Float64Array): number {
  const terms = values
    .map((value, i) => (weights?.[i] ?? 1) * value)
    .filter((x) => !Number.isNaN(x));
  const { mean, deviation } = moments(terms);
  return (mean * Math.sqrt(terms.length)) / deviation;
}

/** Tests whether `candidate` has a lower squared error than `baseline`, by a one-sided paired t test. */
export function hasLowerError(
  { y, weights }: Pick<RegressionData, "y" | "weights">,
  candidate: Float64Array,
  baseline: Float64Array,
  minStatistic = MIN_T_STATISTIC,
): boolean {
  // Dividing by the deviation prevents overflow of the squares.
  const unit = moments(y).deviation || 1;
  const reductions = y.map(
    (target, i) => ((baseline[i] - target) / unit) ** 2 - ((candidate[i] - target) / unit) ** 2,
  );
  return computeTStatistic(reductions, weights) > minStatistic;
}
