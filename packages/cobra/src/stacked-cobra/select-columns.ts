import {
  computeColumnMoments,
  computeDotProduct,
  type Matrix,
  moments,
  range,
  take,
} from "@tunekit/linalg";
import type { MetaFeatures } from "../ensemble/types.js";

/** The limit on features, and on base learners, in the kernel. More overfit and slow the search. */
const MAX_COLUMNS = 24;

function selectMostCorrelated(X: Matrix, target: Float64Array): Int32Array {
  const { deviations } = computeColumnMoments(X);
  const { mean, deviation } = moments(target);
  // The scaled target has mean 0, so the columns need no centering.
  const scaledTarget = target.map((value) => (value - mean) / (deviation || 1) / X.rows);
  const correlations = deviations.map((columnDeviation, j) => {
    const { values, rowIndices } = X.getColumnEntries(j);
    const covariance = computeDotProduct(
      values,
      rowIndices ? take(scaledTarget, rowIndices) : scaledTarget,
    );
    return Math.abs(covariance) / columnDeviation;
  });
  return range(X.columns)
    .filter((j) => deviations[j] > 0)
    .sort((a, b) => correlations[b] - correlations[a])
    .slice(0, MAX_COLUMNS)
    .sort();
}

/**
 * Selects the kernel's columns, as indices into [X, inputs]: the non-constant columns that correlate
 * most with the stack's `prediction`.
 */
export function selectColumns({ X, inputs }: MetaFeatures, prediction: Float64Array): Int32Array {
  const features = inputs ? selectMostCorrelated(inputs, prediction).map((j) => j + X.columns) : [];
  return Int32Array.of(...selectMostCorrelated(X, prediction), ...features);
}
