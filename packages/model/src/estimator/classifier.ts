import {
  checkList,
  type DataVector,
  formatValue,
  type MatrixInput,
  TunekitError,
  toList,
} from "@tunekit/linalg";
import { encodeLabels } from "../labels.js";
import { findArgmaxClass } from "../probabilities.js";
import { accuracy } from "../scores.js";
import type {
  ClassificationData,
  FitContext,
  FitOptions,
  Label,
  PredictOptions,
  Probabilities,
  Query,
} from "./contract.js";
import { Estimator } from "./estimator.js";

/** The maximum class count. A target with more is almost always a quantity or an identifier. */
export const MAX_CLASSES = 1000;

/** The members of a fitted classifier whose types follow those of its training labels. */
export interface Labeled<L extends Label> {
  readonly classes: L[];
  predict(X: MatrixInput, options?: PredictOptions): L[];
}

/** The base class of classifiers. A subclass implements `train`, `infer` and `stateSchema`. */
export abstract class Classifier<
  Options extends object = object,
  State = unknown,
> extends Estimator<Options, State> {
  readonly task = "classification";

  /** The labels seen in training, sorted: the order of `predictProba`'s columns. */
  get classes(): Label[] {
    return [...(this.shape.classes as Label[])];
  }

  /** Fits the model to the rows of X and their labels, and resolves to this model. */
  fit<L extends Label>(
    X: MatrixInput,
    y: DataVector<L>,
    options?: FitOptions,
  ): Promise<Labeled<L> & this>;
  fit(X: MatrixInput, y: DataVector<Label>, options?: FitOptions): Promise<this> {
    return this.runFit(X, options, async (data, context, encode) => {
      const where = `${context.caller}: y`;
      const { classes, codes } = encodeLabels(where, y, data.X.rows);
      if (classes.length < 2) {
        const message = `${where} has only the class ${formatValue(classes[0])} (${codes.length} rows); a classifier needs two or more.`;
        throw new TunekitError("invalid_input", message);
      }
      if (classes.length > MAX_CLASSES) {
        const message = `${where} has ${classes.length} classes, above the limit of ${MAX_CLASSES}. If it is a quantity, use a regressor.`;
        throw new TunekitError("too_large", message);
      }
      return { classes, state: await this.train(encode({ ...data, y: codes, classes }), context) };
    });
  }

  /** The most probable class of each row. Ties go to the first class. */
  predict(X: MatrixInput, options?: PredictOptions): Label[] {
    const { rows, columns, values } = this.#computeProbabilities("predict", X, options);
    const classes = this.shape.classes as Label[];
    const labels = new Array<Label>(rows);
    for (let i = 0; i < rows; i++) labels[i] = classes[findArgmaxClass(values, i, rows, columns)];
    return labels;
  }

  /** Each row's probabilities, in the order of `classes`. */
  predictProba(X: MatrixInput, options?: PredictOptions): number[][] {
    return this.probabilities(X, options).toRows();
  }

  /** `predictProba` as one matrix, which avoids allocating an array per row. */
  probabilities(X: MatrixInput, options?: PredictOptions): Probabilities {
    return this.#computeProbabilities("predictProba", X, options);
  }

  /** The accuracy of the predictions for X. */
  score(X: MatrixInput, y: DataVector<Label>, options?: PredictOptions): number {
    const predicted = this.predict(X, options);
    checkList(`${this.type}.score: y`, toList(y), predicted.length);
    return accuracy(y, predicted);
  }

  /** Returns a new fitted state. It must not modify `this`, since fits can overlap or fail. */
  protected abstract train(data: ClassificationData, context: FitContext): Promise<State>;

  /** Class probabilities from `this.state`, in a new matrix. */
  protected abstract infer(query: Query): Probabilities;

  #computeProbabilities(method: string, X: MatrixInput, options?: PredictOptions): Probabilities {
    const probabilities = this.infer(this.readQuery(method, X, options));
    this.checkFinite(probabilities.values, probabilities.rows);
    return probabilities;
  }
}
