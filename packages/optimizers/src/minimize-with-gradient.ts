import type { Bounds } from "@tunekit/gradients";
import { callAsync, createBoundsRule, Evaluator, toBox } from "@tunekit/gradients/calls";
import { copyVector, type VectorInput } from "@tunekit/linalg";
import type { ValueAndGradient } from "./minimize.js";
import { type Optimizer, runOptimizer } from "./optimizer.js";
import type { MinimizeResult } from "./run.js";

/**
 * The part of `minimizeAsync` that an objective with an analytic gradient needs. It keeps the
 * registry, complex numbers and worker threads out of the caller's bundle.
 */
export async function minimizeWithGradient(
  objective: (x: Float64Array) => ValueAndGradient | Promise<ValueAndGradient>,
  options: { optimizer: Optimizer; start: VectorInput; bounds?: Bounds; signal?: AbortSignal },
): Promise<MinimizeResult> {
  const caller = "minimizeWithGradient";
  const start = copyVector(`${caller}: start`, options.start);
  const box = toBox(caller, createBoundsRule()(options.bounds, `${caller}: bounds`), start.length);
  const f = new Evaluator(caller, objective);
  return await callAsync(runOptimizer(options.optimizer, { f, start, box }), options.signal);
}
