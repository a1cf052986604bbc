import type { DataVector, DenseMatrix, Matrix, MatrixInput } from "@tunekit/linalg";

/** The label of a class or of a group of rows. */
export type Label = string | number | boolean;

/** What a model predicts: numbers or classes. */
export type Task = "regression" | "classification";

/** A progress event of a running fit. */
export interface Progress {
  /** The current stage, such as "machines" or an optimizer's name. */
  stage: string;
  /** The number of completed steps in this stage. */
  step: number;
  /** The total number of steps in this stage, if known. */
  total?: number;
  /** The completed fraction of the whole fit's estimated work, if known. */
  fraction?: number;
  /** The hyperparameters that this step tried, by name. */
  params?: Record<string, number>;
  /** The validation loss at `params`. */
  score?: number;
}

/** The options of every `fit`. */
export interface FitOptions {
  /** One weight per row. A row of weight 0 is ignored. */
  sampleWeight?: DataVector;
  /** One label per row. Rows with the same label never fall on both sides of a fold. */
  groups?: DataVector<Label>;
  /** The original features, for models whose X holds precomputed predictions. */
  inputs?: MatrixInput;
  /** The thread count, the calling thread included. The default depends on the estimated cost. */
  threads?: number;
  /** Aborts the fit. The model keeps its previous fit, if it has one. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called by a model that validates itself as a whole, such as an ensemble. */
  onOutOfFold?: (result: OutOfFoldOutputs) => void;
}

/** A model's outputs for training rows, each from fits that excluded the row. */
export interface OutOfFoldOutputs {
  rows: Int32Array;
  /** Predictions, or column-major class probabilities, for `rows`; NaN if not validated. */
  outputs: Float64Array;
}

/** The options of every `predict`. */
export interface PredictOptions {
  /** The original features, for models that were fitted with `inputs`. */
  inputs?: MatrixInput;
}

/** Validated training data. `X` and `inputs` may be the caller's: never modify or retain them. */
export interface TrainingData<Target> {
  X: Matrix;
  y: Target;
  weights?: Float64Array;
  /** Each row's group, numbered from 0. */
  groups?: Int32Array;
  inputs?: Matrix;
  /** If X encodes a `FeatureMatrix`: the input column from which each of its columns is computed. */
  inputColumns?: Int32Array;
}

/** Training data for a regressor. */
export type RegressionData = TrainingData<Float64Array>;

/** Training data for a classifier: `y` holds indices into `classes`, which has two or more. */
export interface ClassificationData extends TrainingData<Int32Array> {
  classes: readonly Label[];
}

/** Training data for either task. */
export type TaskData = RegressionData | ClassificationData;

/** The execution options of a fit. */
export interface FitContext
  extends Pick<FitOptions, "threads" | "signal" | "onProgress" | "onOutOfFold"> {
  /** The prefix of error messages, such as "Lasso.fit". */
  caller: string;
}

/** The dimensions of the training data. */
export interface Shape {
  /** Columns of the matrix that `train` received, which is the encoded one if X was typed. */
  features: number;
  /** Columns of `inputs`, if it was given. */
  inputs?: number;
  /** A classifier's labels, sorted. */
  classes?: Label[];
}

/** How the base class encodes a `FeatureMatrix` for an estimator. */
export interface FeatureCapabilities {
  /**
   * - "linear": values keep their units, and categories are one-hot encoded. The default.
   * - "distance": tails are compressed, and many-valued categories become target statistics.
   * - "tree": values are unchanged, and categories become target statistics and counts.
   */
  readonly encoding: "linear" | "distance" | "tree";
  /** Accepts NaN in X as a missing value, so no imputation is applied. */
  readonly missingValues: boolean;
  /** Accepts category codes in X, with NaN for a missing one, so they are not encoded. */
  readonly categories: boolean;
  /** Continues a linear trend, so the "distance" encoding does not compress its tails. */
  readonly extrapolates?: boolean;
  /** Passes X on to other estimators, so the encoded X keeps the typed rows as its `source`. */
  readonly forwardsFeatures?: boolean;
}

/** What an estimator supports. Other code dispatches on these flags, never on a type or class. */
export interface Capabilities extends FeatureCapabilities {
  /** Tunes itself by cross-validation, and accepts the folds as its `cv` option. */
  readonly innerCv: boolean;
  /** Its fit calls `onOutOfFold`. If it also has `innerCv`, the outputs are those of the folds in `cv`. */
  readonly outOfFold: boolean;
  /** Its fitted state, and so its saved form, can contain the values of training rows. */
  readonly storesTrainingRows?: boolean;
  /** Predicts a risk score from censored times, and has the option `signedTimes`. */
  readonly predictsRisk?: boolean;
  /** Predicts this quantile of the target, not its mean. */
  readonly quantileLevel?: number;
  /** Is an ensemble that accepts its base learners as the `machines` option. */
  readonly acceptsMachines?: boolean;
}

/** The size of a training set, for estimating the cost of a fit. */
export interface ProblemSize {
  rowCount: number;
  columnCount: number;
  /** Stored values per row: `columnCount` if X is dense, the mean non-zero count if sparse. */
  valuesPerRow: number;
  /** 0 for regression. */
  classCount: number;
}

/** Validated rows to predict. */
export interface Query {
  X: Matrix;
  inputs?: Matrix;
}

/** Class probabilities inside the library: a row per query and a column per class. */
export type Probabilities = DenseMatrix;
