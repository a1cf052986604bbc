import { range, TunekitError, toIndices } from "@tunekit/linalg";
import {
  builtIn,
  type PartInput,
  partRule,
  type Rule,
  type Rules,
  readOptions,
  rule,
} from "@tunekit/options";
import { countCodes } from "../labels.js";
import { createFold, type Fold, type SplitHints, type Splitter } from "./fold.js";
import { partitionRows, type ShuffleOptions } from "./partition-rows.js";

/** A built-in splitter, whose folds are sorted typed arrays. */
export interface BuiltInSplitter extends Splitter {
  split(rows: number, hints?: SplitHints): Fold[];
}

/** The options of the k-fold splitters. */
export interface KFoldOptions extends ShuffleOptions {
  /** The number of folds; default 5. */
  k?: number;
}

/** The usual compromise between the bias of small training sets and the cost of many fits. */
export const DEFAULT_FOLD_COUNT = 5;

/** The limit on row indices over all folds (400 MB). Leave-one-out reaches it at 10,000 rows. */
const MAX_INDEX_COUNT = 1e8;

const createShuffleRules = (): Rules<Required<ShuffleOptions>> => ({
  shuffle: rule.optional(rule.boolean(), true),
  seed: rule.seed(),
});

/** The number of non-empty groups, or `rows` if there are no groups. */
export function countGroups(rows: number, groups?: Int32Array): number {
  return groups ? countCodes(groups).filter((size) => size > 0).length : rows;
}

function createSplitter(
  name: string,
  options: object,
  { parts, ...capabilities }: { parts: number } & Omit<Splitter, "split">,
  split: (rows: number, hints: SplitHints) => Fold[],
): BuiltInSplitter {
  function validateAndSplit(rows: number, given?: SplitHints): Fold[] {
    rule.integer({ min: 1, max: MAX_INDEX_COUNT })(rows, `${name}: rows`);
    const codes: Rule<Int32Array | undefined> = rule.optional((value, where) =>
      toIndices(where, value as Int32Array, rows, rows),
    );
    const hints = readOptions<SplitHints>(name, given, { labels: codes, groups: codes });
    const groupCount = countGroups(rows, hints.groups);
    if (groupCount < parts) {
      const message = `${name} needs at least ${parts} ${hints.groups ? "groups" : "rows"}, but got ${groupCount}.`;
      throw new TunekitError("invalid_input", message);
    }
    checkIndexCount(name, parts, rows);
    return split(rows, hints);
  }
  return builtIn(name, options, { ...capabilities, split: validateAndSplit });
}

function checkIndexCount(name: string, folds: number, rows: number): void {
  if (folds * rows <= MAX_INDEX_COUNT) return;
  const message = `${name}: ${folds} folds of ${rows} rows exceed the limit of ${MAX_INDEX_COUNT} row indices. Use fewer folds.`;
  throw new TunekitError("too_large", message);
}

function createKFold(
  name: string,
  given: KFoldOptions | undefined,
  requiredHint?: keyof SplitHints,
): BuiltInSplitter {
  const options = readOptions(name, given, {
    k: rule.optional(rule.integer({ min: 2 }), DEFAULT_FOLD_COUNT),
    ...createShuffleRules(),
  });
  const { k } = options;
  const layout = { parts: k, ...(requiredHint === "groups" && { requiresGroups: true }) };
  return createSplitter(name, options, layout, (rows, hints) => {
    if (requiredHint && !hints[requiredHint]) {
      const requirement =
        requiredHint === "labels"
          ? "class labels, so it applies only to classifiers"
          : "groups: pass them to fit";
      throw new TunekitError("invalid_input", `${name} needs ${requirement}.`);
    }
    const labels = requiredHint ? hints.labels : undefined;
    const fractions = new Array<number>(k).fill(1 / k);
    const parts = partitionRows(rows, fractions, options, { labels, groups: hints.groups });
    return fractions.map((_, part) => createFold(rows, (row) => parts[row] === part));
  });
}

/** k folds of nearly equal size. */
export function kFold(options?: KFoldOptions): BuiltInSplitter {
  return createKFold("k_fold", options);
}

/** k folds that each have nearly the same class proportions. */
export function stratifiedKFold(options?: KFoldOptions): BuiltInSplitter {
  return createKFold("stratified_k_fold", options, "labels");
}

/** k folds of whole groups, stratified if there are classes. It is an error to give no groups. */
export function groupKFold(options?: KFoldOptions): BuiltInSplitter {
  return createKFold("group_k_fold", options, "groups");
}

