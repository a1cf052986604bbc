export type { Interval, IntervalOptions } from "@tunekit/model";
export type { Predictor, PredictorFunction, Trainable } from "@tunekit/tuning";
export { type Machine, prefit } from "./base-learners/machine.js";
export {
  type CalibrationSet,
  type EnsembleOptions,
  PRESETS,
  type Preset,
} from "./base-learners/options.js";
export type { MachineReport } from "./ensemble/types.js";
export {
  type Divergence,
  generalizedKL,
  itakuraSaito,
  logisticDivergence,
  squaredEuclidean,
} from "./kfc/divergences.js";
export { KFCClassifier } from "./kfc/kfc-classifier.js";
export { KFCRegressor } from "./kfc/kfc-regressor.js";
export type { KFCOptions } from "./kfc/train-kfc.js";
export * from "./smoothing/index.js";
export { StackedCOBRA, type StackedCOBRAOptions } from "./stacked-cobra/stacked-cobra.js";
export { SuperLearner, type SuperLearnerOptions } from "./super-learner/super-learner.js";
export { SuperLearnerClassifier } from "./super-learner/super-learner-classifier.js";
export { SuperLearnerRegressor } from "./super-learner/super-learner-regressor.js";
