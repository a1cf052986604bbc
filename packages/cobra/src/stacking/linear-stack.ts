import type { DenseMatrix } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";

/** Predicts intercept + Σ weightsⱼ · predictionⱼ over the base learners (Breiman, 1996). */
export interface LinearStack {
  weights: Float64Array;
  intercept: number;
}

/** Creates the schema of a saved {@link LinearStack}. */
export function createLinearStackSchema(columns: number): v.GenericSchema<unknown, LinearStack> {
  return v.strictObject({ weights: saved.vector(columns), intercept: saved.finite() });
}

/** Computes the stack's prediction for each row of X. */
export function applyStack({ weights, intercept }: LinearStack, X: DenseMatrix): Float64Array {
  return X.times(weights).map((value) => value + intercept);
}

/** Computes the median of each row. */
export function computeRowMedians(X: DenseMatrix): Float64Array {
  const row = new Float64Array(X.columns);
  return new Float64Array(X.rows).map((_, i) => {
    for (let j = 0; j < row.length; j++) row[j] = X.get(i, j);
    row.sort();
    return row[(row.length - 1) >> 1] / 2 + row[row.length >> 1] / 2;
  });
}
