import { type MatrixInput, range, take, toVector, toWeights } from "@tunekit/linalg";
import {
  type Cv,
  type CvInput,
  createCvRule,
  createLossRule,
  encodeLabels,
  type FitOptions,
  findArgmaxClass,
  type Label,
  type Loss,
  type LossInput,
  logLoss,
  meanLoss,
  mse,
  planFolds,
  toFeatures,
} from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";
import { crossValPredict } from "./cross-val-predict.js";
import { type Dataset, getClasses } from "./dataset.js";
import { isModel, isTrainable, type Trainable } from "./learner.js";

/** The options of {@link crossValidate}. */
export interface CrossValidateOptions extends Omit<FitOptions, "inputs" | "onOutOfFold"> {
  /** A fold count, a splitter or a list of folds. Default 5. */
  cv?: CvInput;
  /** Default "mse". For classes it compares 1 with the true class's probability; default "log_loss". */
  loss?: LossInput;
  /** Shuffles the folds. Default 0. */
  seed?: number;
}

/** The result of {@link crossValidate}. */
export interface CrossValidationResult {
  /** The weighted mean loss over the validation rows of all folds. */
  loss: number;
  foldLosses: number[];
  /** The indices of the rows that some fold validates, ascending. */
  rows: Int32Array;
  /** The out-of-fold value or class of each of `rows`. */
  predictions: Float64Array | Label[];
  /** For a classifier: the sorted labels, and their probabilities for each of `rows`. */
  classes?: Label[];
  probabilities?: number[][];
}

const CALLER = "crossValidate";

function readDataset(
  model: Trainable,
  input: MatrixInput,
  y: ArrayLike<Label>,
  { sampleWeight, groups }: FitOptions,
): Dataset {
  const X = toFeatures(`${CALLER}: X`, input, isModel(model) && model.capabilities.missingValues);
  const data = {
    X,
    weights: sampleWeight && toWeights(`${CALLER}: sampleWeight`, sampleWeight, X.rows),
    groups: groups && encodeLabels(`${CALLER}: groups`, groups, X.rows).codes,
  };
  const isClassifier = isModel(model) ? model.task === "classification" : model.predictProba;
  if (!isClassifier && !["string", "boolean"].includes(typeof y?.[0])) {
    return { ...data, y: toVector(`${CALLER}: y`, y as ArrayLike<number>, X.rows) };
  }
  const { classes, codes } = encodeLabels(`${CALLER}: y`, y, X.rows);
  return { ...data, y: codes, classes };
}

/** Estimates the loss of `model` on new rows, by fitting a clone of it on each fold. */
export async function crossValidate(
  model: Trainable,
  X: MatrixInput,
  y: ArrayLike<Label>,
  options?: CrossValidateOptions,
): Promise<CrossValidationResult> {
  if (!isTrainable(model)) {
    rule.throwInvalidOption(`${CALLER}: model`, "an object with clone, fit and predict", model);
  }
  type Resolved = Omit<FitOptions, "inputs" | "onOutOfFold"> & {
    cv?: Cv;
    loss?: Loss;
    seed: number;
  };
  const resolved = readOptions<Resolved>(CALLER, options, {
    cv: createCvRule(),
    loss: rule.optional(createLossRule()),
    seed: rule.seed(),
    sampleWeight: rule.unchecked(),
    groups: rule.unchecked(),
    threads: createThreadsRule(),
    signal: rule.optional(rule.signal()),
    onProgress: rule.optional(rule.callback()),
  });
  const data = readDataset(model, X, y, resolved);
  const classes = getClasses(data);
  const { loss = classes ? logLoss() : mse() } = resolved;
  const { folds, groups, ordered } = planFolds(CALLER, data, resolved);
  const [{ outputs, foldOutputs }] = await crossValPredict(
    { data: { ...data, groups }, folds, ordered },
    [{ label: `${CALLER}: model`, learner: model, strategy: "folds_only" }],
    resolved,
  );

  const foldWeights = folds.map(({ val }) =>
    val.reduce((sum, row) => sum + (data.weights?.[row] ?? 1), 0),
  );
  const foldLosses = folds.map(({ val }, f) => {
    const actual = Float64Array.from(val, (row) => (classes ? 1 : data.y[row]));
    const predicted = classes
      ? Float64Array.from(val, (row, i) => foldOutputs[f][data.y[row] * val.length + i])
      : foldOutputs[f];
    return meanLoss(loss, actual, predicted, data.weights && take(data.weights, val));
  });
  const weightedSum = foldLosses.reduce((sum, value, f) => sum + value * foldWeights[f], 0);
  const rows = range(data.X.rows).filter((row) => !Number.isNaN(outputs[row]));
  const result = { loss: weightedSum / foldWeights.reduce((a, b) => a + b), foldLosses, rows };
  if (!classes) return { ...result, predictions: take(outputs, rows) };
  const probabilities = Array.from(rows, (row) =>
    classes.map((_, c) => outputs[c * data.X.rows + row]),
  );
  const predictions = probabilities.map((row) => classes[findArgmaxClass(row, 0, 1, row.length)]);
  return { ...result, predictions, classes: [...classes], probabilities };
}
