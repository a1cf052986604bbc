import { builtIn, readOptions, rule } from "@tunekit/options";
import { computeNegativeEntropy } from "./class-probabilities.js";
import { type BuiltInDatafit, type DatafitRows, declareCapabilities } from "./datafit.js";
import { applyExp, applyLog } from "./elementwise.js";
import { computeWeightedQuantile, findLocation } from "./location.js";

/** The scale of the logistic distribution whose standard deviation is 1: √3/π. */
const LOGISTIC_SCALE = 0.5513288954217921;
/** Smoothing moves a quantile by fewer kernel scales than this: the kernel's tail is e⁻⁴⁰ there. */
const MAX_SHIFT = 40;

/** The pinball loss of the residual y − z, which the `tau` quantile minimizes. */
export const computePinballLoss = (residual: number, tau: number): number =>
  residual * (residual > 0 ? tau : tau - 1);

/** The rule for a quantile's level. */
export const tauRule = /* @__PURE__ */ rule.optional(
  /* @__PURE__ */ rule.number({ above: 0, below: 1 }),
  0.5,
);

/** With odds = exp(−|r| / scale), the smoothed loss is the pinball loss + scale·log(1 + odds). */
function evaluate(rows: DatafitRows, tau: number, scale: number): number {
  const { y, weights, scores, slopes, curvatures, derivativesOnly } = rows;
  // Until the last loop, `curvatures` holds the odds and `slopes` holds log(1 + odds).
  for (let i = 0; i < y.length; i++) curvatures[i] = Math.abs(y[i] - scores[i]);
  applyExp(curvatures, -1 / scale);
  if (!derivativesOnly) {
    for (let i = 0; i < y.length; i++) slopes[i] = 1 + curvatures[i];
    applyLog(slopes);
  }
  let total = 0;
  for (let i = 0; i < y.length; i++) {
    const residual = y[i] - scores[i];
    const tail = curvatures[i] / (1 + curvatures[i]);
    total += weights[i] * (computePinballLoss(residual, tau) + scale * slopes[i]);
    slopes[i] = (residual > 0 ? tail : 1 - tail) - tau;
    curvatures[i] = (tail * (1 - tail)) / scale;
  }
  return total;
}

/**
 * The pinball loss of the `tau` quantile (default 0.5), convolved with a logistic kernel (He et al.,
 * 2023). `bandwidth` is the kernel's standard deviation, in the units of y; default 1.
 */
export function quantileLoss(input?: { tau?: number; bandwidth?: number }): BuiltInDatafit {
  const options = readOptions("quantileLoss", input, {
    tau: tauRule,
    bandwidth: rule.optional(rule.number({ above: 0 }), 1),
  });
  const { tau } = options;
  const scale = LOGISTIC_SCALE * options.bandwidth;
  const methods: BuiltInDatafit = {
    evaluate: (rows) => evaluate(rows, tau, scale),
    conjugate({ y, weights, slopes }, dualScale) {
      const probabilities = new Float64Array(2 * y.length);
      let total = 0;
      for (let i = 0; i < y.length; i++) {
        probabilities[i] = tau + dualScale * slopes[i];
        probabilities[y.length + i] = 1 - probabilities[i];
        total += weights[i] * dualScale * slopes[i] * y[i];
      }
      return total + scale * computeNegativeEntropy(probabilities, weights);
    },
    initialScore(y, weights) {
      const center = computeWeightedQuantile(y, tau, weights);
      const interval = { center, radius: MAX_SHIFT * scale };
      return findLocation(y, weights, interval, (r) => 1 / (1 + Math.exp(r / scale)) - tau);
    },
    inverseLink() {},
  };
  return builtIn("quantile", options, declareCapabilities(methods, { isResidualLoss: true }));
}

/**
 * The default `bandwidth` for residuals of the given robust spread. It shrinks at the rate of He et
 * al. (2023), (log n / n)^0.4, and toward extreme levels, where smoothing biases the quantile most.
 */
export function computeQuantileBandwidth(spread: number, tau: number, rowCount: number): number {
  return spread * Math.sqrt(tau * (1 - tau)) * (Math.log1p(rowCount) / rowCount) ** 0.4;
}
