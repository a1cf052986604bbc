// Fits a Gaussian process to ln(score − best + offset) by maximum a posteriori: a warped Gaussian
// process (Snelson, Rasmussen and Ghahramani, 2004). A large offset leaves the scores as they are.
import { type LikelihoodParams, MarginalLikelihood } from "@tunekit/kernels/gaussian-process";
import { DenseMatrix, moments } from "@tunekit/linalg";
import { lbfgs, minimize, type ValueAndGradient } from "@tunekit/optimizers";

/** A log-normal prior, truncated to `[min, max]`. `deviation` is that of the logarithm. */
interface Prior {
  median: number;
  deviation: number;
  min: number;
  max: number;
}

/** In units of a parameter's range. */
const LENGTH_SCALE_PRIOR: Prior = { median: 0.7, deviation: 1, min: 0.005, max: 100 };
/** Relative to the signal variance. It favors a deterministic objective, but admits a noisy one. */
const NOISE_PRIOR: Prior = { median: 1e-5, deviation: 4, min: 1e-10, max: 1 };
/** In units of the median score's excess over the best. The likelihood is unbounded at 0. */
const OFFSET_PRIOR: Prior = { median: 1, deviation: 1.5, min: 0.01, max: 1000 };
/** A small offset makes the best basin look deeper than any other could be. */
const GLOBAL_OFFSET_PRIOR: Prior = { ...OFFSET_PRIOR, median: 2, min: 1 };

/** Matérn 5⁄2, plus a constant mean of the same prior variance. */
const COVARIANCE = { kernel: "matern", smoothness: 1, trendVariance: 0, groupVariance: 1 } as const;
const LBFGS_OPTIONS = { maxEvaluations: 20, scoreTol: 1e-3, maxStep: 2 };
/** Caps a normalized score, which could overflow. */
const MAX_EXCESS = 1e100;

/** Each score's excess over the lowest, divided by the median positive excess. */
function normalizeScores(scores: number[]): Float64Array {
  const min = Math.min(...scores);
  // Halving keeps the differences finite.
  const excesses = Float64Array.from(scores, (score) => score / 2 - min / 2);
  const positive = excesses.filter((excess) => excess > 0).sort();
  return excesses.map((excess) => Math.min(excess / positive[positive.length >> 1], MAX_EXCESS));
}

/**
 * Returns the fitted covariance and the warped, centered scores, which must not all be equal.
 * Column c of `inputs` has the length scale of parameter `sources[c]`.
 */
export function fitSurrogate(
  inputs: Float64Array[],
  sources: number[],
  scores: number[],
  isGlobal: boolean,
): { params: LikelihoodParams; targets: Float64Array } {
  const size = scores.length;
  const excesses = normalizeScores(scores);
  const targets = new Float64Array(size);
  const zeros = new Float64Array(sources.length);
  const likelihood = new MarginalLikelihood({
    targets,
    weights: new Float64Array(size).fill(1),
    groups: new Int32Array(size),
    tunedColumns: DenseMatrix.fromRows(inputs).values,
    edges: zeros,
  });
  // The variables are the logarithms of the offset, the noise and each parameter's length scale.
  const priors = [isGlobal ? GLOBAL_OFFSET_PRIOR : OFFSET_PRIOR, NOISE_PRIOR].concat(
    Array.from(new Set(sources), () => LENGTH_SCALE_PRIOR),
  );

  /** Writes `targets`, and returns the covariance. */
  function applyVariables(x: Float64Array): LikelihoodParams {
    const [offset, alpha, ...scales] = x.map(Math.exp);
    const warped = excesses.map((excess) => Math.log(excess + offset));
    const { mean } = moments(warped);
    targets.set(warped.map((value) => value - mean));
    const lengthScale = Float64Array.of(...sources.map((source) => scales[source]), 1);
    return { ...COVARIANCE, alpha, lengthScale, warp: zeros };
  }

  /** The exponential of the negative log posterior per point, with the signal variance profiled out. */
  function evaluatePosterior(x: Float64Array): ValueAndGradient {
    const params = applyVariables(x);
    const { quadraticForm, logDeterminant } = likelihood.evaluate(params);
    const precision = size / quadraticForm;
    const derivatives = likelihood.computeGradient(params, precision);
    const gradient = new Float64Array(x.length);
    let value = (logDeterminant - size * Math.log(precision)) / 2;

    // The offset acts through the targets, and through the Jacobian of the warp.
    const offset = Math.exp(x[0]);
    const slopes = excesses.map((excess) => offset / (excess + offset));
    const meanSlope = moments(slopes).mean;
    for (const [i, coefficient] of likelihood.coefficients.entries()) {
      value += Math.log(excesses[i] + offset);
      gradient[0] += slopes[i] + precision * coefficient * (slopes[i] - meanSlope);
    }
    gradient[1] = derivatives.alpha * params.alpha;
    for (const [c, source] of sources.entries()) {
      gradient[2 + source] += derivatives.lengthScale[c] * params.lengthScale[c];
    }
    for (const [i, { median, deviation }] of priors.entries()) {
      const z = (x[i] - Math.log(median)) / deviation;
      value += (z * z) / 2;
      gradient[i] += z / deviation;
    }
    const score = Math.exp(value / size);
    return { value: score, gradient: gradient.map((entry) => (score * entry) / size) };
  }

  const getLogarithms = (key: keyof Prior): number[] => priors.map((prior) => Math.log(prior[key]));
  const { x } = minimize(evaluatePosterior, {
    optimizer: lbfgs(LBFGS_OPTIONS),
    start: getLogarithms("median"),
    bounds: { lower: getLogarithms("min"), upper: getLogarithms("max") },
  });
  likelihood.release();
  return { params: applyVariables(x), targets };
}
