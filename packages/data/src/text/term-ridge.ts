import { addScaled, computeDotProduct, moments } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import type { TermMatrix } from "./term-matrix.js";

/** A linear function of the weights in a {@link TermMatrix}. */
export interface TermFit {
  coef: Float64Array;
  intercept: number;
}

/** The L2 penalties to try, for rows of unit mean squared norm. Early stopping covers stronger ones. */
const PENALTIES = [0.3, 1.5];
/** Added to a term's row count, which shrinks the association of a rare term towards 0. */
const PRIOR_ROW_COUNT = 2;
/** Validation usually stops the solver after 3 to 15 iterations. */
const MAX_ITERATIONS = 50;
/** An iteration must reduce the unexplained variance of the validation rows by this fraction. */
const MIN_IMPROVEMENT = 1e-4;
/** A fit is kept if its out-of-fold correlation with y is this many standard errors above 0. */
const MIN_Z_SCORE = 2;

/** Returns X·vector. */
function multiply({ rowStarts, terms, weights }: TermMatrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(rowStarts.length - 1);
  for (let i = 0; i < product.length; i++) {
    let sum = 0;
    for (let k = rowStarts[i], end = rowStarts[i + 1]; k < end; k++) {
      sum += weights[k] * vector[terms[k]];
    }
    product[i] = sum;
  }
  return product;
}

/** Adds Xᵀ·vector to `output`. */
function addTransposedProduct(X: TermMatrix, vector: Float64Array, output: Float64Array): void {
  const { rowStarts, terms, weights } = X;
  for (let i = 0; i < vector.length; i++) {
    const factor = vector[i];
    if (factor === 0) continue;
    for (let k = rowStarts[i], end = rowStarts[i + 1]; k < end; k++) {
      output[terms[k]] += weights[k] * factor;
    }
  }
}

/**
 * The prior variance of each coefficient: its squared inverse document frequency, times the size of
 * the mean centered target of its rows. The second factor favors the terms that are informative on
 * their own, as the log-count ratios of NBSVM do (Wang and Manning, 2012), for any kind of target.
 */
function computePriorVariances(
  { rowStarts, terms, weights, rowCounts }: TermMatrix,
  centered: Float64Array,
  rowWeights: Float64Array,
): Float64Array {
  const [variances, totals, squares] = [0, 1, 2].map(() => new Float64Array(rowCounts.length));
  let totalWeight = 0;
  for (let i = 0; i < centered.length; i++) {
    const rowWeight = rowWeights[i];
    totalWeight += rowWeight;
    for (let k = rowStarts[i], end = rowStarts[i + 1]; rowWeight > 0 && k < end; k++) {
      variances[terms[k]] += rowWeight * centered[i];
      totals[terms[k]] += rowWeight;
      squares[terms[k]] += rowWeight * weights[k] ** 2;
    }
  }
  for (let j = 0; j < variances.length; j++) {
    const idf = 1 + Math.log((1 + totalWeight) / (1 + totals[j]));
    variances[j] = (idf * idf * Math.abs(variances[j])) / (totals[j] + PRIOR_ROW_COUNT);
  }
  const scale = totalWeight / (computeDotProduct(variances, squares) || 1);
  for (let j = 0; j < variances.length; j++) variances[j] *= scale;
  return variances;
}

/**
 * Ridge regression by conjugate gradients on the normal equations, preconditioned by the prior
 * variances. Rows of weight 0 are predicted but not fitted. The solver of `Ridge` is not used
 * because it converges to each alpha's optimum, at about 20 times the cost of stopping early.
 */
class RidgeIteration implements TermFit {
  readonly coef: Float64Array;
  readonly predictions: Float64Array;
  intercept: number;
  readonly #X: TermMatrix;
  readonly #y: Float64Array;
  readonly #rowWeights: Float64Array;
  readonly #variances: Float64Array;
  readonly #direction: Float64Array;
  readonly #penalty: number;
  #squaredNorm = Infinity;

  constructor(X: TermMatrix, y: Float64Array, rowWeights: Float64Array, penalty: number) {
    this.#X = X;
    this.#penalty = penalty;
    this.#y = y;
    this.#rowWeights = rowWeights;
    this.intercept = moments(y, rowWeights).mean;
    this.predictions = new Float64Array(y.length).fill(this.intercept);
    const centered = y.map((value) => value - this.intercept);
    this.#variances = computePriorVariances(X, centered, rowWeights);
    this.coef = new Float64Array(X.hashes.length);
    this.#direction = new Float64Array(X.hashes.length);
  }

