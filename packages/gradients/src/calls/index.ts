// For authors of optimizers: one implementation serves sync, async and multithreaded objectives.
export { createComplexPoint } from "../complex.js";
export { type ConcurrencyOptions, createConcurrencyRules } from "./async-evaluator.js";
export { type Box, clampToBox, createBoundsRule, toBox } from "./bounds.js";
export { type Calls, callAsync, callSync } from "./calls.js";
export { type Evaluation, Evaluator } from "./evaluator.js";
export {
  checkSynchronousMethod,
  createMethodRule,
  GradientEstimator,
} from "./gradient-estimator.js";
export { runWithObjective } from "./module-objective.js";
export {
  getInitialStep,
  MAX_RELATIVE_STEP,
  MIN_STEP_AT_ZERO,
  NOISE_MULTIPLE,
  STEP_RATIO,
} from "./step-selection.js";
