import {
  findNonFiniteIndex,
  type Matrix,
  type MatrixInput,
  TunekitError,
  toMatrix,
  toWeights,
} from "@tunekit/linalg";
import { type Rules, readOptions, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";
import type * as v from "valibot";
import {
  applyEncoder,
  checkFeatureTypes,
  createEncoderSchema,
  type FeatureEncoder,
  listEncodedColumns,
} from "../features/encoder.js";
import type { FeatureMatrix } from "../features/feature-matrix.js";
import { TypedMatrix, toTypedMatrix } from "../features/typed-matrix.js";
import { encodeLabels } from "../labels.js";
import { decodeValue, type LoadOptions } from "../saved/decode.js";
import { createDocument, openDocument, type SavedModel } from "../saved/document.js";
import { encodeValue } from "../saved/encode.js";
import { createShapeSchema, parseSaved } from "../saved/schemas.js";
import { RESTORE, SNAPSHOT, type Snapshot } from "../saved/snapshot.js";
import type {
  Capabilities,
  FitContext,
  FitOptions,
  PredictOptions,
  ProblemSize,
  Query,
  Shape,
  Task,
  TaskData,
  TrainingData,
} from "./contract.js";
import { completeDiagnostics, type Diagnostics } from "./diagnostics.js";
import type { ColumnGroups, ScoreExplanation } from "./explanation.js";
import type { ModelContext, PredictionModule } from "./prediction-module.js";

/** The static members of an estimator class that loading uses. */
export interface EstimatorClass<Model = Estimator> {
  new (options: never): Model;
  readonly type: string;
  readonly nested: readonly object[];
  readonly module?: PredictionModule;
}

/** `encoder` is present if X was a `FeatureMatrix`. */
type EncodedShape = Shape & { encoder?: FeatureEncoder };

const FIT_RULES: Rules<FitOptions> = {
  sampleWeight: rule.unchecked(),
  groups: rule.unchecked(),
  inputs: rule.unchecked(),
  threads: createThreadsRule(),
  signal: rule.optional(rule.signal()),
  onProgress: rule.optional(rule.callback()),
  onOutOfFold: rule.optional(rule.callback()),
};

/** Throws unless an estimator can take X without an encoder. */
function checkNumbers(
  where: string,
  X: Matrix,
  { missingValues }: { missingValues: boolean },
): void {
  if (!(X instanceof TypedMatrix)) return;
  checkFeatureTypes(where, X);
  if (!missingValues) X.check(where);
}

function checkColumnCount(where: string, columns: number, expected: number): void {
  if (columns === expected) return;
  const message = `${where} has ${columns} columns, but the model was fitted to ${expected}.`;
  throw new TunekitError("invalid_input", message);
}

/**
 * The base class of all models: option and input validation, atomic fits, and serialization. Extend
 * {@link Regressor} or {@link Classifier}. `State` is everything that a fit computes, as immutable
 * plain data: objects, arrays, typed arrays, matrices, parts and other estimators.
 */
export abstract class Estimator<Options extends object = object, State = unknown> {
  /** The name in messages and saved models. It is explicit because minifiers rename classes. */
  static readonly type: string = "Estimator";
  /** How this class predicts and migrates saved models. Every built-in estimator has one. */
  static readonly module?: PredictionModule;
  /** The estimator classes that this one's saved form may hold without the user supplying them. */
  static readonly nested: readonly object[] = [];

  abstract readonly task: Task;
  /** The options as given, with defaults filled in. A hyperparameter that is absent gets tuned. */
  readonly options: Readonly<Options>;
  #fit?: { shape: EncodedShape; state: State };
  /** The number of calls of `fit` so far, and the number of the call that produced `#fit`. */
  #startedFitCount = 0;
  #currentFitNumber = 0;

  constructor(options: unknown, rules: Rules<Options>) {
    this.options = Object.freeze(readOptions(this.type, options, rules));
  }

  /**
   * Loads the result of `toJSON`, as an object or as text. It executes no code from the file, and
   * rejects a file that is truncated, altered or of a newer format version.
   */
  static fromJSON<Model>(this: EstimatorClass<Model>, json: unknown, options?: LoadOptions): Model {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass that is being loaded.
    return loadAs([this], json, options);
  }

  /** The name of this model's class. */
  get type(): string {
    return (this.constructor as EstimatorClass).type;
  }

  get isFitted(): boolean {
    return this.#fit !== undefined;
  }

  /** The number of columns that the model was fitted to, after encoding if X was typed. */
  get featureCount(): number {
    return this.shape.features;
  }

  /** How the model encodes its input, if it was fitted to a `FeatureMatrix`. */
  get featureEncoder(): FeatureEncoder | undefined {
    return this.shape.encoder;
  }

  /** The matrix of `featureCount` columns from which the model predicts the rows of X. */
  encodeFeatures(X: MatrixInput): Matrix {
    return this.#encodeRows(`${this.type}.encodeFeatures: X`, X);
  }

  /** The hyperparameters in effect, tuned or given, by name. */
  get hyperparameters(): Record<string, number> {
    return {};
  }

  /** What this estimator supports, given its options. */
  get capabilities(): Capabilities {
    return {
      innerCv: false,
      outOfFold: false,
      encoding: "linear",
      missingValues: false,
      categories: false,
      ...(this.constructor as EstimatorClass).module?.capabilities,
      ...this.getCapabilities?.(),
    };
  }

  /** The fit's termination status, validation loss, tuning history and warnings. */
  get diagnostics(): Diagnostics {
    const { state } = this;
    return completeDiagnostics(this.getDiagnostics?.(state) ?? {});
  }

  /**
   * The approximate cost of one fit, tuning included, in milliseconds of a nominal core. It depends
   * only on `size` and the options, so budgets and schedules that use it are deterministic.
   */
  estimateFitCost?(size: ProblemSize): number;

  /** An unfitted model that reuses every value that this fit tuned, and so tunes nothing. */
  freezeHyperparameters?(): this;

  /** The exact Shapley values of the raw scores of X, which is the result of `encodeFeatures`. */
  explainScores?(X: Matrix, groups: ColumnGroups): ScoreExplanation;

  /** An unfitted model with the same options, overridden by `changes`. */
  clone(changes?: Partial<Options>): this {
    const Class = this.constructor as new (options: object) => this;
    return new Class({ ...this.options, ...changes });
  }

  /**
   * A model with the same options and fit. Refitting this model does not affect the copy. `changes`
   * may hold only options that prediction does not read.
   */
  copy(changes?: Partial<Options>): this {
    const copy = this.clone(changes);
    copy.#fit = this.#fit;
    return copy;
  }

  /** The options and the fit, as versioned JSON. */
  toJSON(): SavedModel {
    return createDocument(encodeValue(this));
  }

  /** @internal */
  [SNAPSHOT](): Snapshot {
    return { type: this.type, options: this.options, ...this.#fit };
  }

  /** @internal */
  [RESTORE](saved: Snapshot): void {
    const shapeSchema = createShapeSchema(this.task, createEncoderSchema());
    const shape = parseSaved(`${this.type}'s shape`, shapeSchema, saved.shape);
    const schema = this.stateSchema(shape);
    this.#fit = { shape, state: parseSaved(`${this.type}'s state`, schema, saved.state) };
  }

  /** Accepts only a state that is safe to predict from: every length and index must be checked. */
  protected abstract stateSchema(shape: Shape): v.GenericSchema<unknown, State>;

  /** The capabilities that are not false. */
  protected getCapabilities?(): Partial<Capabilities>;

  /** The diagnostics that differ from those of a converged fit that tuned nothing. */
  protected getDiagnostics?(state: State): Partial<Diagnostics>;

  /** Whether `fit` and `predict` take `inputs` beside X. */
  protected get takesInputs(): boolean {
    return (this.constructor as EstimatorClass).module?.acceptsInputs?.(this.options) ?? false;
  }

  protected getContext(shape: Shape = this.shape): ModelContext<Options> {
    return { type: this.type, options: this.options, shape };
  }

  protected get state(): State {
    return this.#getFit().state;
  }

  protected get shape(): EncodedShape {
    return this.#getFit().shape;
  }

  /**
   * Validates the arguments of `fit` and runs `train`. The new state replaces the current one only
   * if `train` succeeds and no later call has already succeeded. `encode` fits the feature encoder.
   */
  protected async runFit(
    input: MatrixInput,
    options: FitOptions | undefined,
    train: (
      data: Omit<TrainingData<never>, "y">,
      context: FitContext,
      encode: <Data extends TaskData>(data: Data) => Data,
    ) => Promise<{ state: State; classes?: Shape["classes"] }>,
  ): Promise<this> {
    const caller = `${this.type}.fit`;
    const { sampleWeight, groups, inputs, ...runOptions } = readOptions(caller, options, FIT_RULES);
    const { capabilities } = this;
    const X = toTypedMatrix(`${caller}: X`, input, capabilities.missingValues);
    const isEncodable = "fitEncoder" in X;
    if (!isEncodable) checkNumbers(`${caller}: X`, X, capabilities);
    const query = this.#readInputs(caller, X, inputs);
    const { rows } = X;
    const shape: Shape = { features: X.columns, inputs: query.inputs?.columns };
    function encode<Data extends TaskData>(data: Data): Data {
      if (!isEncodable) return data;
      const { encoder, encoded } = (X as FeatureMatrix).fitEncoder(capabilities, data);
      Object.assign(shape, { encoder, features: encoded.columns });
      const inputColumns = Int32Array.from(listEncodedColumns(encoder), ({ column }) => column);
      return { ...data, X: encoded, inputColumns };
    }
    const data = {
      ...query,
      weights:
        sampleWeight === undefined
          ? undefined
          : toWeights(`${caller}: sampleWeight`, sampleWeight, rows),
      groups:
        groups === undefined ? undefined : encodeLabels(`${caller}: groups`, groups, rows).codes,
    };
    runOptions.signal?.throwIfAborted();
    const fitNumber = ++this.#startedFitCount;
    const { state, classes } = await train(data, { caller, ...runOptions }, encode);
    runOptions.signal?.throwIfAborted();
    if (fitNumber < this.#currentFitNumber) return this;
    this.#currentFitNumber = fitNumber;
    this.#fit = { shape: { ...shape, classes }, state };
    return this;
  }

  /** Checks the arguments of `method`, such as "predict", against the fit. */
  protected readQuery(method: string, input: MatrixInput, options?: PredictOptions): Query {
    const caller = `${this.type}.${method}`;
    const { inputs } = readOptions<PredictOptions>(caller, options, { inputs: rule.unchecked() });
    const query = this.#readInputs(caller, this.#encodeRows(`${caller}: X`, input), inputs);
    checkColumnCount(`${caller}: inputs`, query.inputs?.columns ?? 0, this.shape.inputs ?? 0);
    return query;
  }

  /** Returns `values`, the column-major predictions for `rows` rows, or throws at a non-finite one. */
  protected checkFinite(values: Float64Array, rows: number): Float64Array {
    const index = findNonFiniteIndex(values);
    if (index < 0) return values;
    const message = `${this.type}: the prediction for row ${index % rows} is ${values[index]}; the row's values cause floating-point overflow.`;
    throw new TunekitError("numerical", message);
  }

  /** Validates and encodes rows. A plain matrix is taken to have the features of training. */
  #encodeRows(where: string, input: MatrixInput): Matrix {
    const { encoder, features } = this.shape;
    const { missingValues } = this.capabilities;
    let X = toTypedMatrix(where, input, missingValues || encoder !== undefined);
    if (encoder) {
      X = (X as FeatureMatrix).source ?? X;
      checkColumnCount(where, X.columns, encoder.inputs.length);
      if (input instanceof TypedMatrix) checkFeatureTypes(where, X, encoder.inputs);
      else X = toTypedMatrix(where, { ...X.toDense(), features: encoder.inputs } as never, true);
      X = applyEncoder(encoder, X as FeatureMatrix);
    } else checkNumbers(where, X, { missingValues });
    checkColumnCount(where, X.columns, features);
    return X;
  }

  #readInputs(caller: string, X: Matrix, extraInputs: MatrixInput | undefined): Query {
    if (extraInputs === undefined) return { X };
    if (!this.takesInputs) {
      throw new TunekitError("invalid_option", `${caller}: this model takes no inputs beside X.`);
    }
    const inputs = toMatrix(`${caller}: inputs`, extraInputs);
    if (inputs.rows === X.rows) return { X, inputs };
    const message = `${caller}: X has ${X.rows} rows but inputs has ${inputs.rows}.`;
    throw new TunekitError("invalid_input", message);
  }

  #getFit(): { shape: EncodedShape; state: State } {
    if (this.#fit) return this.#fit;
    throw new TunekitError("not_fitted", `${this.type} is not fitted yet: await fit(X, y) first.`);
  }
}

/** Loads a saved model that is an instance of any of `classes`. */
export function loadAs<Model>(
  classes: readonly EstimatorClass<Model>[],
  json: unknown,
  options?: LoadOptions,
): Model {
  const document = openDocument(json);
  const { type } = Object(document.model);
  if (!classes.some((Class) => Class.type === type)) {
    const expected = classes.map((Class) => Class.type).join(" or ");
    const found = typeof type === "string" ? `a ${type}` : "no estimator";
    throw new TunekitError("invalid_model", `The saved model holds ${found}, not a ${expected}.`);
  }
  return decodeValue(document, classes, options) as Model;
}
