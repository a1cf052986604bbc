import { computeSliceMoments } from "../vectors.js";
import type { Matrix } from "./input.js";

/** Each column's weighted mean and population standard deviation. */
export interface ColumnMoments {
  means: Float64Array;
  deviations: Float64Array;
}

/** Computes the moments of every column, including a sparse matrix's implicit zeros. */
export function computeColumnMoments(X: Matrix, rowWeights?: Float64Array): ColumnMoments {
  const means = new Float64Array(X.columns);
  const deviations = new Float64Array(X.columns);
  const totalWeight = rowWeights?.reduce((sum, weight) => sum + weight, 0) ?? X.rows;
  const weights = X.format === "dense" ? rowWeights : rowWeights && new Float64Array(X.rows);
  for (let j = 0; j < X.columns; j++) {
    const start = X.format === "dense" ? j * X.rows : X.columnStarts[j];
    const length = X.format === "dense" ? X.rows : X.columnStarts[j + 1] - start;
    let storedWeight = rowWeights ? totalWeight : length;
    if (X.format === "sparse" && rowWeights && weights) {
      storedWeight = 0;
      for (let k = 0; k < length; k++) {
        weights[k] = rowWeights[X.rowIndices[start + k]];
        storedWeight += weights[k];
      }
    }
    const zeroWeight = totalWeight - storedWeight;
    const { mean, deviation } = computeSliceMoments(X.values, start, length, weights, zeroWeight);
    means[j] = mean;
    deviations[j] = deviation;
  }
  return { means, deviations };
}
