import { checkList, isList, MAX_DIMENSION, TunekitError, take, toIndices } from "@tunekit/linalg";
import { type Rule, rule } from "@tunekit/options";
import type { ClassificationData, TaskData } from "../estimator/contract.js";
import { findWeightedRows, selectData } from "../estimator/training-data.js";
import { countCodes, encodeLabels } from "../labels.js";
import { groupDuplicateRows, mergeGroups } from "./duplicate-rows.js";
import { type Fold, type FoldInput, type Splitter, toFold } from "./fold.js";
import {
  countGroups,
  createSplitterRule,
  DEFAULT_FOLD_COUNT,
  kFold,
  type SplitterInput,
  stratifiedKFold,
} from "./splitters.js";

/** A `cv` option as users give it: a fold count, a splitter or a list of folds. */
export type CvInput = number | SplitterInput | readonly FoldInput[];

/** A validated `cv` option. */
export type Cv = number | Splitter | Fold[];

/** The folds of one fit. */
export interface FoldPlan {
  folds: Fold[];
  /** Each row's group: the caller's groups, merged with duplicate rows. Codes may have gaps. */
  groups?: Int32Array;
  /** No fold trains on a row that is later than one it validates. */
  ordered: boolean;
}

/** The options of an estimator that decide its folds. */
interface FoldOptions {
  cv?: Cv;
  seed?: number;
}

/** The rule for a `cv` option, which may be left out. */
export function createCvRule(): Rule<Cv | undefined> {
  const readIndices = (where: string, rows: FoldInput["train"]): Int32Array =>
    toIndices(where, rows, MAX_DIMENSION);
  const folds = rule.list<Fold>((value, where) => {
    const { train, val } = Object(value) as FoldInput;
    return { train: readIndices(`${where}.train`, train), val: readIndices(`${where}.val`, val) };
  });
  return rule.optional<Cv>((value, where) => {
    if (typeof value === "number") return rule.integer({ min: 2 })(value, where);
    return isList(value) ? folds(value, where) : createSplitterRule()(value, where);
  });
}

/** The number of distinct groups (or rows, without groups) in each class. */
function countGroupsPerClass({ y, classes }: ClassificationData, groups?: Int32Array): Int32Array {
  if (!groups) return countCodes(y);
  const seen = new Set(Float64Array.from(y, (code, row) => groups[row] * classes.length + code));
  return countCodes(Int32Array.from(seen, (pair) => pair % classes.length));
}

/** The number of groups in the data or, for classification, in the class that has the most. */
function countMaxFolds(data: TaskData, groups?: Int32Array): number {
  return "classes" in data
    ? Math.max(...countGroupsPerClass(data, groups))
    : countGroups(data.X.rows, groups);
}

/**
 * Moves the validation rows of each class with fewer than `minRowCount` training rows into the
 * training set, with their groups. A class of one group is thus never validated.
 */
export function keepClassesInTraining(
  fold: Fold,
  labels: Int32Array,
  groups?: Int32Array,
  minRowCount = 1,
): Fold {
  const trainingCounts = countCodes(take(labels, fold.train));
  const getGroup = (row: number): number => groups?.[row] ?? row;
  const movedGroups = new Set(
    fold.val.filter((row) => !(trainingCounts[labels[row]] >= minRowCount)).map(getGroup),
  );
  if (movedGroups.size === 0) return fold;
  const isMoved = (row: number): boolean => movedGroups.has(getGroup(row));
  return {
    train: Int32Array.from(new Set([...fold.train, ...fold.val.filter(isMoved)])).sort(),
    val: fold.val.filter((row) => !isMoved(row)),
  };
}

function isOrdered({ train, val }: Fold): boolean {
  const first = val.reduce((a, b) => Math.min(a, b));
  return train.every((row) => row < first);
}

