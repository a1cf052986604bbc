// Separates prediction from training: a module holds all that a saved model needs, and imports no
// solver or worker pool. Trainable estimators and predict-only loaders both delegate to it.
import type { Rules } from "@tunekit/options";
import type * as v from "valibot";
import type { Interval } from "../conformal.js";
import type { Migrations } from "../saved/migrations.js";
import type { Capabilities, Probabilities, Query, Shape, Task } from "./contract.js";

/** What a prediction module may read from its model, apart from the state. */
export interface ModelContext<Options = object> {
  /** The model's type, for error messages. */
  type: string;
  options: Options;
  shape: Shape;
}

/** Validates, migrates and predicts from the fitted state of one estimator type. */
export interface PredictionModule<State = unknown, Options = object, Output = unknown> {
  /** The name in saved models and in error messages. */
  readonly type: string;
  readonly task: Task;
  /** Rules for the options that this module reads, and no others. */
  readonly optionRules?: Rules<Options>;
  /** The capabilities that differ from the defaults, and that do not depend on the options. */
  readonly capabilities?: Partial<Capabilities>;
  readonly migrations?: Migrations;
  /** The base class of a predict-only model, if it has more methods than its task has. */
  readonly predictorBase?: object;
  /** Whether `fit` and `predict` accept `inputs` beside X. Default false. */
  acceptsInputs?(options: Options): boolean;
  /** Accepts only a state that is safe to predict from: it checks every length and index. */
  createStateSchema(model: ModelContext<Options>): v.GenericSchema<unknown, State>;
  /** Returns a new array of predictions, or a new matrix of class probabilities. */
  predict(state: State, query: Query, model: ModelContext<Options>): Output;
  /** For a regressor that has intervals: bounds that should cover `level` of new rows. */
  predictInterval?(
    state: State,
    query: Query,
    model: ModelContext<Options>,
    level: number,
  ): Interval;
}

/** The prediction module of a regressor. */
export type RegressionModule<State = unknown, Options = object> = PredictionModule<
  State,
  Options,
  Float64Array
>;

/** The prediction module of a classifier. */
export type ClassificationModule<State = unknown, Options = object> = PredictionModule<
  State,
  Options,
  Probabilities
>;
