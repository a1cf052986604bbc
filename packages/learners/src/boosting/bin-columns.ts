import type { Matrix } from "@tunekit/linalg";
import { getFeatures } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { ColumnReader, listSplitColumns, type SplitColumn } from "../trees/column-reader.js";
import { sortWithIndices } from "../trees/sort-with-indices.js";
import { interpolateThreshold } from "../trees/tree.js";

/** A column with each value replaced by its bin: the number of `thresholds` below it. */
export interface BinnedColumn extends SplitColumn {
  thresholds: Float64Array;
  /** The bin of every row or, for a sparse column, of `rows`. */
  bins: Uint16Array;
  /** For a sparse column: the ascending rows that are not in `defaultBin`. */
  rows?: Int32Array;
  defaultBin: number;
}

/** The most bins of a column, and the fewest rows of a leaf. */
export interface BinLimits {
  maxBins: number;
  minCount: number;
}

/** Bins are estimated from this many values each, or from this fraction of the column if that is more. */
const SAMPLE_SIZE = { perBin: 40, fraction: 1 / 32 };

/** The values binned between yields, which bounds how long the event loop is blocked. */
const VALUES_PER_YIELD = 10_000;

/** The fewest values in a bin of a sparse column, if leaves need as many: it keeps histograms short. */
const SPARSE_BIN_SIZE = 4;

/** Returns a sorted sample of the column's values: a low-discrepancy one, so no period aliases it. */
function sampleSortedValues({ values, count }: ColumnReader, maxCount: number): Float64Array {
  const sample = values.slice(0, Math.min(count, maxCount));
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  for (let i = 0; count > maxCount && i < maxCount; i++)
    sample[i] = values[Math.floor(((i * goldenRatio) % 1) * count)];
  sortWithIndices(sample, sample.length, new Int32Array(sample.length));
  return sample;
}

/**
 * Maps a quantile level to the fraction of the bins below it. Bins narrow toward both tails, where
 * values are far apart and effects are often large: half of the map is the t-digest's arcsine scale.
 */
function warpLevel(level: number): number {
  return (level + Math.acos(1 - 2 * level) / Math.PI) / 2;
}

/**
 * Returns thresholds between all distinct values, or between about `maxBins` quantiles if there are
 * more. The default value of a sparse column and missing values get bins of their own.
 */
function findThresholds(column: ColumnReader, { maxBins, minCount }: BinLimits): Float64Array {
  const { defaultValue, count } = column;
  const isSparse = !Number.isNaN(defaultValue);
  const sampleSize = Math.max(
    SAMPLE_SIZE.perBin * maxBins,
    Math.floor(SAMPLE_SIZE.fraction * count),
  );
  const sample = sampleSortedValues(column, sampleSize);
  const { length } = sample;
  let distinctCount = 1;
  for (let i = 1; i < length; i++) distinctCount += +(sample[i] !== sample[i - 1]);
  const binCount = maxBins - +isSparse;
  const minBinSize = isSparse ? Math.min(minCount, SPARSE_BIN_SIZE) : 1;
  const isQuantized = distinctCount > binCount && length > minBinSize * binCount;
  const thresholds: number[] = [];
  let [previousValue, previousBucket] = [Number.NaN, Number.NaN];
  function addValue(value: number, bucket: number): void {
    if (previousValue < value && bucket !== previousBucket)
      thresholds.push(interpolateThreshold(previousValue, value));
    previousValue = value;
    previousBucket = bucket;
  }
  for (let i = 0, end = 1; i < length; i = end++) {
    const value = sample[i];
    while (end < length && sample[end] === value) end++;
    if (value > defaultValue && !(previousValue >= defaultValue)) addValue(defaultValue, -1);
    const rank = (i + end) / 2;
    const bucket = isQuantized ? binCount * warpLevel(rank / length) : rank / minBinSize;
    addValue(value, Math.abs(value) === Number.MAX_VALUE ? -2 : Math.floor(bucket));
  }
  if (previousValue < defaultValue) addValue(defaultValue, -1);
  return Float64Array.from(thresholds.slice(0, MAX_BINS - 1));
}

/** A group of columns with this many bins still has 16-bit entry indices. */
export const MAX_BINS = 4096;

/** The cells of the lookup grid per threshold. Most values then lie in a cell that holds none. */
const CELLS_PER_THRESHOLD = 32;

/** Returns the number of `thresholds` below each of the first `count` values. */
function findBins(thresholds: Float64Array, values: Float64Array, count: number): Uint16Array {
  const { length } = thresholds;
  const lastCell = Math.min(count, CELLS_PER_THRESHOLD * length);
  // The outermost thresholds may separate missing values, which are far from all others.
  const origin = thresholds[Math.min(1, length - 1)];
  const scale = lastCell / (thresholds[Math.max(0, length - 2)] - origin);
  const density = scale > 0 && scale < Infinity ? scale : 0;
  const findCell = (value: number): number => {
    const position = (value - origin) * density;
    return position > 0 ? (position < lastCell ? position | 0 : lastCell) : 0;
  };
  const cellStarts = new Int32Array(lastCell + 2);
  for (let k = 0; k < length; k++) cellStarts[findCell(thresholds[k]) + 1]++;
  for (let cell = 0; cell <= lastCell; cell++) cellStarts[cell + 1] += cellStarts[cell];
  const bins = new Uint16Array(count);
  for (let i = 0; i < count; i++) {
    const value = values[i];
    const cell = findCell(value);
    let low = cellStarts[cell];
    for (let high = cellStarts[cell + 1]; low < high; ) {
      const middle = (low + high) >> 1;
      if (value > thresholds[middle]) low = middle + 1;
      else high = middle;
    }
    bins[i] = low;
  }
  return bins;
}

/** Bins the numeric columns of X, but for those that no split into leaves of `minCount` rows can use. */
export function* binColumns(X: Matrix, limits: BinLimits): Steps<BinnedColumn[]> {
  const reader = new ColumnReader(X);
  const columns: BinnedColumn[] = [];
  let valueCount = 0;
  for (const column of listSplitColumns(X)) {
    if (getFeatures(X)?.[column.feature].categoryCount !== undefined) continue;
    reader.loadColumn(column);
    const { values, count, defaultValue } = reader;
    if (count < limits.minCount) continue;
    const thresholds = findThresholds(reader, limits);
    const isSparse = !Number.isNaN(defaultValue);
    const rows = isSparse ? reader.rows.slice(0, count) : undefined;
    const defaultBin = isSparse ? thresholds.findLastIndex((t) => t < defaultValue) + 1 : -1;
    columns.push({
      ...column,
      thresholds,
      bins: findBins(thresholds, values, count),
      rows,
      defaultBin,
    });
    valueCount += count;
    if (valueCount < VALUES_PER_YIELD) continue;
    valueCount = 0;
    yield;
  }
  return columns;
}