  /** `gradient` is scratch space, with one element per term. */
  iterate(gradient: Float64Array): void {
    const { coef, predictions } = this;
    const penalty = this.#penalty;
    const [variances, direction, rowWeights] = [this.#variances, this.#direction, this.#rowWeights];
    const residuals = this.#y.map((value, i) => rowWeights[i] * (value - predictions[i]));
    addTransposedProduct(this.#X, residuals, gradient.fill(0));
    let squaredNorm = 0;
    for (let j = 0; j < coef.length; j++) {
      if (variances[j] > 0) gradient[j] -= (penalty * coef[j]) / variances[j];
      squaredNorm += variances[j] * gradient[j] ** 2;
    }
    if (squaredNorm === 0) return;
    const momentum = squaredNorm / this.#squaredNorm;
    let curvature = 0;
    for (let j = 0; j < coef.length; j++) {
      direction[j] = variances[j] * gradient[j] + momentum * direction[j];
      if (variances[j] > 0) curvature += (penalty * direction[j] ** 2) / variances[j];
    }
    const change = multiply(this.#X, direction);
    const { mean } = moments(change, rowWeights);
    for (let i = 0; i < change.length; i++) {
      change[i] -= mean;
      curvature += rowWeights[i] * change[i] ** 2;
    }
    const stepLength = squaredNorm / curvature;
    addScaled(coef, stepLength, direction);
    addScaled(predictions, stepLength, change);
    this.intercept -= stepLength * mean;
    this.#squaredNorm = squaredNorm;
  }
}

function computeCorrelation(a: Float64Array, b: Float64Array, weights: Float64Array): number {
  const [first, second] = [moments(a, weights), moments(b, weights)];
  const products = a.map((value, i) => (value - first.mean) * (b[i] - second.mean));
  return moments(products, weights).mean / (first.deviation * second.deviation);
}

/** Each row's fold. */
interface FoldAssignment {
  folds: Int32Array;
  foldCount: number;
}

/** Fits y without each fold, and stops all fits when their out-of-fold correlation with y peaks. */
function* fitFolds(
  X: TermMatrix,
  y: Float64Array,
  rowWeights: Float64Array,
  { folds, foldCount }: FoldAssignment,
  penalty: number,
): Steps<{ correlation: number; fits?: TermFit[] }> {
  let best: { correlation: number; fits?: TermFit[] } = { correlation: -1 };
  const solvers: RidgeIteration[] = [];
  for (let fold = 0; fold < foldCount; fold++) {
    const trainingWeights = rowWeights.map((weight, i) => (folds[i] === fold ? 0 : weight));
    if (!trainingWeights.some(Boolean)) return best;
    solvers.push(new RidgeIteration(X, y, trainingWeights, penalty));
    yield;
  }
  const scratch = new Float64Array(X.hashes.length);
  const means = solvers.map(({ intercept }) => intercept);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    for (const solver of solvers) yield solver.iterate(scratch);
    const outOfFold = y.map((_, i) => solvers[folds[i]].predictions[i] - means[folds[i]]);
    const correlation = computeCorrelation(outOfFold, y, rowWeights);
    const minGain = (MIN_IMPROVEMENT * (1 - best.correlation ** 2)) / 2;
    if (!(correlation > best.correlation + minGain)) break;
    // Without its training mean, a fit's output says nothing about the targets of its own fold.
    const fits = solvers.map(({ coef, intercept }, fold) => ({
      coef: coef.slice(),
      intercept: intercept - means[fold],
    }));
    best = { correlation, fits };
  }
  return best;
}

/**
 * Fits y without each fold in turn, at the penalty and iteration count that maximize the out-of-fold
 * correlation with y; the scale is left to the estimator. `rowWeights` has a mean of 1. Returns
 * `undefined` if that correlation could be chance.
 */
export function* crossFitRidge(
  X: TermMatrix,
  y: Float64Array,
  rowWeights: Float64Array,
  assignment: FoldAssignment,
): Steps<TermFit[] | undefined> {
  const effectiveRowCount = y.length ** 2 / computeDotProduct(rowWeights, rowWeights);
  let maxCorrelation = MIN_Z_SCORE / Math.sqrt(effectiveRowCount);
  let bestFits: TermFit[] | undefined;
  for (const penalty of PENALTIES) {
    const { correlation, fits } = yield* fitFolds(X, y, rowWeights, assignment, penalty);
    if (correlation > maxCorrelation) [maxCorrelation, bestFits] = [correlation, fits];
  }
  return bestFits;
}
