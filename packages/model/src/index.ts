export { clipNegativeValues } from "./clip-negative-values.js";
export * from "./conformal.js";
export * from "./datafits/index.js";
export * from "./error-scale.js";
export { Classifier, type Labeled, MAX_CLASSES } from "./estimator/classifier.js";
export type * from "./estimator/contract.js";
export { DelegatingEstimator } from "./estimator/delegating-estimator.js";
export type { Diagnostics, Trial, ValidationLoss } from "./estimator/diagnostics.js";
export { Estimator, type EstimatorClass, loadAs } from "./estimator/estimator.js";
export {
  type ColumnGroups,
  type ScoreExplanation,
  throwRefitError,
} from "./estimator/explanation.js";
export {
  createPredictorClass,
  createUncheckedRules,
  IntervalRegressor,
  ModuleClassifier,
  ModuleRegressor,
} from "./estimator/module-estimators.js";
export { perState } from "./estimator/per-state.js";
export type * from "./estimator/prediction-module.js";
export { Regressor } from "./estimator/regressor.js";
export { findWeightedRows, getProblemSize, selectData } from "./estimator/training-data.js";
export {
  applyEncoder,
  createEncoderSchema,
  type EncodedColumn,
  type FeatureEncoder,
  groupEncodedColumns,
  listEncodedColumns,
  matchesFeatures,
} from "./features/encoder.js";
export type { Feature, FeatureType } from "./features/feature.js";
export { FeatureMatrix, toFeatures } from "./features/feature-matrix.js";
export { prefersSparse } from "./features/fit-encoder.js";
export * from "./features/target-statistics.js";
export { getFeatures, TypedMatrix, type TypedMatrixInit } from "./features/typed-matrix.js";
export { fitErrorScale, REFERENCE_LEVEL } from "./fit-error-scale.js";

export { type Fold, type FoldInput, type Splitter, toFold } from "./folds/fold.js";
export {
  type Cv,
  type CvInput,
  createCvRule,
  type FoldPlan,
  keepClassesInTraining,
  planFolds,
} from "./folds/plan.js";
export {
  createSplitterRule,
  groupKFold,
  holdout,
  type KFoldOptions,
  kFold,
  leaveOneOut,
  overlapSplit,
  type SplitterInput,
  stratifiedKFold,
  timeSeries,
} from "./folds/splitters.js";
export { countCodes, encodeLabels } from "./labels.js";
export {
  createLossRule,
  hinge,
  huber,
  type Loss,
  type LossInput,
  logLoss,
  mae,
  meanLoss,
  mse,
  PROBABILITY_FLOOR,
  quantile,
} from "./losses.js";
export { PipelineClassifier, PipelineRegressor, pipeline } from "./pipeline/pipeline.js";
export { pipelineClassifierModule, pipelineRegressorModule } from "./pipeline/pipeline-modules.js";
export { applySoftmax, findArgmaxClass, normalizeRows } from "./probabilities.js";
export { decodeValue, type LoadOptions, unpack } from "./saved/decode.js";
export { createDocument, FORMAT_VERSION, openDocument, type SavedModel } from "./saved/document.js";
export { encodeValue, pack } from "./saved/encode.js";
export * as saved from "./saved/fields.js";
export { type LegacyData, type Migrations, renameKeys } from "./saved/migrations.js";
export { parseSaved } from "./saved/schemas.js";
export {
  applyScaling,
  createScalerRule,
  createScalingSchema,
  minMaxScaler,
  type Scaler,
  type ScalerInput,
  type Scaling,
  scaleColumns,
  standardScaler,
} from "./scaling.js";
export { accuracy, auc, crossEntropy, meanAbsoluteError, r2, rmse } from "./scores.js";
export { computeConcordance, concordance, type EventsInput, toSignedTimes } from "./survival.js";
