export type { Batch, Bounds, GradientMethod, ModuleObjective } from "@tunekit/gradients";
export { type AdamOptions, adam } from "./descent/adam.js";
export { type DescentOptions, descent, type UpdateRule } from "./descent/descent.js";
export { gd } from "./descent/gd.js";
export { type MomentumOptions, momentum } from "./descent/momentum.js";
export type { Schedule, ScheduleName } from "./descent/schedules.js";
export type { GradientOptions } from "./gradient-options.js";
export { type GridOptions, grid } from "./grid.js";
export { type LbfgsOptions, lbfgs } from "./lbfgs/lbfgs.js";
export {
  type AsyncMinimizeOptions,
  type AsyncObjective,
  type MinimizeOptions,
  minimize,
  minimizeAsync,
  type Objective,
  type ValueAndGradient,
} from "./minimize.js";
export { minimizeWithGradient } from "./minimize-with-gradient.js";
export { type Optimizer, withDefaults, withOptions } from "./optimizer.js";
export { OptimizerFactory, type OptimizerInput, optimizerRule } from "./registry.js";
export type { Iteration, MinimizeResult, Run, Status } from "./run.js";
