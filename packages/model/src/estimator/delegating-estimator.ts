import { type Matrix, type MatrixInput, TunekitError } from "@tunekit/linalg";
import type { FeatureEncoder } from "../features/encoder.js";
import type { Classifier } from "./classifier.js";
import type { Label, PredictOptions, Probabilities, Task } from "./contract.js";
import { Estimator } from "./estimator.js";
import type { Regressor } from "./regressor.js";

type TaskLearner = Regressor | Classifier;

/** The base class of models that serve either task, by predicting with the fitted `state.learner`. */
export abstract class DelegatingEstimator<
  T extends Task,
  Options extends object,
  State extends { learner: TaskLearner },
> extends Estimator<Options, State> {
  abstract override readonly task: T;

  /** The labels seen in training, sorted. Empty for regression. */
  get classes(): Label[] {
    const learner: TaskLearner = this.learner;
    return learner.task === "classification" ? learner.classes : [];
  }

  override get featureCount(): number {
    return this.learner.featureCount;
  }

  override get featureEncoder(): FeatureEncoder | undefined {
    return this.learner.featureEncoder;
  }

  override encodeFeatures(X: MatrixInput): Matrix {
    return this.learner.encodeFeatures(X);
  }

  /** One number or label per row. */
  predict(
    X: MatrixInput,
    options?: PredictOptions,
  ): T extends "regression" ? Float64Array : Label[] {
    return this.learner.predict(X, options) as never;
  }

  /** Each row's probabilities, in the order of `classes`. */
  predictProba(X: MatrixInput, options?: PredictOptions): number[][] {
    return this.probabilities(X, options).toRows();
  }

  /** `predictProba` as one matrix, which avoids an array per row. */
  probabilities(X: MatrixInput, options?: PredictOptions): Probabilities {
    const learner: Classifier = this.requireTask("classification", "predictProba");
    return learner.probabilities(X, options);
  }

  /** R², or the accuracy. */
  score(X: MatrixInput, y: ArrayLike<Label>, options?: PredictOptions): number {
    return this.learner.score(X, y as number[], options);
  }

  protected get learner(): State["learner"] {
    return this.state.learner;
  }

  /** A sentence that says how to get a model for `task`. */
  protected describeTaskRemedy(task: Task): string {
    return `Wrap a ${task} model instead.`;
  }

  /** Returns the learner, or throws if `method` does not apply to its task. */
  protected requireTask<Expected extends Task>(
    task: Expected,
    method: string,
  ): Extract<State["learner"], { task: Expected }> {
    if (this.learner.task === task) return this.learner as never;
    const message = `${this.type}.${method}: this fit is a ${this.task}. ${this.describeTaskRemedy(task)}`;
    throw new TunekitError("unsupported", message);
  }
}
