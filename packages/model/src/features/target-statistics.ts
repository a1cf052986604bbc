// Encodes a category by the mean target of its rows, shrunk by empirical Bayes (Micci-Barreca, 2001).
import { moments, Random, range } from "@tunekit/linalg";
import type { TaskData } from "../estimator/contract.js";
import { countCodes } from "../labels.js";
import { estimateVarianceRatio, sumByCategory } from "./variance-ratio.js";

/** With this many folds, a training row's statistic has nearly the distribution of a new row's. */
const FOLD_COUNT = 10;
/** Each class adds a column, so only the most frequent ones get a statistic. */
const MAX_ENCODED_CLASSES = 8;

/** The targets and folds that the statistics of all categorical columns share. */
export interface StatisticTargets {
  /** The standardized regression target, or the standardized indicator of each encoded class. */
  targets: Float64Array[];
  /** The row weights, with mean 1. */
  weights: Float64Array;
  /** The fold of each row. Rows of one group share a fold. */
  folds: Int32Array;
}

/** The deviation of a category's expected target from the overall mean. */
export interface TargetStatistic {
  /** For each category, from all rows. It is 0 for a category that has none. */
  values: Float64Array;
  /** For each row, from the other folds, so that no row's feature depends on its own target. */
  crossFitted: Float64Array;
  /** The row weight at which a category's own mean counts as much as the overall mean. */
  priorWeight: number;
}

function listTargets(data: Omit<TaskData, "X">): Float64Array[] {
  if (data.y instanceof Float64Array) return [data.y];
  const { y } = data;
  const counts = countCodes(y);
  return Array.from(counts.keys())
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, counts.length === 2 ? 1 : MAX_ENCODED_CLASSES)
    .map((code) => Float64Array.from(y, (label) => Number(label === code)));
}

/** Prepares the argument of {@link computeTargetStatistic} from training data. */
export function createStatisticTargets(data: Omit<TaskData, "X">): StatisticTargets {
  const rowCount = data.y.length;
  const given = data.weights ?? new Float64Array(rowCount).fill(1);
  const meanWeight = moments(given.filter((weight) => weight > 0)).mean;
  const weights = given.map((weight) => weight / meanWeight);
  const targets = listTargets(data).map((y) => {
    const { mean, deviation } = moments(y, weights);
    return y.map((value, row) => (weights[row] > 0 ? (value - mean) / (deviation || 1) : 0));
  });
  const groups = data.groups ?? range(rowCount);
  const ranks = new Random().sample(groups.reduce((max, group) => Math.max(max, group)) + 1);
  return { targets, weights, folds: groups.map((group) => ranks[group] % FOLD_COUNT) };
}

/** Computes the statistic of `target`, one of `targets`, for `codes` in [0, categoryCount) or NaN. */
export function computeTargetStatistic(
  codes: Float64Array,
  categoryCount: number,
  target: Float64Array,
  { weights, folds }: StatisticTargets,
): TargetStatistic {
  const summary = sumByCategory(codes, categoryCount, target, weights);
  const priorWeight = estimateVarianceRatio(summary);
  const { sums, totals } = summary;
  const foldSums = new Float64Array(FOLD_COUNT * categoryCount);
  const foldTotals = new Float64Array(FOLD_COUNT * categoryCount);
  for (let row = 0; row < codes.length; row++) {
    if (Number.isNaN(codes[row])) continue;
    foldSums[FOLD_COUNT * codes[row] + folds[row]] += weights[row] * target[row];
    foldTotals[FOLD_COUNT * codes[row] + folds[row]] += weights[row];
  }
  const crossFitted = codes.map((code, row) => {
    const index = FOLD_COUNT * code + folds[row];
    const total = totals[code] - foldTotals[index];
    return total > 0 ? (sums[code] - foldSums[index]) / (total + priorWeight) : 0;
  });
  return {
    values: sums.map((sum, code) => sum / (totals[code] + priorWeight) || 0),
    crossFitted,
    priorWeight,
  };
}