/** A fold for each row, or for each group if there are groups. */
export function leaveOneOut(given?: object): BuiltInSplitter {
  const name = "leave_one_out";
  const options = readOptions<object>(name, given, {});
  return createSplitter(name, options, { parts: 2 }, (rows, { groups = range(rows) }) => {
    checkIndexCount(name, countGroups(rows, groups), rows);
    return [...new Set(groups)].map((group) => createFold(rows, (row) => groups[row] === group));
  });
}

/**
 * For rows in time order. Each of the last k of k + 1 equal blocks is a validation set; its
 * training set is the preceding rows, except the last `gap` and those that share a group with the
 * block.
 */
export function timeSeries(options?: { k?: number; gap?: number }): BuiltInSplitter {
  const { k, gap } = readOptions("time_series", options, {
    k: rule.optional(rule.integer({ min: 1 }), DEFAULT_FOLD_COUNT),
    gap: rule.optional(rule.integer({ min: 0 }), 0),
  });
  const layout = { parts: k + 1, ordered: true };
  return createSplitter("time_series", { k, gap }, layout, (rows, { groups }) => {
    const size = Math.floor(rows / (k + 1));
    const all = range(rows);
    return Array.from({ length: k }, (_, block) => {
      const start = rows - (k - block) * size;
      const validated = new Set(groups?.subarray(start, start + size));
      const earlier = all.subarray(0, Math.max(0, start - gap));
      const train = earlier.filter((row) => !groups || !validated.has(groups[row]));
      if (train.length > 0) return { train, val: all.slice(start, start + size) };
      const message = `time_series: fold ${block} has no earlier rows to train on, outside its gap and its groups.`;
      throw new TunekitError("invalid_input", message);
    });
  });
}

const createFractionRule = (fallback: number): Rule<number> =>
  rule.optional(rule.number({ above: 0, below: 1 }), fallback);

/** One fold that validates `fraction` of the rows (default 0.25), stratified if there are classes. */
export function holdout(given?: ShuffleOptions & { fraction?: number }): BuiltInSplitter {
  const options = readOptions("holdout", given, {
    fraction: createFractionRule(0.25),
    ...createShuffleRules(),
  });
  const fractions = [1 - options.fraction, options.fraction];
  return createSplitter("holdout", options, { parts: 2 }, (rows, hints) => {
    const labels = options.shuffle ? hints.labels : undefined;
    const parts = partitionRows(rows, fractions, options, { labels, groups: hints.groups });
    return [createFold(rows, (row) => parts[row] === 1)];
  });
}

/**
 * One fold like {@link holdout} (`fraction` defaults to 0.5), in which the fraction `overlap` of
 * all rows (default 0.2), taken equally from both sides, is in both the training and the validation
 * set.
 */
export function overlapSplit(
  given?: ShuffleOptions & { fraction?: number; overlap?: number },
): BuiltInSplitter {
  const options = readOptions("overlap", given, {
    fraction: createFractionRule(0.5),
    overlap: rule.optional(rule.number({ min: 0 }), 0.2),
    ...createShuffleRules(),
  });
  const { fraction, overlap } = options;
  rule.number({ below: 2 * Math.min(fraction, 1 - fraction) })(overlap, "overlap: overlap");
  const sides = [1 - fraction - overlap / 2, fraction - overlap / 2];
  const fractions = overlap > 0 ? sides.toSpliced(1, 0, overlap) : sides;
  const layout = { parts: fractions.length, overlaps: true };
  return createSplitter("overlap", options, layout, (rows, { groups }) => {
    const parts = partitionRows(rows, fractions, options, { groups });
    const all = range(rows);
    const train = all.filter((row) => parts[row] < fractions.length - 1);
    return [{ train, val: all.filter((row) => parts[row] > 0) }];
  });
}

const SPLITTERS = {
  k_fold: kFold,
  stratified_k_fold: stratifiedKFold,
  group_k_fold: groupKFold,
  leave_one_out: leaveOneOut,
  time_series: timeSeries,
  holdout,
  overlap: overlapSplit,
  overlap_split: overlapSplit,
};

/** A splitter, or a built-in's name. */
export type SplitterInput = PartInput<Splitter, keyof typeof SPLITTERS>;

/** The rule for an option that takes a splitter. */
export function createSplitterRule(): Rule<Splitter> {
  return partRule<Splitter>("splitter", SPLITTERS, ["split"]);
}
