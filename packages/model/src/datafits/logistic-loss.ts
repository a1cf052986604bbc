import { builtIn, readOptions } from "@tunekit/options";
import { computeNegativeEntropy, sumClassWeights } from "./class-probabilities.js";
import { type BuiltInDatafit, createTargetCheck, declareCapabilities } from "./datafit.js";
import { applyExp, applyLog } from "./elementwise.js";
import { applySigmoid } from "./links.js";

// Every instance shares these functions, so that V8 keeps the code that it compiled around them.
const METHODS: BuiltInDatafit = {
  checkTargets: /* @__PURE__ */ createTargetCheck(
    "−1 or +1 for the logistic loss",
    (y) => y === 1 || y === -1,
  ),
  // With odds = exp(−|z|), which cannot overflow, the loss is log(1 + odds) + max(0, −y·z).
  evaluate({ y, weights, scores, slopes, curvatures, derivativesOnly }) {
    // Until the last loop, `curvatures` holds the odds and `slopes` holds log(1 + odds).
    for (let i = 0; i < y.length; i++) curvatures[i] = Math.abs(scores[i]);
    applyExp(curvatures, -1);
    if (!derivativesOnly) {
      for (let i = 0; i < y.length; i++) slopes[i] = 1 + curvatures[i];
      applyLog(slopes);
    }
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      const margin = y[i] * scores[i];
      const odds = curvatures[i];
      const maxProbability = 1 / (1 + odds);
      // Restores what the sum 1 + odds rounded off, which gives log1p's accuracy.
      const correction = (odds - (1 + odds - 1)) * maxProbability;
      total += weights[i] * (slopes[i] + correction + (Math.abs(margin) - margin) / 2);
      slopes[i] = -y[i] * (margin > 0 ? odds * maxProbability : maxProbability);
      curvatures[i] = odds * maxProbability * maxProbability;
    }
    return total;
  },
  conjugate({ weights, slopes }, scale) {
    const probabilities = new Float64Array(2 * slopes.length);
    for (let i = 0; i < slopes.length; i++) {
      probabilities[i] = scale * Math.abs(slopes[i]);
      probabilities[slopes.length + i] = 1 - probabilities[i];
    }
    return computeNegativeEntropy(probabilities, weights);
  },
  initialScore(y, weights) {
    const codes = y.map((target) => (target + 1) / 2);
    const [negative, positive] = sumClassWeights(codes, weights, 2);
    return Float64Array.of(Math.log(positive / negative));
  },
  inverseLink: applySigmoid,
};

/** log(1 + exp(−y·z)), for y in {−1, +1}. The score z is the log odds of +1. */
export function logisticLoss(options?: object): BuiltInDatafit {
  const datafit = declareCapabilities({ ...METHODS }, { isLogLoss: true });
  return builtIn("logistic", readOptions<object>("logisticLoss", options, {}), datafit);
}
