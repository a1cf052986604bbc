// The part of this package that prediction needs. It imports no training code.
export * from "./learner.js";
export { predictOutputs } from "./predict-outputs.js";
export { SearchCVPredictor } from "./search/search-cv-predictor.js";
