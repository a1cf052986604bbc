export * from "./cross-val-predict.js";
export * from "./cross-validate.js";
export * from "./dataset.js";
export * from "./explain/index.js";
export * from "./fit-learner.js";
export {
  type CrossValidationData,
  createFitJob,
  type FitJob,
  type FoldFunction,
} from "./fit-task.js";
export { createRowFilter, findValidatedRows } from "./held-out-outputs.js";
export * from "./predict.js";
export { SearchCV, type SearchCVOptions } from "./search/search-cv.js";
export type { SearchOptions } from "./search/search-options.js";
export type {
  CategoricalParameter,
  Choice,
  NumericParameter,
  Parameter,
  Params,
  SearchSpace,
} from "./search/search-space.js";
export { Study, type StudyOptions, type StudyTrial } from "./search/study.js";
export { type TuneOptions, type TuneResult, tuneParameters } from "./search/tune-parameters.js";
