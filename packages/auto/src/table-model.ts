import { SuperLearner } from "@tunekit/cobra";
import { Encoding, type TableInput } from "@tunekit/data";
import { TunekitError } from "@tunekit/linalg";
import { PenalizedClassifier, PenalizedRegression } from "@tunekit/linear";
import { type LoadOptions, PipelineClassifier, PipelineRegressor, type Task } from "@tunekit/model";
import { SearchCV } from "@tunekit/tuning";
import {
  type ExplainOptions,
  type Explanation,
  explainPredictions,
} from "./explanations/explain-predictions.js";
import { MODEL_REGISTRY } from "./model-registry.js";
import { TASKS } from "./models.js";
import type { Model } from "./predictions.js";
import { decodeModel, TablePredictor } from "./table-predictor.js";

/** A {@link TablePredictor} whose estimator has its trainable class. */
export class TableModel<T extends Task = Task> extends TablePredictor<T> {
  /** Loads the result of `toJSON`, as an object or as text. */
  static fromJSON(json: unknown, options?: LoadOptions): TableModel {
    const model = load(json, options);
    if (model instanceof TableModel) return model;
    const message = `The saved model is a bare ${model.type}, with no column encoding. Read it with load(json).`;
    throw new TunekitError("invalid_model", message);
  }

  /** Each column's contribution to each row's prediction: exact for linear models and trees, and otherwise estimated. */
  explainPredictions(table: TableInput, options?: ExplainOptions): Explanation {
    return explainPredictions(this, table, options);
  }
}

/** Loads any saved model, as an object or as text: a table model, or an estimator. */
export function load(json: unknown, options?: LoadOptions): TableModel | Model {
  const registeredClasses = Object.values(MODEL_REGISTRY).flatMap((entry) =>
    TASKS.flatMap((task) => entry[task] ?? []),
  );
  const classes = [
    ...registeredClasses,
    SuperLearner,
    SearchCV,
    PenalizedRegression,
    PenalizedClassifier,
    PipelineRegressor,
    PipelineClassifier,
  ];
  return decodeModel(json, classes, TableModel, Encoding, options);
}
