import { DenseMatrix } from "@tunekit/linalg";
import {
  type ClassificationModule,
  normalizeRows,
  type Probabilities,
  type Regressor,
} from "@tunekit/model";
import { isModel } from "@tunekit/tuning/predict";
import * as v from "valibot";

/** One regressor per class or, for two classes, one for the second. */
export interface OneVersusRestState {
  regressors: Regressor[];
}

/** Least squares does not resolve probabilities below this. */
const MIN_PROBABILITY = 0.005;

/** Returns the number of regressors for `classCount` classes. */
export function countRegressors(classCount: number): number {
  return classCount > 2 ? classCount : 1;
}

/** Converts the regressors' predictions of the class indicators to probabilities. */
export function convertIndicators(predictions: Float64Array[]): Probabilities {
  const columns =
    predictions.length > 1 ? predictions : [predictions[0].map((p) => 1 - p), predictions[0]];
  const clip = (p: number): number => Math.max(MIN_PROBABILITY, Math.min(1, p));
  return normalizeRows(DenseMatrix.fromColumns(columns.map((column) => column.map(clip))));
}

export const oneVersusRestModule: ClassificationModule<OneVersusRestState> = {
  type: "OneVersusRestClassifier",
  task: "classification",
  capabilities: { storesTrainingRows: true, encoding: "distance" },
  createStateSchema({ shape: { classes = [] } }) {
    const isValid = (model: unknown): boolean =>
      isModel(model) && model.task === "regression" && model.isFitted;
    const regressor = v.custom<Regressor>(isValid, "Expected a fitted regressor");
    return v.strictObject({
      regressors: v.pipe(v.array(regressor), v.length(countRegressors(classes.length))),
    });
  },
  predict: ({ regressors }, { X }) =>
    convertIndicators(regressors.map((model) => model.predict(X))),
};
