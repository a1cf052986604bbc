export type {
  Criterion,
  CriterionResult,
  EvaluateOptions,
  RunOptions,
  ValueCriterion,
} from "./criterion.js";
export { CrossVal, type CrossValOptions } from "./cross-val.js";
export { HeldOutLogistic, HeldOutLoss, HeldOutMSE } from "./held-out.js";
export {
  ApproximateLeaveOneOut,
  InformationCriterion,
  type InformationCriterionOptions,
} from "./leverage-criteria.js";
export { type CriterionInput, createCriterionRule } from "./registry.js";
export { runGlobalSearch, type SearchOptions } from "./search/global-search.js";
export { searchGroupAlphas } from "./search/group-search.js";
export { gradSearch, hoagSearch, type LocalSearchOptions } from "./search/local-search.js";
export { type CurvePoint, oneStandardError } from "./search/one-standard-error.js";
export type { SearchResult, SearchStatus, SharedSearchOptions } from "./search/run-search.js";
export { search } from "./search/search.js";
export type { SearchStep } from "./search/search-state.js";
export { getRefitTolerance } from "./search/tolerances.js";
export { Sure, type SureOptions } from "./sure.js";
export { type CurveOptions, validationCurve } from "./validation-curve.js";
