import { isList, type VectorInput } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import { summarizeDeviations } from "./column-stats.js";
import { computeBlockGradientNorm } from "./prox-newton/optimality-check.js";
import type { Slice } from "./slice.js";

/** The strength of a penalty: one number, or a vector for penalties that take several. */
export type Alpha = number | Float64Array;

/** An alpha as users give it. */
export type AlphaInput = number | VectorInput;

/** The default search bounds of each entry of alpha. */
export interface AlphaRange {
  lower: Float64Array;
  upper: Float64Array;
}

/** glmnet's lambda.min.ratio: the lower bound over alphaMax, on columns of equal deviation. */
const MIN_ALPHA_RATIO = 1e-6;

/**
 * The lower bound of a ridge, as a fraction of a column's variance. For the squared loss it is near
 * machine precision, so that nearly collinear columns can be resolved. For other losses it keeps
 * the coefficients bounded on separable classes.
 */
const MIN_RIDGE_RATIO = { quadratic: 1e-15, other: 1e-7 };

/** At the upper bound, a ridge exceeds both multiples, so that the fit is nearly the null model. */
const MAX_RIDGE = { perVariance: 1e3, perTrace: 10 };

const nonNegativeRule = rule.number({ min: 0 });

/** Validates an alpha and returns it as a vector. A number is repeated `length` times. */
export function readAlpha(where: string, alpha: unknown, length: number | undefined): Float64Array {
  if (length === undefined || !isList(alpha))
    return new Float64Array(length ?? 1).fill(nonNegativeRule(alpha, where));
  if (alpha.length !== length) rule.throwInvalidOption(where, `a list of ${length}`, alpha);
  return rule.vector({ min: 0 })(alpha, where);
}

/**
 * alphaMax = max ‖gradient‖ / threshold over the blocks, at the null model. `isAttained` is false
 * if a penalized block has no threshold, as under a ridge, and so is never exactly zero.
 */
export function computeAlphaMax(
  slice: Slice,
  direction: Alpha = 1,
): { alphaMax: number; isAttained: boolean } {
  const penalty = slice.createPenalty(direction);
  const { layout } = penalty;
  const { nullGradient } = slice;
  let alphaMax = 0;
  let isAttained = true;
  for (let id = 0; id < layout.ids.length; id++) {
    const gradientNorm = computeBlockGradientNorm(penalty, layout, id, nullGradient);
    if (penalty.getThreshold(id) > 0)
      alphaMax = Math.max(alphaMax, gradientNorm / penalty.getThreshold(id));
    else if (gradientNorm > 0 && penalty.computeDerivative(id, 1) > 0) isAttained = false;
  }
  return { alphaMax, isAttained };
}

/**
 * The default bounds of alpha. An L1 strength ranges down from alphaMax, and an L2 strength is
 * relative to the columns' variances. Both reach lower when the columns' deviations differ.
 */
export function computeAlphaRange(slice: Slice): AlphaRange {
  const penalty = slice.createPenalty(1);
  const derivativeAtZero = new Float64Array(penalty.alpha.length);
  const derivativeAtOne = new Float64Array(penalty.alpha.length);
  const penalizedCount = penalty.layout.ids.length - slice.data.outputs;
  for (let id = 0; id < penalty.layout.ids.length; id++) {
    penalty.addAlphaDerivative(id, 0, 1 / penalizedCount, derivativeAtZero);
    penalty.addAlphaDerivative(id, 1, 1 / penalizedCount, derivativeAtOne);
  }
  const { min, max, trace } = summarizeDeviations(slice.stats);
  const deviationRatio = Math.max(MIN_ALPHA_RATIO, min / max);
  const alphaMax = computeAlphaMax(slice).alphaMax || 1;

  const ridgeRatio = MIN_RIDGE_RATIO[slice.data.isQuadratic ? "quadratic" : "other"];
  const upper = derivativeAtZero.map(() => alphaMax);
  const lower = derivativeAtZero.map(() => alphaMax * MIN_ALPHA_RATIO * deviationRatio);
  for (let i = 0; i < upper.length; i++) {
    const l2Weight = (derivativeAtOne[i] - derivativeAtZero[i]) / slice.data.curvatureUnit;
    if (!(l2Weight > 0)) continue;
    const { perVariance, perTrace } = MAX_RIDGE;
    const ridgeUpper = Math.max(perVariance * max * max, perTrace * trace) / l2Weight;
    const ridgeLower = (ridgeRatio * (max * deviationRatio) ** 2) / l2Weight;
    upper[i] = derivativeAtZero[i] > 0 ? Math.min(upper[i], ridgeUpper) : ridgeUpper;
    lower[i] = derivativeAtZero[i] > 0 ? Math.min(lower[i], ridgeLower) : ridgeLower;
  }
  return { lower, upper };
}
