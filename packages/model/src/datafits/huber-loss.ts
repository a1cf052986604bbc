import { builtIn, readOptions, rule } from "@tunekit/options";
import { type BuiltInDatafit, declareCapabilities } from "./datafit.js";
import { computeWeightedQuantile, findLocation } from "./location.js";

/** The derivative in z of {@link computeHuberLoss}, at the residual y − z. */
export const differentiateHuberLoss = (residual: number, delta: number): number =>
  Math.max(-delta, Math.min(delta, -residual));

/** r²/2 up to |r| = `delta`, and delta·|r| − delta²/2 beyond. */
export function computeHuberLoss(residual: number, delta: number): number {
  const clipped = Math.min(delta, Math.abs(residual));
  return clipped * (Math.abs(residual) - clipped / 2);
}

/** Half the squared residual up to `delta` (default 1, in the units of y), and linear beyond (Huber, 1964). */
export function huberLoss(input?: { delta?: number }): BuiltInDatafit {
  const options = readOptions("huberLoss", input, {
    delta: rule.optional(rule.number({ above: 0 }), 1),
  });
  const { delta } = options;
  const methods: BuiltInDatafit = {
    evaluate({ y, weights, scores, slopes, curvatures }) {
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        const residual = y[i] - scores[i];
        slopes[i] = differentiateHuberLoss(residual, delta);
        curvatures[i] = Number(Math.abs(residual) <= delta);
        total += weights[i] * computeHuberLoss(residual, delta);
      }
      return total;
    },
    conjugate({ y, weights, slopes }, scale) {
      let total = 0;
      for (let i = 0; i < y.length; i++)
        total += weights[i] * scale * slopes[i] * ((scale * slopes[i]) / 2 + y[i]);
      return total;
    },
    initialScore(y, weights) {
      const center = computeWeightedQuantile(y, 0.5, weights);
      const maxDistance = y.reduce((max, value) => Math.max(max, Math.abs(value - center)), 0);
      const interval = { center, radius: Math.min(delta, maxDistance) };
      return findLocation(y, weights, interval, (r) => differentiateHuberLoss(r, delta));
    },
    inverseLink() {},
  };
  return builtIn("huber", options, declareCapabilities(methods, { isResidualLoss: true }));
}

/** Huber's delta in standard deviations, for 95% of the efficiency of least squares on normal errors. */
const EFFICIENT_DELTA = 1.345;

/** The default `delta` for residuals of the given robust spread. */
export const computeHuberDelta = (spread: number): number => EFFICIENT_DELTA * spread;
