import { formatValue, TunekitError, take } from "@tunekit/linalg";
import {
  encodeLabels,
  type FoldPlan,
  findWeightedRows,
  getFeatures,
  holdout,
  planFolds,
  selectData,
  timeSeries,
} from "@tunekit/model";
import { type CrossValidationData, type Dataset, findValidatedRows } from "@tunekit/tuning";
import {
  isOrdered,
  type ResolvedCalibrationSet,
  type ResolvedEnsembleOptions,
  type Split,
} from "./options.js";
import { limitValidatedRows } from "./sample-rows.js";

interface PlannedData<Data extends Dataset> {
  data: Data;
  plan: FoldPlan;
}

/** The rows that train the base learners, and the rows that train the combiner. */
export interface RowPartition<Data extends Dataset> {
  /** It has no folds if the calibration rows are separate. */
  training: CrossValidationData;
  /** Its X still holds the features. */
  calibration: PlannedData<Data>;
  /** The indices of the calibration rows in `training`, if they are predicted out of fold. */
  validatedRows?: Int32Array;
}

/** The default fold count of `timeSeries`. */
const MAX_ORDERED_FOLDS = 5;

/** Selects `rows` and restricts the folds to them. Folds with an empty side are removed. */
function restrictRows<Data extends Dataset>(
  { data, plan }: PlannedData<Data>,
  rows: Int32Array | undefined,
): PlannedData<Data> {
  if (!rows || rows.length === data.X.rows) return { data, plan };
  const newIndices = new Int32Array(data.X.rows).fill(-1);
  for (const [i, row] of rows.entries()) newIndices[row] = i;
  const reindex = (side: Int32Array): Int32Array => take(newIndices, side).filter((i) => i >= 0);
  const folds = plan.folds
    .map(({ train, val }) => ({ train: reindex(train), val: reindex(val) }))
    .filter(({ train, val }) => train.length > 0 && val.length > 0);
  const renumberGroups = (groups?: Int32Array): Int32Array | undefined =>
    groups && encodeLabels("groups", take(groups, rows)).codes;
  return {
    data: { ...selectData(data, rows), groups: renumberGroups(data.groups) },
    plan: { folds, groups: renumberGroups(plan.groups), ordered: plan.ordered },
  };
}

/** Selects the rows of positive weight. */
export function selectWeightedRows<Data extends Dataset>(data: Data): Data {
  const plan = { folds: [], ordered: false };
  return restrictRows({ data, plan }, findWeightedRows(data.weights)).data;
}

/** Plans the folds of the rows with positive weight. Duplicates are detected on the features. */
function planWeightedRows<Data extends Dataset>(
  caller: string,
  data: Data,
  options: Pick<ResolvedEnsembleOptions, "cv" | "seed">,
): PlannedData<Data> {
  const plan = planFolds(caller, { ...data, X: data.inputs ?? data.X }, options);
  return restrictRows({ data, plan }, findWeightedRows(data.weights));
}

/** Plans unstratified folds, since a rare class may have no calibration rows. */
function planCalibrationFolds(
  caller: string,
  { X, y, weights, groups }: Dataset,
  ordered: boolean,
  seed: number,
): FoldPlan {
  const k = Math.max(1, Math.min(MAX_ORDERED_FOLDS, X.rows - 1));
  const options = { cv: ordered ? timeSeries({ k }) : undefined, seed };
  const data = { X, y: Float64Array.from(y), weights, groups };
  return planFolds(`${caller}, among the calibration rows`, data, options);
}

function encodeCalibrationSet<Data extends Dataset>(
  caller: string,
  data: Data,
  set: ResolvedCalibrationSet,
): Data {
  if (getFeatures(data.X)) {
    const message = `${caller}: split cannot be a separate { X, y } when X has typed features. Append its rows to X, and pass split: { train, val }.`;
    throw new TunekitError("unsupported", message);
  }
  if (set.X.columns !== data.X.columns) {
    const message = `${caller}: split.X has ${set.X.columns} columns, but X has ${data.X.columns}.`;
    throw new TunekitError("invalid_input", message);
  }
  const rows = { X: set.X, weights: set.sampleWeight };
  if (!("classes" in data)) return { ...rows, y: Float64Array.from(set.y as number[]) } as Data;
  const y = Int32Array.from(set.y, (label) => data.classes.indexOf(label));
  const invalidRow = y.indexOf(-1);
  if (invalidRow < 0) return { ...rows, y, classes: data.classes } as Data;
  const message = `${caller}: split.y[${invalidRow}] is ${formatValue(set.y[invalidRow])}, which is not a class of y.`;
  throw new TunekitError("invalid_input", message);
}

/** Returns the training data, with its duplicates merged into its groups, and the calibration data. */
function applySplit<Data extends Dataset>(
  caller: string,
  data: Data,
  split: Split,
  { cv, seed }: ResolvedEnsembleOptions,
): [Data, Data] {
  if (typeof split === "object" && "X" in split) {
    return [selectWeightedRows(data), encodeCalibrationSet(caller, data, split)];
  }
  const splitter =
    typeof split === "number"
      ? holdout({ fraction: 1 - split, shuffle: !isOrdered(cv), seed })
      : "train" in split
        ? [split]
        : split;
  const plan = planFolds(`${caller}: split`, data, { cv: splitter, seed });
  if (plan.folds.length !== 1) {
    const message = `${caller}: split must give one fold, but gives ${plan.folds.length}. For several, use cv.`;
    throw new TunekitError("invalid_option", message);
  }
  const training = restrictRows({ data, plan }, plan.folds[0].train.toSorted());
  const calibration = restrictRows({ data, plan }, plan.folds[0].val.toSorted());
  return [{ ...training.data, groups: training.plan.groups }, calibration.data];
}

/** Partitions the rows of a fit. If no base learner needs training, every row is a calibration row. */
export function partitionRows<Data extends Dataset>(
  caller: string,
  data: Data,
  options: ResolvedEnsembleOptions,
  needsTraining: boolean,
): RowPartition<Data> {
  const { cv, seed, split } = options;
  if (split !== undefined) {
    const [trainingData, calibrationData] = applySplit(caller, data, split, options);
    const training = { data: trainingData, folds: [], ordered: isOrdered(cv) };
    if (cv) return { training, calibration: planWeightedRows(caller, calibrationData, options) };
    const weighted = selectWeightedRows(calibrationData);
    const plan = planCalibrationFolds(caller, weighted, false, seed);
    return { training, calibration: { data: weighted, plan } };
  }
  const planned = planWeightedRows(caller, data, options);
  if (!cv && !options.machines)
    planned.plan = limitValidatedRows(planned.plan, planned.data.X.rows, seed);
  const { folds, groups, ordered } = planned.plan;
  const training = { data: { ...planned.data, groups }, folds, ordered };
  if (!needsTraining) return { training, calibration: planned };

  const validatedRows = findValidatedRows(planned.data.X.rows, folds);
  const calibration = restrictRows(planned, validatedRows);
  if (calibration.plan.folds.length === 0) {
    calibration.plan = planCalibrationFolds(caller, calibration.data, ordered, seed);
  }
  return { training, calibration, validatedRows };
}
