import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import { computeTargetStatistic, getFeatures, type StatisticTargets } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { type BinLimits, type BinnedColumn, binColumns } from "./bin-columns.js";
import { type CategoryEncoding, readLevels } from "./category-columns.js";

/** The most frequent levels get an indicator, if they have enough rows to estimate an effect. */
const INDICATORS = { maxCount: 16, minRowCount: 10 };

/**
 * A level is encoded by the statistic of all its training rows once they number this multiple of the
 * prior weight, within the range. The statistic is then mostly signal, and cross-fitting would add
 * noise that trees overfit.
 */
const UNCROSSED_ROWS = { perPriorWeight: 3, min: 10, max: 200 };

/** A categorical column, and the parts of its encoding that do not depend on the target. */
interface Category extends CategoryEncoding {
  levels: Float64Array;
  /** The index of its first derived column. */
  firstFeature: number;
  /** False for two levels, which an indicator already separates. */
  hasStatistics: boolean;
}

function countLevelRows(
  levels: Float64Array,
  levelCount: number,
  weights?: Float64Array,
): Float32Array {
  const counts = new Float32Array(levelCount);
  for (let i = 0; i < levels.length; i++) counts[levels[i]] += +(weights?.[i] !== 0);
  return counts;
}

/** Lists the categorical columns of X, which will each have `statisticCount` target statistics. */
export function listCategories(X: Matrix, statisticCount: number): Category[] {
  let firstFeature = X.columns;
  return (getFeatures(X) ?? []).flatMap(({ categoryCount: missingLevel }, column) => {
    if (missingLevel === undefined) return [];
    const levels = readLevels({ column, missingLevel }, X);
    const counts = countLevelRows(levels, missingLevel + 1);
    const present = Int32Array.from(counts.keys())
      .filter((level) => counts[level] > 0)
      .sort((a, b) => counts[b] - counts[a]);
    const hasStatistics = present.length > 2;
    const indicators = hasStatistics
      ? present.slice(0, INDICATORS.maxCount).filter((k) => counts[k] >= INDICATORS.minRowCount)
      : present.slice(1);
    // Exact counts would identify levels, and let trees memorize them.
    const tables = hasStatistics ? [counts.map((n) => Math.round(Math.log2(Math.max(1, n))))] : [];
    const category = {
      column,
      missingLevel,
      indicators,
      tables,
      levels,
      firstFeature,
      hasStatistics,
    };
    firstFeature += indicators.length + (hasStatistics ? 1 + statisticCount : 0);
    return category;
  });
}

function* binDerivedColumn(
  values: Float64Array,
  feature: number,
  limits: BinLimits,
): Steps<BinnedColumn[]> {
  const X = new DenseMatrix({ rows: values.length, columns: 1, values });
  return (yield* binColumns(X, limits)).map((column) => ({ ...column, feature }));
}

/** Bins the indicators and counts of `categories`. */
export function* binCategoryColumns(
  categories: Category[],
  limits: BinLimits,
): Steps<BinnedColumn[]> {
  const columns: BinnedColumn[] = [];
  for (const { levels, indicators, tables, firstFeature } of categories) {
    const derived = [
      ...Array.from(indicators, (level) => (value: number) => +(value === level)),
      ...tables.map((table) => (level: number) => table[level]),
    ];
    for (const [k, derive] of derived.entries())
      columns.push(...(yield* binDerivedColumn(levels.map(derive), firstFeature + k, limits)));
  }
  return columns;
}

/**
 * Computes and bins the target statistics of the rows with positive weight in `shared`. The other
 * rows are encoded as new rows are. Returns the complete encodings too.
 */
export function* fitCategoryStatistics(
  categories: Category[],
  shared: StatisticTargets,
  limits: BinLimits,
): Steps<{ columns: BinnedColumn[]; encodings: CategoryEncoding[] }> {
  const { targets, weights } = shared;
  const columns: BinnedColumn[] = [];
  const encodings: CategoryEncoding[] = [];
  for (const { levels, firstFeature, hasStatistics, ...encoding } of categories) {
    const levelCount = encoding.missingLevel + 1;
    const counts = countLevelRows(levels, levelCount, weights);
    const tables = [...encoding.tables];
    for (const target of hasStatistics ? targets : []) {
      const { values, crossFitted, priorWeight } = computeTargetStatistic(
        levels,
        levelCount,
        target,
        shared,
      );
      const { perPriorWeight, min, max } = UNCROSSED_ROWS;
      const minCount = Math.min(max, Math.max(min, perPriorWeight * priorWeight));
      const encoded = levels.map((level, row) => {
        const isCrossFitted = weights[row] > 0 && counts[level] < minCount;
        return Math.fround(isCrossFitted ? crossFitted[row] : values[level]);
      });
      const feature = firstFeature + encoding.indicators.length + tables.length;
      columns.push(...(yield* binDerivedColumn(encoded, feature, limits)));
      tables.push(new Float32Array(values));
      yield;
    }
    encodings.push({ ...encoding, tables });
  }
  return { columns, encodings };
}
