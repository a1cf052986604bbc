import { type Data, selectWeightedRows } from "./rows.js";

/**
 * The typical weight is a winsorized mean: no weight counts for more than `ratio` times the upper
 * `tailFraction` quantile. Ordinary weights are within that limit, so it is then their plain mean.
 */
const WEIGHT_LIMIT = { tailFraction: 0.02, ratio: 10 };

/** Bounds the rescaled weights, so that their products in a split score cannot overflow. */
const MIN_WEIGHT_UNIT = 1e-30;

/**
 * Selects the rows of positive weight, and divides the weights by their typical value. Leaf limits
 * and penalties are in this unit; under the plain mean, one huge weight would make all others negligible.
 */
export function selectTrainingRows<D extends Data>(
  allRows: D,
): D & { weights: Float64Array; positions: Int32Array } {
  const data = selectWeightedRows(allRows);
  if (!allRows.weights) return data;
  const { weights } = data;
  const tailCount = Math.ceil(WEIGHT_LIMIT.tailFraction * weights.length);
  const limit = WEIGHT_LIMIT.ratio * (weights.toSorted().at(-1 - tailCount) ?? 1);
  const typical =
    weights.reduce((sum, weight) => sum + Math.min(weight, limit), 0) / weights.length;
  const unit = Math.max(typical, MIN_WEIGHT_UNIT);
  return { ...data, weights: weights.map((weight) => weight / unit) };
}
