export {
  type CompareOptions,
  type Comparison,
  compare,
  type ModelResult,
} from "./compare.js";
export type { DataSummary, SplitName, TableOptions } from "./dataset.js";
export type { DecisionOptions } from "./decisions.js";
export { describeColumn, SCORE_NAMES } from "./display-text.js";
export type { ExplainOptions, Explanation } from "./explanations/explain-predictions.js";
export {
  computeFeatureImportances,
  type FeatureImportance,
} from "./explanations/feature-importances.js";
export {
  listLargestContributions,
  type RowExplanation,
  toExplanationColumns,
} from "./explanations/largest-contributions.js";
export {
  computePartialDependence,
  type PartialDependence,
} from "./explanations/partial-dependence.js";
export { summarizeFit } from "./explanations/summary.js";
export type { Fitted, TrainingRows } from "./fit-estimator.js";
export { fitTable, type TableFit } from "./fit-table.js";
export { formatTypes } from "./format-types.js";
export type { ModelName, ModelOptions } from "./model-types.js";
export { createModel, DEFAULT_MODELS, listModels, type ModelInfo } from "./models.js";
export {
  type ColumnDrift,
  evaluateModel,
  type ModelEvaluation,
} from "./monitoring/evaluate-model.js";
export type { OutOfRange } from "./monitoring/out-of-range.js";
export type { TrainingProfile } from "./monitoring/training-profile.js";
export { type PositionOptions, predictByPosition } from "./predict-by-position.js";
export type { Model, Predictions, RowOutputs } from "./predictions.js";
export { predictionsToCsv } from "./predictions-to-csv.js";
export { describeStoredRows } from "./stored-rows.js";
export { load, TableModel } from "./table-model.js";
export { detectTask, type TaskChoice } from "./task.js";
export type { SplitLoss } from "./validation/assess-fit.js";
export type { HeldOutFit } from "./validation/cross-validate-split.js";
export type { Evaluation, Scores, ThresholdPoint } from "./validation/scores.js";
export { describeSplit } from "./validation/splits.js";
export type { Validation } from "./validation/tuning-loss.js";
