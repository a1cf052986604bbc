import { rule } from "@tunekit/options";
import type { Optimizer } from "../optimizer.js";
import {
  createDecayRule,
  createDescentOptimizer,
  type DescentOptions,
  type UpdateRule,
} from "./descent.js";

/** The options of {@link adam}. */
export interface AdamOptions extends DescentOptions {
  /** The decay of the first moment, in [0, 1); 0.9 by default. */
  beta1?: number;
  /** The decay of the second moment, in [0, 1); 0.999 by default. */
  beta2?: number;
  /** Added to the denominator. By default 1e-8, or less where the gradient is below 1e-4. */
  epsilon?: number;
}

type AdamSettings = { beta1: number; beta2: number; epsilon?: number };
/** The moments are in `units` of each coordinate's first nonzero |g|, so g² cannot overflow. */
type AdamState = [t: number, mean: Float64Array, meanSquare: Float64Array, units: Float64Array];

/** Kingma and Ba's epsilon. */
const DEFAULT_EPSILON = 1e-8;
/** The default epsilon is at most this fraction of the RMS gradient, so it never dominates it. */
const MAX_RELATIVE_EPSILON = 1e-4;

function createAdamRule({ beta1, beta2, epsilon }: AdamSettings): UpdateRule<AdamState> {
  return {
    step(x, lr, grad, state = [1, x.map(() => 0), x.map(() => 0), x.map(() => 0)]) {
      const [t, mean, meanSquare, units] = state;
      const meanCorrection = 1 - beta1 ** t;
      const squareCorrection = 1 - beta2 ** t;
      for (let i = 0; i < x.length; i++) {
        units[i] ||= Math.abs(grad[i]);
        const g = grad[i] / (units[i] || 1);
        mean[i] = beta1 * mean[i] + (1 - beta1) * g;
        meanSquare[i] = beta2 * meanSquare[i] + (1 - beta2) * g * g;
        const rms = units[i] * Math.sqrt(meanSquare[i] / squareCorrection);
        const floor = epsilon ?? Math.min(DEFAULT_EPSILON, MAX_RELATIVE_EPSILON * rms);
        x[i] -= lr * ((units[i] * mean[i]) / meanCorrection / (rms + floor || 1));
      }
      return { x, state: [t + 1, mean, meanSquare, units] };
    },
  };
}

/** Adam (Kingma and Ba, 2015). Each coordinate moves by at most about `learningRate` per step. */
export function adam(options?: AdamOptions): Optimizer {
  const rules = {
    normalizeStep: rule.optional(rule.boolean(), false),
    beta1: createDecayRule(0.9),
    beta2: createDecayRule(0.999),
    epsilon: rule.optional(rule.number({ above: 0 })),
  };
  return createDescentOptimizer("adam", options, rules, createAdamRule);
}
