import {
  type ErrorCode,
  isTunekitError,
  type MatrixInput,
  type TunekitError,
} from "@tunekit/linalg";
import type { Classifier } from "../estimator/classifier.js";
import type { FitOptions, Label } from "../estimator/contract.js";
import type { EstimatorClass } from "../estimator/estimator.js";
import type { Regressor } from "../estimator/regressor.js";
import { blobs, sparseRegression } from "./datasets.js";

/** Any estimator. */
export type Model = Regressor | Classifier;

/** A transformation of a table's rows. */
export type RowMapper = (X: number[][]) => number[][];

/** The options of the contract suite. */
export interface ContractOptions {
  /** The relative tolerance of predictions under a change of units. Default 1e-6. */
  tolerance?: number;
  /**
   * A regressor's targets. Default "real". "positive" targets are rescaled but never shifted, as for
   * a log link. With "times", predictions are risk scores, which have no origin and no units.
   */
  targets?: "real" | "positive" | "times";
  /** The `parts` option for `fromJSON`. */
  parts?: readonly object[];
}

/** Converts a linear signal to each kind of target. */
const TARGET_TRANSFORMS = {
  real: (y: number) => y,
  positive: (y: number) => Math.exp(y / 2),
  times: (y: number) => Math.exp(-y),
};

/** Throws unless `condition` holds. */
export function assertTrue(condition: boolean, message: string): void {
  if (!condition) throw new Error(message);
}

/** Throws unless two lists agree to within `tolerance` of the larger of 1 and the expected value. */
export function assertClose(actual: number[], expected: number[], tolerance: number): void {
  const { length } = actual;
  assertTrue(length === expected.length, `got ${length} values, not ${expected.length}`);
  for (const [i, value] of expected.entries()) {
    const isClose = Math.abs(actual[i] - value) <= tolerance * Math.max(1, Math.abs(value));
    assertTrue(isClose, `value ${i} is ${actual[i]}, not ${value}`);
  }
}

/** Returns the value that `action` throws or rejects with, or `undefined` if it succeeds. */
export function catchError(action: () => unknown): Promise<unknown> {
  return Promise.try(action).then(
    () => undefined,
    (error) => error,
  );
}

/** Throws unless `action` fails with a typed error that has `code` and matches `pattern`. */
export async function assertRejects(
  action: () => unknown,
  code: ErrorCode,
  pattern: RegExp,
): Promise<void> {
  const error = (await catchError(action)) as TunekitError | undefined;
  const isMatch = isTunekitError(error) && error.code === code && pattern.test(error.message);
  assertTrue(isMatch, `expected ${code} matching ${pattern}, got ${error?.code}: ${error}`);
}

/** A model factory, with small training and test sets for its task. */
export class ContractFixture {
  readonly create: () => Model;
  readonly isRegression: boolean;
  readonly tolerance: number;
  readonly targetKind: ContractOptions["targets"];
  readonly X: number[][];
  readonly y: Label[];
  /** Test rows from the same distribution as X. */
  readonly testX: number[][];
  readonly testY: Label[];
  readonly #parts: readonly object[];

  constructor(
    create: () => Model,
    { tolerance = 1e-6, targets: targetKind = "real", parts = [] }: ContractOptions,
  ) {
    this.create = create;
    this.tolerance = tolerance;
    this.targetKind = targetKind;
    this.#parts = parts;
    this.isRegression = create().task === "regression";
    const size = { rows: 120, columns: 4, seed: 7 };
    const { X, y } = this.isRegression
      ? sparseRegression({ ...size, informative: 2, noise: 0.3 })
      : blobs({ ...size, classes: 3, separation: 4 });
    const targets = y.map((value) =>
      this.isRegression ? TARGET_TRANSFORMS[targetKind](value) : ["pear", "apple", "fig"][value],
    );
    [this.X, this.testX] = [X.slice(0, 90), X.slice(90)];
    [this.y, this.testY] = [targets.slice(0, 90), targets.slice(90)];
  }

  fit(
    X: MatrixInput = this.X,
    y: ArrayLike<Label> = this.y,
    options?: FitOptions,
    model = this.create(),
  ): Promise<Model> {
    return model.fit(X, y as number[], options);
  }

  /** A regressor's predictions, or a classifier's probabilities row after row. */
  predictOutputs(model: Model, X: MatrixInput = this.testX): number[] {
    return model.task === "regression" ? [...model.predict(X)] : model.predictProba(X).flat();
  }

  /** Fits a model with the arguments of `fit`, and returns its outputs for `testX`. */
  async fitPredict(...args: Parameters<ContractFixture["fit"]>): Promise<number[]> {
    return this.predictOutputs(await this.fit(...args));
  }

  /** Fits a model to `mapRows(X)` and `y`, and returns its score on `mapRows(testX)` and `testY`. */
  async fitScore(mapRows: RowMapper = (X) => X, y = this.y, testY = this.testY): Promise<number> {
    return (await this.fit(mapRows(this.X), y)).score(mapRows(this.testX), testY as number[]);
  }

  load(json: unknown): Model {
    const Class = this.create().constructor as EstimatorClass<Model> &
      Pick<typeof Regressor, "fromJSON">;
    return Class.fromJSON(json, { parts: this.#parts });
  }
}
