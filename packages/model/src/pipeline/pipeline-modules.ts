import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import { type Rules, rule } from "@tunekit/options";
import * as v from "valibot";
import type { Classifier } from "../estimator/classifier.js";
import type { Task } from "../estimator/contract.js";
import type { PredictionModule } from "../estimator/prediction-module.js";
import type { Regressor } from "../estimator/regressor.js";
import { vector } from "../saved/schemas.js";
import { hasSnapshot } from "../saved/snapshot.js";
import { applyScaling, createScalerRule, type Scaler, type Scaling } from "../scaling.js";

/** A stateless transformation of one row, such as taking logarithms or appending products. */
export type RowMap = (row: number[]) => ArrayLike<number>;

/** The validated options of a pipeline. */
export interface PipelineSettings<Model> {
  steps: (Scaler | RowMap)[];
  model: Model;
}

/** The fitted state of a pipeline. */
export interface PipelineState<Model> {
  /** The fitted scaling of each step; `null` for a row map. */
  scalings: (Scaling | null)[];
  model: Model;
}

function isModelForTask(value: unknown, task: Task): value is Regressor | Classifier {
  return hasSnapshot(value) && (value as Regressor).task === task;
}

/** The option rules of a pipeline whose final model must serve `task`. */
export function createPipelineRules<Model>(task: Task): Rules<PipelineSettings<Model>> {
  return {
    steps: rule.list((step, where) =>
      typeof step === "function" ? (step as RowMap) : createScalerRule()(step, where),
    ),
    model: (model, where) =>
      isModelForTask(model, task)
        ? (model as Model)
        : rule.throwInvalidOption(where, `a ${task} model`, model),
  };
}

/** Transforms X by one step: a row map, or a scaler with its fitted `scaling`. */
export function applyStep(step: Scaler | RowMap, scaling: Scaling | null, X: Matrix): Matrix {
  if (typeof step !== "function") return applyScaling(scaling as Scaling, X);
  const rows = X.toRows().map((row) => step(row));
  return DenseMatrix.fromRows(rows, "A pipeline step's result");
}

function createPipelineModule<Model, Output>(
  type: string,
  task: Task,
  predictTransformed: (model: Model, X: Matrix) => Output,
): PredictionModule<PipelineState<Model>, PipelineSettings<Model>, Output> {
  return {
    type,
    task,
    optionRules: createPipelineRules(task),
    createStateSchema({ options: { steps }, shape: { classes } }) {
      const isValidModel = (model: unknown): boolean =>
        isModelForTask(model, task) &&
        model.isFitted &&
        (model as Classifier).classes?.length === classes?.length;
      const scaling = v.strictObject({ center: vector(), scale: vector() });
      return v.strictObject({
        scalings: v.strictTuple(
          steps.map((step) => (typeof step === "function" ? v.null() : scaling)),
        ),
        model: v.custom<Model>(isValidModel, "Expected a fitted model for this task"),
      });
    },
    predict: ({ scalings, model }, query, { options: { steps } }) =>
      predictTransformed(
        model,
        steps.reduce((X, step, i) => applyStep(step, scalings[i], X), query.X),
      ),
  };
}

/** The prediction module of `PipelineRegressor`. */
export const pipelineRegressorModule = createPipelineModule(
  "PipelineRegressor",
  "regression",
  (model: Regressor, X) => model.predict(X),
);

/** The prediction module of `PipelineClassifier`. */
export const pipelineClassifierModule = createPipelineModule(
  "PipelineClassifier",
  "classification",
  (model: Classifier, X) => model.probabilities(X),
);
