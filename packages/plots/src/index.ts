export { calibration } from "./charts/calibration.js";
export {
  type CoefficientPathOptions,
  coefficientPath,
  type PathCoefficients,
} from "./charts/coefficient-path.js";
export { confusionMatrix } from "./charts/confusion-matrix.js";
export { contributions } from "./charts/contributions.js";
export { type ConvergenceOptions, convergence } from "./charts/convergence.js";
export { featureImportances } from "./charts/feature-importances.js";
export { type LossSurfaceOptions, lossSurface } from "./charts/loss-surface.js";
export { type DependenceCurve, partialDependence } from "./charts/partial-dependence.js";
export { type PredictionIntervals, predictedVsActual } from "./charts/predicted-vs-actual.js";
export { type EnsembleLosses, machineLosses, type NamedLoss, ranking } from "./charts/ranking.js";
export { type Coefficients, selectedFeatures } from "./charts/selected-features.js";
export { thresholdCurve } from "./charts/threshold-curve.js";
export {
  type PathLosses,
  type ValidationCurveOptions,
  validationCurve,
} from "./charts/validation-curve.js";
export type { FeatureOptions } from "./features.js";
export { type LossFunction, type LossGrid, type SampleOptions, sampleLoss } from "./loss-grid.js";
export type { ChartOptions, LabeledOptions } from "./options.js";
export type { Search, Searched, Searches, SearchStep } from "./search.js";
