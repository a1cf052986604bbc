import { computeDotProduct, moments, normalizeWeights } from "@tunekit/linalg";
import { MAX_DEVIATION, throwScaleError } from "./column-stats.js";
import type { ProblemSettings } from "./options.js";

/** The origin of the scores and the units of the loss, which make a solve independent of those of y. */
export interface TargetScale {
  /** The score at theta = 0: the best constant, for a regression with an intercept, and otherwise 0. */
  readonly scoreOffset: number;
  /** The typical second derivative of the loss, such as the mean of y for the Poisson loss. */
  readonly curvatureUnit: number;
  /** The magnitude of the terms that cancel within the loss, which adds to its rounding error. */
  readonly cancelledLoss: number;
}

const UNIT_SCALE: TargetScale = { scoreOffset: 0, curvatureUnit: 1, cancelledLoss: 0 };

/** Computes the {@link TargetScale} of a problem from its best constant score. */
export function computeTargetScale(settings: ProblemSettings, given?: Float64Array): TargetScale {
  const { datafit, fitIntercept } = settings;
  if (datafit.isQuadratic) {
    const { mean, deviation } = moments(settings.y, given);
    const scale = fitIntercept ? deviation : Math.hypot(mean, deviation);
    if (scale !== 0 && !(scale >= 1 / MAX_DEVIATION && scale <= MAX_DEVIATION))
      throwScaleError("y", scale);
    return { ...UNIT_SCALE, scoreOffset: fitIntercept ? mean : 0 };
  }
  const hasUnits = !datafit.isLogLoss && !datafit.ignoresIntercept && (datafit.outputs ?? 1) === 1;
  if (!hasUnits || !datafit.initialScore) return UNIT_SCALE;

  const y = given ? settings.y.filter((_, i) => given[i] > 0) : settings.y;
  const weights = normalizeWeights(y.length, given?.filter(Boolean));
  const [score] = datafit.initialScore(y, weights);
  const [slopes, curvatures] = [y.slice(), y.slice()];
  const rows = { y, weights, slopes, curvatures, couplings: new Float64Array(0) };
  const loss = datafit.evaluate({ ...rows, scores: y.map(() => score) });
  // A loss of the residual may be linear at most rows, so it takes the curvature of the parabola
  // that has the same value and slopes.
  const curvature = datafit.isResidualLoss
    ? moments(slopes, weights).deviation ** 2 / (2 * loss)
    : computeDotProduct(weights, curvatures);
  const curvatureUnit = curvature > 0 && curvature < Infinity ? curvature : 1;
  return {
    scoreOffset: fitIntercept ? score : 0,
    curvatureUnit,
    cancelledLoss: datafit.isResidualLoss ? 0 : curvatureUnit * (1 + Math.abs(score)),
  };
}
