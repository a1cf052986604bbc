import { computeDotProduct } from "@tunekit/linalg";
import type { DatafitRows } from "@tunekit/model";
import type { RowSubset } from "./row-subset.js";

/** Keeps the Hessian positive definite where the loss is flat, as on separable classes. */
const MIN_CURVATURE = 1e-13;

/** Weighted second derivatives of a loss's rows: a row's Hessian is diag(weights) − uuᵀ. */
export interface RowCurvature {
  readonly weights: Float64Array;
  /** u; empty for a single output. */
  readonly couplings: Float64Array;
  readonly total: number;
  /** For a loss that couples rows: the product with C, where its Hessian is diag(weights) − C. */
  readonly multiplyCoupling?: (vector: Float64Array, out: Float64Array) => void;
}

/**
 * Weights each row's second derivative, after flooring it at `damping` × |gradient| / max|score|,
 * which bounds the Newton step. A loss of the residual divides by that residual instead, as
 * iteratively reweighted least squares does.
 */
export function computeRowCurvature(
  { datafit, curvatureUnit }: RowSubset,
  rows: DatafitRows,
  damping = 0,
): RowCurvature {
  const maxScore = damping && rows.scores.reduce((max, score) => Math.max(max, Math.abs(score)), 0);
  const weights = new Float64Array(rows.curvatures.length);
  const couplings = new Float64Array(rows.couplings.length);
  let total = 0;
  for (let cell = 0; cell < weights.length; ) {
    for (let i = 0; i < rows.weights.length; i++, cell++) {
      const maxStep = datafit.isResidualLoss ? Math.abs(rows.y[i] - rows.scores[i]) : maxScore;
      const floor =
        MIN_CURVATURE * curvatureUnit +
        (maxStep && (damping * Math.abs(rows.slopes[cell])) / maxStep);
      weights[cell] = rows.weights[i] * Math.max(rows.curvatures[cell], floor);
      total += weights[cell];
      if (couplings.length > 0) couplings[cell] = Math.sqrt(rows.weights[i]) * rows.couplings[cell];
    }
  }
  return { weights, couplings, total, multiplyCoupling: datafit.createCouplingProduct?.(rows) };
}

/** The sum of the traces of the rows' Hessians. */
export function computeTrace({ total, couplings }: RowCurvature): number {
  return total - computeDotProduct(couplings, couplings);
}

/** The L1 distance between two curvatures, relative to the trace of the current one. */
export function computeCurvatureChange(previous: RowCurvature, current: RowCurvature): number {
  let change = 0;
  for (let i = 0; i < current.weights.length; i++)
    change += Math.abs(current.weights[i] - previous.weights[i]);
  return change / computeTrace(current);
}
