// The ways to hold out rows: at random, by time, or by group.
import { formatValue, range, TunekitError } from "@tunekit/linalg";
import {
  encodeLabels,
  type Fold,
  holdout,
  keepClassesInTraining,
  planFolds,
  type TaskData,
} from "@tunekit/model";
import type { EncodedDataset, Split, SplitName } from "../dataset.js";
import { sampleRows } from "../sample-rows.js";

/** A model can validate a class during tuning only if it has at least two training rows of it. */
const MIN_TRAINING_ROWS_PER_CLASS = 2;

/** A fit to fewer rows would save little time, and would not resemble the model. */
const MIN_SUBSAMPLE_ROW_COUNT = 1000;

/** Later rows are one fold of five, like the others. */
const LATER_FRACTION = 0.2;

/** Errors of later rows are serially correlated, so this many consecutive blocks count as independent. */
const TIME_BLOCK_COUNT = 20;

/** Describes the rows that a split holds out, such as `later rows (by "date")`. */
export function describeSplit({ split, column }: SplitName): string {
  if (split === "random") return "random rows";
  const rows = split === "time" ? "later rows" : "new groups";
  return column === undefined ? rows : `${rows} (by ${formatValue(column)})`;
}

/** The rows of `data` in the form that estimators train on. */
export function toTaskData({ X, y, weights }: EncodedDataset, groups?: Int32Array): TaskData {
  if (!Array.isArray(y)) return { X, y, weights, groups };
  const { codes, classes } = encodeLabels("y", y);
  return { X, y: codes, classes, weights, groups };
}

/** Validates about the last `fraction` of the rows, in time order. Equal times are on one side. */
function splitByTime(data: EncodedDataset, split: Split, fraction: number): Fold {
  const { times = new Float64Array(), groups } = split;
  const rows = range(times.length).filter((row) => data.weights?.[row] !== 0);
  const order = rows.filter((row) => !Number.isNaN(times[row])).sort((a, b) => times[a] - times[b]);
  const cutoff = times[order[order.length - Math.max(1, Math.round(fraction * order.length))]];
  const isLater = (row: number): boolean => times[row] >= cutoff && times[row] > times[order[0]];
  const val = order.filter(isLater);
  const laterGroups = new Set(groups && val.map((row) => groups[row]));
  const train = rows.filter((row) => !isLater(row) && !laterGroups.has(groups?.[row] ?? -1));
  if (val.length > 0 && train.length > 0) return { train, val };
  const reason = val.length > 0 ? "every group has later rows" : "there is only one time";
  const message = `${data.table.name}: cannot hold out ${describeSplit(split)}, since ${reason}.`;
  throw new TunekitError("invalid_input", message);
}

/** Creates the cross-validation folds of a split: one for time, and otherwise up to five. */
export function createFolds(data: EncodedDataset, split: Split, seed?: number): Fold[] {
  if (split.times) return [splitByTime(data, split, LATER_FRACTION)];
  return planFolds(data.table.name, toTaskData(data, split.groups), { seed }).folds;
}

/** Keeps about `rowCount` of a fold's training rows, and at least one row of each class. */
export function subsampleFold({ y }: EncodedDataset, { train, val }: Fold, rowCount: number): Fold {
  const fraction = Math.max(MIN_SUBSAMPLE_ROW_COUNT, rowCount) / train.length;
  if (fraction >= 1) return { train, val };
  const strata = Map.groupBy(train, (row) => Array.isArray(y) && y[row]).values();
  const kept = strata.flatMap((rows) =>
    sampleRows(Int32Array.from(rows), Math.ceil(fraction * rows.length)),
  );
  return { train: Int32Array.from(kept).sort(), val };
}

/** Holds out `fraction` of the rows: the last, or else stratified, keeping groups and duplicates whole. */
export function createHoldOut(data: EncodedDataset, fraction: number, seed?: number): Fold {
  const { split, table, X } = data;
  if (split.times) return splitByTime(data, split, fraction);
  // Duplicates are found in the encoded rows, which exclude identifier columns.
  const taskData = toTaskData(data, split.groups);
  const { folds, groups } = planFolds(table.name, taskData, { cv: holdout({ fraction, seed }) });
  const fold =
    "classes" in taskData
      ? keepClassesInTraining(folds[0], taskData.y, groups, MIN_TRAINING_ROWS_PER_CLASS)
      : folds[0];
  if (fold.val.length > 0) return fold;
  const message = `${table.name}: ${X.rows} rows are too few to hold any out.`;
  throw new TunekitError("invalid_input", message);
}

/** Assigns the validation `rows` of a split to clusters within which errors may be correlated. */
export function findClusters({ times, groups }: Split, rows: Int32Array): Int32Array | undefined {
  if (times) return rows.map((_, i) => (i * TIME_BLOCK_COUNT) / rows.length);
  return groups && rows.map((row) => groups[row]);
}
