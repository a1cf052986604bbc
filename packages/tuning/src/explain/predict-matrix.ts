import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import type { Model } from "../learner.js";

/** A regressor's predictions as one column, or a classifier's probabilities. */
export function predictMatrix(model: Model, X: Matrix): DenseMatrix {
  if (model.task === "classification") return model.probabilities(X);
  return new DenseMatrix({ rows: X.rows, columns: 1, values: model.predict(X) });
}
