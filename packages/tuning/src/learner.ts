// The interface that cross-validation requires of a model, which users' own models implement too.
import { type DataVector, TunekitError } from "@tunekit/linalg";
import type { Classifier, FitOptions, Label, ProblemSize, Regressor } from "@tunekit/model";

/** A tunekit estimator. */
export type Model = Regressor | Classifier;

/** A fitted model. It receives a list of rows, or a `SparseMatrix` if the data is sparse. */
export interface Predictor {
  /** Identifies the model in reports, errors and saved models. */
  readonly name?: string;
  predict(X: number[][]): ArrayLike<Label>;
  /** A classifier's probabilities, in the order of its `classes` or else of the sorted labels. */
  predictProba?(X: number[][]): ArrayLike<ArrayLike<number>>;
  readonly classes?: ArrayLike<Label>;
}

/** A model that can be fitted. Only its clones are fitted, never the object itself. */
export interface Trainable extends Predictor {
  clone(): Trainable;
  fit(X: number[][], y: DataVector<Label>, options: FitOptions): unknown;
}

/** A prediction function, either of a list of rows or of one row. */
export type PredictorFunction = ((X: number[][]) => ArrayLike<Label>) | ((row: number[]) => Label);

/** Any value that can predict without further training. */
export type Fitted = Predictor | PredictorFunction;

/** Whether `value` is a tunekit estimator, from any copy of the packages. */
export function isModel(value: unknown): value is Model {
  return typeof value === "object" && value !== null && Symbol.for("tunekit.snapshot") in value;
}

/** Whether `value` implements {@link Trainable}. */
export function isTrainable(value: unknown): value is Trainable {
  return ["clone", "fit", "predict"].every((name) => typeof Object(value)[name] === "function");
}

/** Whether `value` can predict. */
export function isFitted(value: unknown): value is Fitted {
  if (isModel(value)) return value.isFitted;
  return typeof value === "function" || typeof Object(value).predict === "function";
}

/** Estimates the milliseconds of one fit, or returns 0 if `learner` declares no cost. */
export function estimateLearnerCost(learner: unknown, size: ProblemSize): number {
  return (isModel(learner) && learner.estimateFitCost?.(size)) || 0;
}

/** Wraps a learner's error. `label` identifies it, as in "SuperLearner.fit: machines[2] (Lasso)". */
export function createLearnerError(label: string, cause: unknown): TunekitError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new TunekitError("part_failed", `${label} failed: ${reason.split("\n")[0]}`, { cause });
}
