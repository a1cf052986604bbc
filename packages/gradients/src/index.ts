export type { Batch } from "./calls/async-evaluator.js";
export type { Bounds } from "./calls/bounds.js";
export type { GradientMethod } from "./calls/gradient-estimator.js";
export type { ModuleObjective } from "./calls/module-objective.js";
export { checkGradient, type GradientCheck, type GradientCheckOptions } from "./check-gradient.js";
export { type AsyncComplexObjective, Complex, type ComplexObjective } from "./complex.js";
export {
  type AsyncGradientOptions,
  type AsyncObjective,
  type GradientOptions,
  gradient,
  gradientAsync,
  type Objective,
} from "./gradient.js";