function splitAllRows(caller: string, data: TaskData, { cv, seed = 0 }: FoldOptions): FoldPlan {
  const { rows } = data.X;
  const createPlan = (folds: FoldInput[], groups?: Int32Array, splitter?: Splitter): FoldPlan => {
    checkList(`${caller}: the splitter's list of folds`, folds);
    const list = folds.map((fold, i) =>
      toFold(`${caller}: cv[${i}]`, fold, rows, splitter?.overlaps),
    );
    return { folds: list, groups, ordered: splitter?.ordered ?? list.every(isOrdered) };
  };
  if (Array.isArray(cv)) return createPlan(cv, data.groups);

  const maxFoldCount = countMaxFolds(data, data.groups);
  if (maxFoldCount < 2) {
    const subject = "classes" in data ? "every class" : "the data";
    const message = `${caller}: ${subject} has only 1 ${data.groups ? "group" : "row"}; cross-validation needs at least 2.`;
    throw new TunekitError("invalid_input", message);
  }
  const k = typeof cv === "number" ? cv : Math.min(DEFAULT_FOLD_COUNT, maxFoldCount);

  // Duplicate rows share a fold, unless too few groups would remain to form the folds.
  const duplicateGroups = groupDuplicateRows(data.X, data.y);
  const mergedGroups =
    duplicateGroups && data.groups ? mergeGroups(data.groups, duplicateGroups) : duplicateGroups;
  const groups =
    mergedGroups && countMaxFolds(data, mergedGroups) >= Math.min(k, maxFoldCount)
      ? mergedGroups
      : data.groups;

  const labels = "classes" in data ? data.y : undefined;
  if (typeof cv === "object") {
    // In time order, training on an earlier duplicate is not leakage.
    const splitterGroups = cv.ordered || (cv.requiresGroups && !data.groups) ? data.groups : groups;
    return createPlan(cv.split(rows, { labels, groups: splitterGroups }), splitterGroups, cv);
  }
  const groupCount = countGroups(rows, data.groups);
  if (k > groupCount) {
    const message = `${caller}: cv asks for ${k} folds, but there are only ${groupCount} ${data.groups ? "groups" : "rows"}.`;
    throw new TunekitError("invalid_input", message);
  }
  const foldGroups = countGroups(rows, groups) >= k ? groups : data.groups;
  const splitter = (labels ? stratifiedKFold : kFold)({ k, seed });
  const folds = splitter.split(rows, { labels, groups: foldGroups });
  return { folds, groups: foldGroups, ordered: false };
}

function planAllRows(caller: string, data: TaskData, options: FoldOptions): FoldPlan {
  const plan = splitAllRows(caller, data, options);
  if (!("classes" in data) || plan.ordered || Array.isArray(options.cv)) return plan;
  const folds = plan.folds
    .map((fold) => keepClassesInTraining(fold, data.y, plan.groups))
    .filter(({ val }) => val.length > 0);
  if (folds.length > 0) return { ...plan, folds };
  const message = `${caller}: no rows can be validated without leaving a class out of training.`;
  throw new TunekitError("invalid_input", message);
}

/**
 * Creates the folds of a fit. By default there are 5, or fewer if there are fewer rows, groups or
 * rows of the largest class. They are shuffled by `seed` and stratified by class, and do not split
 * a group or a set of duplicate rows. An explicit list of folds is used as given. Rows of weight 0
 * are in no fold.
 */
export function planFolds(caller: string, data: TaskData, options: FoldOptions): FoldPlan {
  const weightedRows = findWeightedRows(data.weights);
  if (!weightedRows) return planAllRows(caller, data, options);

  if (Array.isArray(options.cv)) {
    const plan = planAllRows(caller, data, options);
    const hasWeight = (row: number): boolean => data.weights?.[row] !== 0;
    const folds = plan.folds
      .map(({ train, val }) => ({ train: train.filter(hasWeight), val: val.filter(hasWeight) }))
      .filter(({ train, val }) => train.length > 0 && val.length > 0);
    if (folds.length > 0) return { ...plan, folds };
    const message = `${caller}: no fold of cv has rows with weight on both sides.`;
    throw new TunekitError("invalid_input", message);
  }

  const weightedData = selectData(data, weightedRows);
  weightedData.groups &&= encodeLabels(caller, weightedData.groups).codes;
  const { folds, groups, ordered } = planAllRows(caller, weightedData, options);
  // Each row of weight 0 gets a group of its own, numbered after the other groups.
  let nextGroup = weightedRows.length;
  const allGroups = groups && Int32Array.from(data.weights ?? [], (w) => (w > 0 ? 0 : nextGroup++));
  for (const [i, group] of groups?.entries() ?? [])
    (allGroups as Int32Array)[weightedRows[i]] = group;
  return {
    folds: folds.map(({ train, val }) => ({
      train: take(weightedRows, train),
      val: take(weightedRows, val),
    })),
    groups: allGroups,
    ordered,
  };
}
