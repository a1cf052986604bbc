// A convex stack for small or heavy-tailed samples.
import { moments } from "@tunekit/linalg";
import { fitSimplexWeights, type StackData } from "./fit-linear-stack.js";
import type { LinearStack } from "./linear-stack.js";
import { clipTargets } from "./target-outliers.js";

/** The strength of the L2 penalty toward equal weights, in rows. */
const PRIOR_ROWS = 10;
/** Huber's threshold, in mean absolute residuals: 1.6 deviations of normal noise, which costs under 3% of efficiency. */
const HUBER_THRESHOLD = 2;
/** The reweighting steps of the Huber fit. The weights change little after the first. */
const HUBER_ITERATIONS = 3;

/**
 * Fits convex weights that minimize the Huber loss on the clipped targets, by iteratively reweighted
 * least squares. They are shrunk toward equal weights, and `overshoots` count as one more row's errors.
 * The intercept is the mean residual of the unclipped targets.
 */
export function fitRobustStack(data: StackData, overshoots?: Float64Array): LinearStack {
  const { X, weights: rowWeights } = data;
  const y = clipTargets(X, data.y);
  let huberWeights = rowWeights;
  for (let iteration = 0; ; iteration++) {
    const targetMean = moments(y, huberWeights).mean;
    const biases = new Float64Array(X.columns).map(
      (_, j) => moments(X.getColumn(j), huberWeights).mean - targetMean,
    );
    const options = { biases, ridge: PRIOR_ROWS / y.length, extraRow: overshoots };
    const weights = fitSimplexWeights({ X, y, weights: huberWeights }, options);
    const prediction = X.times(weights);
    if (iteration === HUBER_ITERATIONS) {
      const rawResiduals = data.y.map((target, i) => target - prediction[i]);
      return { weights, intercept: moments(rawResiduals, rowWeights).mean };
    }
    const residuals = y.map((target, i) => target - prediction[i]);
    const center = moments(residuals, huberWeights).mean;
    const deviations = residuals.map((residual) => Math.abs(residual - center));
    const threshold = HUBER_THRESHOLD * moments(deviations, rowWeights).mean;
    huberWeights = deviations.map(
      (value, i) => (rowWeights?.[i] ?? 1) * (value > threshold ? threshold / value : 1),
    );
  }
}
