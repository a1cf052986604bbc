import { addScaled } from "@tunekit/linalg";
import type { Optimizer } from "../optimizer.js";
import {
  createDecayRule,
  createDescentOptimizer,
  type DescentOptions,
  type UpdateRule,
} from "./descent.js";

/** The options of {@link momentum}. */
export interface MomentumOptions extends DescentOptions {
  /** The decay of the velocity, in [0, 1); 0.9 by default. */
  momentum?: number;
}

function createMomentumRule({ momentum: decay }: { momentum: number }): UpdateRule<Float64Array> {
  return {
    step(x, lr, grad, velocity = new Float64Array(x.length)) {
      for (let i = 0; i < x.length; i++) velocity[i] = decay * velocity[i] - lr * grad[i];
      return { x: addScaled(x, 1, velocity), state: velocity };
    },
  };
}

/** Heavy-ball momentum (Polyak, 1964): v ← momentum·v − lr·g, then x ← x + v. */
export function momentum(options?: MomentumOptions): Optimizer {
  const rules = { momentum: createDecayRule(0.9) };
  return createDescentOptimizer("momentum", options, rules, createMomentumRule);
}
