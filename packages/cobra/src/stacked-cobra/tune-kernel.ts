import { range } from "@tunekit/linalg";
import { lbfgs, minimizeWithGradient } from "@tunekit/optimizers";
import type { LossAndGradient } from "./leave-one-out-loss.js";
import type { KernelParameters } from "./residual-sample.js";

interface TuneKernelOptions {
  /** One scale applies to every column. */
  isIsotropic: boolean;
  /** Used as given. If absent, it is tuned. */
  ridge?: number;
  warmStart?: KernelParameters;
  signal?: AbortSignal;
}

/** The initial sum of the scales, at which a typical pair of rows has a weight of exp(−12). */
const INITIAL_SCALE_SUM = 6;

/** The search stops early, since more evaluations do not reduce the held-out error. */
const MAX_EVALUATIONS = { cold: 16, warm: 8 };

/** Beyond these logarithms, a standardized column is either ignored or separates all rows. */
const LOG_BOUNDS = { lower: -9, upper: 9 };

/** Minimizes `computeLoss` by L-BFGS over the logarithms of the scales and of the ridge. */
export async function tuneKernel(
  computeLoss: (parameters: KernelParameters) => Promise<LossAndGradient>,
  columnCount: number,
  { isIsotropic, ridge, warmStart, signal }: TuneKernelOptions,
): Promise<KernelParameters> {
  const scaleCount = isIsotropic ? 1 : columnCount;
  const toParameters = (x: Float64Array): KernelParameters => ({
    scales: Float64Array.from(range(columnCount), (k) => Math.exp(x[isIsotropic ? 0 : k])),
    ridge: ridge ?? Math.exp(x[scaleCount]),
  });
  async function computeObjective(x: Float64Array): Promise<LossAndGradient> {
    const { value, gradient } = await computeLoss(toParameters(x));
    if (ridge !== undefined) gradient[columnCount] = 0;
    if (!isIsotropic) return { value, gradient };
    const scaleGradient = gradient.subarray(0, columnCount).reduce((a, b) => a + b);
    return { value, gradient: Float64Array.of(scaleGradient, gradient[columnCount]) };
  }
  const initial = warmStart ?? {
    scales: new Float64Array(columnCount).fill(INITIAL_SCALE_SUM / columnCount),
    ridge: 1,
  };
  const start = Float64Array.of(...initial.scales.subarray(0, scaleCount), initial.ridge).map(
    (value) => Math.min(LOG_BOUNDS.upper, Math.max(LOG_BOUNDS.lower, Math.log(value))),
  );
  const optimizer = lbfgs({
    maxEvaluations: warmStart ? MAX_EVALUATIONS.warm : MAX_EVALUATIONS.cold,
    scoreTol: 1e-4,
    maxStep: 2,
  });
  const options = { optimizer, start, bounds: LOG_BOUNDS, signal };
  return toParameters((await minimizeWithGradient(computeObjective, options)).x);
}
