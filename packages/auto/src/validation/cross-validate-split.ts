// Predicts the rows that a split holds out, from a fit's own out-of-fold outputs or by refitting.
import { type Encoding, fitTextModels } from "@tunekit/data";
import { type Matrix, moments, range, take } from "@tunekit/linalg";
import {
  clipNegativeValues,
  encodeLabels,
  FeatureMatrix,
  type Fold,
  getProblemSize,
  type OutOfFoldOutputs,
} from "@tunekit/model";
import { checkpoint } from "@tunekit/parallel";
import type { EncodedDataset, Split, SplitName, TableOptions } from "../dataset.js";
import {
  decideClasses,
  type Model,
  type RowOutputs,
  selectTargets,
  type Targets,
} from "../predictions.js";
import { sampleRows } from "../sample-rows.js";
import { TableModel } from "../table-model.js";
import { computeBaseline, evaluatePredictions } from "./scores.js";
import { createFolds, findClusters, subsampleFold, toTaskData } from "./splits.js";
import type { SplitEvaluation } from "./warnings.js";

/** A copy of a model, with its hyperparameters and encoding, and rows that it was not fitted to. */
export interface HeldOutFit {
  model: TableModel;
  /** Row indices of the table. */
  rows: Int32Array;
  X: Matrix;
  y: Targets;
  weights?: Float64Array;
}

/** The evaluation of one split. */
export interface SplitResult extends SplitEvaluation {
  split: SplitName["split"];
  /** The evaluated rows, as indices into the dataset. */
  rows: Int32Array;
  /** The first fold's fit, if the model was refitted. */
  heldOutFit?: HeldOutFit;
  /** That fit with rows that the tuning split holds out, if it was not trained on them either. */
  rankingFit?: HeldOutFit;
}

/** With this many rows, RMSE has a standard error of about 2%, so no more folds are fitted. */
const SUFFICIENT_ROW_COUNT = 2000;

/** Bounds the time to predict and score a split. */
const MAX_VALIDATION_ROWS = 20_000;

/** The estimated cost up to which a secondary split gets more than one fold, and all of their rows. */
const SECONDARY_BUDGET_MS = 150;

/** An unfitted copy of an estimator that tunes as little as it can. */
function freezeEstimator(estimator: Model): Model {
  return estimator.freezeHyperparameters?.() ?? estimator.clone();
}

/** Encodes both sides of a fold. Text scores depend on the target, so their models are refitted. */
async function encodeFold(
  { table, rows, X, y, weights, groups, split, encoding }: EncodedDataset,
  { train, val }: Fold,
  { seed, signal }: TableOptions,
): Promise<{ encoding: Encoding; trainX: Matrix; valX: Matrix }> {
  if (!encoding.hasFreeText)
    return { encoding, trainX: X.selectRows(train), valX: X.selectRows(val) };
  const refit = await fitTextModels(encoding, {
    table,
    rows: take(rows, train),
    y: selectTargets(y, train),
    weights: weights && take(weights, train),
    groups: groups && encodeLabels("groups", take(groups, train)).codes,
    isOrdered: split.times !== undefined,
    seed,
    signal,
  });
  const valX = refit.encoding.encodeFeatures(table, take(rows, val)).X;
  // The frozen hyperparameters need the encoded columns of all rows, which a selection inherits.
  const { features } = X.selectRows(train) as FeatureMatrix;
  const trainX = new FeatureMatrix({ rows: train.length, features, values: refit.X.values });
  return { encoding: refit.encoding, trainX, valX };
}

/** Fits a copy of `model` to the training rows of `fold`. */
export async function fitFold(
  model: TableModel,
  data: EncodedDataset,
  fold: Fold,
  options: TableOptions,
): Promise<HeldOutFit> {
  const { y, weights, groups, rows } = data;
  const { threads, signal } = options;
  await checkpoint(signal);
  const { train } = fold;
  const val = sampleRows(fold.val, MAX_VALIDATION_ROWS);
  const { encoding, trainX, valX } = await encodeFold(data, { train, val }, options);
  const estimator = freezeEstimator(model.estimator);
  await estimator.fit(trainX, selectTargets(y, train) as Float64Array, {
    sampleWeight: weights && take(weights, train),
    groups: groups && take(groups, train),
    threads,
    signal,
  });
  const { isNonNegative, decision } = model.metadata;
  return {
    model: new TableModel(estimator, encoding, { isNonNegative, decision }),
    rows: take(rows, val),
    X: valX,
    y: selectTargets(y, val),
    weights: weights && take(weights, val),
  };
}

/**
 * Fits part of a fold's training rows. The omitted rows include a fold of the tuning split, on which
 * the same fit can then rank the columns.
 */
