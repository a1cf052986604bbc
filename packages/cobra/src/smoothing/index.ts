export { CombinedClassifier, type CombinedClassifierOptions } from "./combined-classifier.js";
export type { EvaluationOptions, SmoothingObjective } from "./evaluate-fit.js";
export { GradientCOBRA, type GradientCOBRAOptions } from "./gradient-cobra.js";
export { KernelSmoother, type KernelSmootherOptions } from "./kernel-smoother.js";
export { type MixCOBRAOptions, MixCOBRARegressor } from "./mix-cobra.js";
export type { SmoothingOptions, SmoothingRegressorOptions } from "./options.js";
export type { Optimization, TuningStep } from "./tuning/tuning-record.js";
