// Robust estimates of location and spread, for the losses of the residual y − z.
import { computeDotProduct, normalizeWeights, range } from "@tunekit/linalg";

/** The standard deviation of a normal variable over its median, and its mean, absolute deviation. */
const NORMAL_CONSISTENCY = { median: 1.4826, mean: 1.2533 };
/** A cumulative weight within this fraction of the level reaches it, so rounding breaks no tie. */
const LEVEL_TOLERANCE = 1e-9;
/** Bisection stops at 2⁻⁴⁰ of its interval. */
const BISECTION_COUNT = 40;

/** The smallest value at which the cumulative weight reaches `level`. Default: equal weights. */
export function computeWeightedQuantile(
  values: Float64Array,
  level: number,
  weights?: Float64Array,
): number {
  const minLevel = level * (1 - LEVEL_TOLERANCE);
  if (!weights || weights.every((weight) => weight === weights[0]))
    return values.toSorted()[Math.ceil(minLevel * values.length) - 1];
  const fractions = normalizeWeights(values.length, weights);
  const order = range(values.length).sort((a, b) => values[a] - values[b]);
  let k = 0;
  for (let total = fractions[order[0]]; total < minLevel; ) total += fractions[order[++k]];
  return values[order[k]];
}

/**
 * The median absolute deviation, scaled to estimate a normal standard deviation. If over half of the
 * values are equal, the mean absolute deviation replaces it. It is 0 only for constant values.
 */
export function computeRobustSpread(values: Float64Array, weights?: Float64Array): number {
  const median = computeWeightedQuantile(values, 0.5, weights);
  const deviations = values.map((value) => Math.abs(value - median));
  return (
    NORMAL_CONSISTENCY.median * computeWeightedQuantile(deviations, 0.5, weights) ||
    NORMAL_CONSISTENCY.mean *
      computeDotProduct(deviations, normalizeWeights(values.length, weights))
  );
}

/**
 * The z within `radius` of `center` at which Σ weight·slope(y − z) is 0, by bisection. `slope` is
 * the derivative of a convex loss in z.
 */
export function findLocation(
  y: Float64Array,
  weights: Float64Array,
  { center, radius }: Record<"center" | "radius", number>,
  slope: (residual: number) => number,
): Float64Array {
  let z = center;
  for (let k = 1; k <= BISECTION_COUNT; k++) {
    let total = 0;
    for (let i = 0; i < y.length; i++) total += weights[i] * slope(y[i] - z);
    z -= (Math.sign(total) * radius) / 2 ** k;
  }
  return Float64Array.of(z);
}
