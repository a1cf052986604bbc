export {
  type ConcaveRegressionOptions,
  MCPRegression,
  SCADRegression,
} from "./concave-regressors.js";
export type { EventsOption, SurvivalCurves } from "./cox-module.js";
export { CoxRegression, type CoxRegressionOptions } from "./cox-regression.js";
export type { Tuning, TuningStep } from "./linear-state.js";
export {
  PoissonRegression,
  TweedieRegression,
  type TweedieRegressionOptions,
} from "./log-link-regressors.js";
export { LogisticRegression, type LogisticRegressionOptions } from "./logistic-regression.js";
export type { DatafitOptions, LinearOptions, PenalizedOptions } from "./options.js";
export type { PathOptions, RegularizationPath } from "./path.js";
export {
  PenalizedClassifier,
  type PenalizedClassifierOptions,
  PenalizedRegression,
  type PenalizedRegressionOptions,
} from "./penalized.js";
export {
  AdaptiveLasso,
  type AdaptiveLassoOptions,
  ElasticNet,
  type ElasticNetOptions,
  GroupLasso,
  type GroupLassoOptions,
  Lasso,
  LinearRegression,
  Ridge,
} from "./regressors.js";
export {
  HuberRegression,
  type HuberRegressionOptions,
  QuantileRegression,
  type QuantileRegressionOptions,
} from "./robust-regressors.js";
export {
  runStabilitySelection,
  type StabilityOptions,
  type StabilitySelection,
} from "./stability-selection.js";
