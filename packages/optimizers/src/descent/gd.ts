import { addScaled } from "@tunekit/linalg";
import type { Optimizer } from "../optimizer.js";
import { createDescentOptimizer, type DescentOptions } from "./descent.js";

/** Gradient descent: x ← x − lr·g. */
export function gd(options?: DescentOptions): Optimizer {
  return createDescentOptimizer("gd", options, {}, () => ({
    step: (x, lr, grad) => ({ x: addScaled(x, -lr, grad) }),
  }));
}
