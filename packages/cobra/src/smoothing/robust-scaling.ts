import {
  addScaled,
  computeDotProduct,
  type DenseMatrix,
  type Moments,
  moments,
  norm,
  normalizeWeights,
} from "@tunekit/linalg";
import type { Scaling } from "@tunekit/model";
import type { EnsembleOptions } from "../base-learners/options.js";
import { winsorize } from "./outliers.js";

/** The minimum importance of a base learner relative to the best, which keeps its scale finite. */
const MIN_RELATIVE_IMPORTANCE = 1e-3;
/**
 * The candidates for p in |r| / (1 − r²)^p. A low p suits base learners with independent errors,
 * which average out; a high p suits correlated errors, where the best learner should dominate.
 */
const EXPONENTS = [1, 1.5, 2, 3, 4];
/** Keeps the importance of a perfect predictor finite. */
const MIN_UNEXPLAINED_VARIANCE = 1e-6;
/** Correlations that differ by less are equal up to rounding. */
const CORRELATION_TOLERANCE = 1e-9;

/** Winsorized values, with their mean and a positive standard deviation. */
interface WinsorizedColumn extends Moments {
  winsorized: Float64Array;
}

function winsorizeColumn(values: Float64Array, weights?: Float64Array): WinsorizedColumn {
  const winsorized = winsorize(values);
  const { mean, deviation } = moments(winsorized, weights);
  return { winsorized, mean, deviation: deviation || Math.abs(mean) || 1 };
}

function winsorizeColumns(X: DenseMatrix, weights?: Float64Array): WinsorizedColumn[] {
  return Array.from({ length: X.columns }, (_, j) => winsorizeColumn(X.getColumn(j), weights));
}

function toScaling(columns: Moments[], importances?: number[]): Scaling {
  return {
    center: Float64Array.from(columns, ({ mean }) => mean),
    scale: Float64Array.from(columns, ({ deviation }, j) => deviation / (importances?.[j] ?? 1)),
  };
}

/** Standardizes each column by its winsorized mean and standard deviation. */
export function computeRobustScaling(X: DenseMatrix, weights?: Float64Array): Scaling {
  return toScaling(winsorizeColumns(X, weights));
}

const getUnexplainedVariance = (r: number): number => Math.max(1 - r * r, MIN_UNEXPLAINED_VARIANCE);

/** Maps correlations with y to importances, normalized to a mean square of 1. */
function computeImportances(correlations: number[], exponent: number): number[] {
  const raw = correlations.map((r) => r / getUnexplainedVariance(r) ** exponent);
  const best = raw.reduce((a, b) => Math.max(a, b));
  const ratios = raw.map((importance) =>
    best > CORRELATION_TOLERANCE ? Math.max(importance / best, MIN_RELATIVE_IMPORTANCE) : 1,
  );
  const rootMeanSquare = Math.sqrt(computeDotProduct(ratios, ratios) / ratios.length);
  return ratios.map((ratio) => ratio / rootMeanSquare);
}

/** Centers a column and scales it to unit norm, so that inner products are weighted correlations. */
function toUnitVector(column: WinsorizedColumn, rootWeights: Float64Array): Float64Array {
  const { winsorized, mean, deviation } = column;
  const unit = new Float64Array(winsorized.length);
  for (let i = 0; i < unit.length; i++)
    unit[i] = ((winsorized[i] - mean) / deviation) * rootWeights[i];
  return unit;
}

/**
 * {@link computeRobustScaling} for base learners' predictions, with each column then weighted by
 * |r| / (1 − r²)^p, where r is its correlation with y. Without the weights, a poor learner's noise
 * would count as much as the best learner's signal. p maximizes the correlation of the weighted
 * blend with y. The variances still sum to the column count. `residual` is the best learner's
 * scaled error.
 */
export function computePredictionScaling(
  { X, y, weights }: { X: DenseMatrix; y: Float64Array; weights?: Float64Array },
  { machines }: Pick<EnsembleOptions, "machines">,
): Scaling & { residual: number } {
  const columns = winsorizeColumns(X, weights);
  const rootWeights = normalizeWeights(X.rows, weights).map(Math.sqrt);
  const target = toUnitVector(winsorizeColumn(y, weights), rootWeights);
  const units = columns.map((column) => toUnitVector(column, rootWeights));
  const signed = units.map((unit) => computeDotProduct(unit, target));
  // A negative correlation indicates target leakage, as from a leave-one-out mean. A precomputed
  // column may have either sign.
  const correlations = signed.map((r) =>
    machines === "precomputed" ? Math.abs(r) : Math.max(r, 0),
  );
  const { importances } = EXPONENTS.map((exponent) => {
    const importances = computeImportances(correlations, exponent);
    const blend = new Float64Array(X.rows);
    for (const [j, unit] of units.entries())
      addScaled(blend, Math.sign(signed[j]) * importances[j] ** 2, unit);
    return { importances, correlation: computeDotProduct(blend, target) / (norm(blend) || 1) };
  }).reduce((best, next) =>
    next.correlation > best.correlation + CORRELATION_TOLERANCE ? next : best,
  );
  const best = correlations.indexOf(correlations.reduce((a, b) => Math.max(a, b)));
  const residual = importances[best] * Math.sqrt(getUnexplainedVariance(correlations[best]));
  return { ...toScaling(columns, importances), residual };
}
