import type { SearchStatus } from "@tunekit/criteria";
import { type BaselineHazard, encodeLabels, type Label } from "@tunekit/model";
import type { Alpha, Convergence } from "@tunekit/solvers";

/** Hyperparameters by name: `alpha`, and `rho` or `gamma` and `pilotAlpha` if the model has them. */
export type Params = Record<string, number>;

/** One evaluation of the tuning criterion. */
export interface TuningStep {
  alpha: number;
  params: Params;
  value: number;
  standardError?: number;
  /** The norm of the gradient in the logarithms of the tuned strengths. */
  gradNorm: number;
  dualGap: number;
}

/** The result and history of hyperparameter tuning. */
export interface Tuning {
  /** The criterion at the chosen hyperparameters. For many alphas, the loss on outer folds. */
  value: number;
  /** For many alphas: the loss on the folds that tuned them, which is too low. */
  innerValue?: number;
  status: SearchStatus;
  evaluations: number;
  /** Every evaluation, in order. */
  history: TuningStep[];
}

/** The fitted state of a linear model. It stores only the non-zero coefficients. */
export interface LinearState {
  /** Indices into `coef`, which concatenates the coefficient vectors of the outputs. */
  coefIndices: Int32Array;
  coefValues: Float64Array;
  /** The training mean of each coefficient's column, for explanations. Absent before format 3. */
  columnMeans?: Float64Array;
  intercepts: Float64Array;
  params: Params;
  /** The entries of a vector alpha, which `params.alpha` summarizes. */
  alphas?: Float64Array;
  /** For a Cox model. */
  baselineHazard?: BaselineHazard;
  convergence: Convergence;
  tuning?: Tuning;
}

/** A scalar alpha, or the geometric mean of a vector. */
export function summarizeAlpha(alpha: Alpha): number {
  if (typeof alpha === "number") return alpha;
  return Math.exp(alpha.reduce((sum, entry) => sum + Math.log(entry), 0) / alpha.length);
}

/** Each label of `penaltyGroups`, with its alpha. */
export function listGroupAlphas(
  { alphas }: LinearState,
  labels?: readonly Label[],
): Record<string, number> {
  const classes = labels ? encodeLabels("penaltyGroups", labels).classes : [];
  return Object.fromEntries(classes.map((label, group) => [label, alphas?.[group]]));
}

/** The options that fix every hyperparameter at its fitted value. */
export function toFixedOptions({ params, alphas }: LinearState): object {
  return { ...params, alpha: alphas ?? params.alpha };
}

/** Returns a new array of all coefficients, zeros included. */
export function expandCoef(state: LinearState, featureCount: number): Float64Array {
  const { coefIndices, coefValues, intercepts } = state;
  const coef = new Float64Array(featureCount * intercepts.length);
  for (let k = 0; k < coefIndices.length; k++) coef[coefIndices[k]] = coefValues[k];
  return coef;
}

/** Returns the sorted indices of the columns that have a non-zero coefficient for any output. */
export function findSelectedColumns(state: LinearState, featureCount: number): Int32Array {
  return Int32Array.from(new Set(state.coefIndices.map((index) => index % featureCount))).sort();
}