async function fitSubsampledFold(
  model: TableModel,
  data: EncodedDataset,
  { train, val }: Fold,
  options: TableOptions & { trainingFraction: number },
): Promise<{ fit: HeldOutFit; rankingFit?: HeldOutFit }> {
  const { table, y, weights, split } = data;
  const reserved = new Set(split.times ? [] : createFolds(data, split, options.seed)[0].val);
  const fold = { train: train.filter((row) => !reserved.has(row)), val };
  const fit = await fitFold(
    model,
    data,
    subsampleFold(data, fold, options.trainingFraction * train.length),
    options,
  );
  const spare = sampleRows(
    train.filter((row) => reserved.has(row)),
    MAX_VALIDATION_ROWS,
  );
  const hasEveryClass =
    String(Object(fit.model.estimator).classes) === String(Object(model.estimator).classes);
  // Two splits with one seed can hold out nearly the same rows, which leaves too few to spare.
  if (2 * spare.length <= Math.min(reserved.size, MAX_VALIDATION_ROWS) || !hasEveryClass)
    return { fit };
  const rows = take(data.rows, spare);
  const { X } = fit.model.encode(table, rows);
  const targets = { y: selectTargets(y, spare), weights: weights && take(weights, spare) };
  return { fit, rankingFit: { model: fit.model, rows, X, ...targets } };
}

function evaluateRows(
  model: TableModel,
  { y, weights }: EncodedDataset,
  split: Split,
  { rows, predicted, train }: { rows: Int32Array; predicted: RowOutputs; train?: Int32Array },
): SplitResult {
  const isTrained = new Set(train);
  // Zero weights keep every class in the baseline, whichever of them the training rows have.
  const baselineWeights = train
    ? new Float64Array(y.length).map((_, i) => (isTrained.has(i) ? (weights?.[i] ?? 1) : 0))
    : weights;
  const evaluation = evaluatePredictions(selectTargets(y, rows), predicted, {
    baseline: computeBaseline(y, baselineWeights),
    weights: weights && take(weights, rows),
    positiveClass: model.positiveClass,
    capabilities: model.estimator.capabilities,
  });
  const clusters = findClusters(split, rows);
  return { ...evaluation, split: split.split, column: split.column, rows, clusters };
}

/** Evaluates the outputs that `model` reported while it was tuned on the split of `data`. */
export function evaluateOutOfFold(
  model: TableModel,
  data: EncodedDataset,
  { rows, outputs }: OutOfFoldOutputs,
): SplitResult {
  const validated = range(rows.length).filter((i) => !Number.isNaN(outputs[i]));
  const indices = sampleRows(validated, MAX_VALIDATION_ROWS);
  const { estimator, metadata } = model;
  const predicted =
    estimator.task === "regression"
      ? { values: clipNegativeValues(take(outputs, indices), Boolean(metadata.isNonNegative)) }
      : decideClasses(
          Array.from(indices, (i) =>
            Array.from(
              { length: outputs.length / rows.length },
              (_, c) => outputs[c * rows.length + i],
            ),
          ),
          estimator.classes,
          metadata.decision,
        );
  return evaluateRows(model, data, data.split, { rows: take(rows, indices), predicted });
}

/** Evaluates frozen copies of `model` on the folds of `split`: as many as precision needs, or cost allows. */
export async function crossValidateSplit(
  model: TableModel,
  data: EncodedDataset,
  split: Split,
  options: TableOptions & { isSecondary: boolean; trainingFraction: number },
): Promise<SplitResult> {
  const { estimator, metadata } = model;
  const cost = freezeEstimator(estimator).estimateFitCost?.(getProblemSize(toTaskData(data))) ?? 0;
  const affordableCount = data.encoding.hasFreeText ? 1 : Math.max(1, SECONDARY_BUDGET_MS / cost);
  const maxFoldCount = options.isSecondary ? affordableCount : Infinity;
  const folds = createFolds(data, split, options.seed).slice(0, maxFoldCount);
  const classes = estimator.task === "classification" ? estimator.classes : undefined;
  const rows: number[] = [];
  const values: number[] = [];
  const probabilities: number[][] = [];
  let heldOutFit: HeldOutFit | undefined;
  let rankingFit: HeldOutFit | undefined;
  for (const fold of folds) {
    if (rows.length >= SUFFICIENT_ROW_COUNT) break;
    const isSubsampled = cost > SECONDARY_BUDGET_MS && options.trainingFraction < 1;
    const { fit, ...spare } = isSubsampled
      ? await fitSubsampledFold(model, data, fold, options)
      : { fit: await fitFold(model, data, fold, options), rankingFit: undefined };
    heldOutFit ??= fit;
    rankingFit ??= spare.rankingFit;
    rows.push(...sampleRows(fold.val, MAX_VALIDATION_ROWS));
    const outputs = fit.model.predictEncoded(fit.X, { probabilities: Boolean(classes) }, []);
    // Earlier rows may lack a class, whose probability is then 0.
    const columns = classes?.map((label) => outputs.classes?.indexOf(label) as number);
    // Risk scores have no origin, so each fold's are centered before the folds are pooled.
    const origin = estimator.capabilities.predictsRisk
      ? moments(outputs.values as Float64Array).mean
      : 0;
    if (!columns) values.push(...(outputs.values as Float64Array).map((value) => value - origin));
    else
      for (const row of outputs.probabilities ?? [])
        probabilities.push(columns.map((c) => row[c] ?? 0));
  }
  const predicted = classes
    ? decideClasses(probabilities, classes, metadata.decision)
    : { values: Float64Array.from(values) };
  const train = split.times && folds[0].train;
  const result = evaluateRows(model, data, split, {
    rows: Int32Array.from(rows),
    predicted,
    train,
  });
  return { ...result, heldOutFit, rankingFit };
}
