import type { Matrix } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { ColumnReader, listSplitColumns, MAX_SPARSE_DENSITY } from "./column-reader.js";
import { sortWithIndices } from "./sort-with-indices.js";

/**
 * A feature matrix with each value replaced by its bin index, which is invariant to monotone
 * transformations. Constant columns are omitted, and the others are indexed from 0. A sparse column
 * stores only the rows outside its default (most frequent) bin, whatever the format of X. Each
 * `…Starts` array has one offset per column, followed by the total.
 */
export interface BinnedDataset {
  rowCount: number;
  /** The number of columns that `listSplitColumns` lists, the omitted ones included. */
  columnCount: number;
  /** Each column's index in X. */
  features: Int32Array;
  missingDirections: Uint8Array;
  /** The value of each bin, from `binStarts[column]` on. */
  binValues: Float64Array;
  binStarts: Int32Array;
  /** The default bin of each sparse column; −1 for a dense column. */
  defaultBins: Int32Array;
  /** The bin of each stored value, from `valueStarts[column]` on. */
  binIndices: Int32Array;
  valueStarts: Int32Array;
  /** The ascending rows of each sparse column's stored values, from `sparseStarts[column]` on. */
  sparseRows: Int32Array;
  sparseStarts: Int32Array;
}

/** The values binned between yields, which bounds how long the event loop is blocked. */
const VALUES_PER_YIELD = 10_000;

/**
 * Bins `column` and stores it as column `c`. Its values are sorted, and `order` holds their
 * original indices. The default value gets a bin of its own.
 */
function appendColumn(
  dataset: BinnedDataset,
  c: number,
  column: ColumnReader,
  order: Int32Array,
): void {
  const { rowCount, binValues, binIndices } = dataset;
  const { values, count, defaultValue } = column;
  const defaultCount = rowCount - count;
  const binStart = dataset.binStarts[c];
  const valueStart = dataset.valueStarts[c];
  let bin = -1;
  let defaultBin = -1;
  for (let i = 0; i <= count; ) {
    const value = i < count ? values[i] : Infinity;
    if (defaultBin < 0 && defaultValue < value) {
      defaultBin = ++bin;
      binValues[binStart + bin] = defaultValue;
    }
    if (i === count) break;
    binValues[binStart + ++bin] = value;
    for (; i < count && values[i] === value; i++) binIndices[valueStart + order[i]] = bin;
  }
  dataset.defaultBins[c] = defaultBin;
  dataset.binStarts[c + 1] = binStart + bin + 1;
  dataset.valueStarts[c + 1] = valueStart + count;
  let offset = dataset.sparseStarts[c];
  for (let i = 0; defaultCount > 0 && i < count; i++) dataset.sparseRows[offset++] = column.rows[i];
  dataset.sparseStarts[c + 1] = offset;
}

/** Bins X, with one bin per distinct value. */
export function* buildBinnedDataset(X: Matrix): Steps<BinnedDataset> {
  const { rows } = X;
  const splitColumns = listSplitColumns(X);
  const columns = splitColumns.length;
  const storedCount = Math.min(rows * columns, X.values.length * (columns > X.columns ? 2 : 1));
  const maxValueCount = Math.min(rows * columns, Math.ceil(storedCount / MAX_SPARSE_DENSITY));
  const dataset: BinnedDataset = {
    rowCount: rows,
    columnCount: columns,
    features: new Int32Array(columns),
    missingDirections: new Uint8Array(columns),
    binValues: new Float64Array(storedCount + columns),
    binStarts: new Int32Array(columns + 1),
    defaultBins: new Int32Array(columns),
    binIndices: new Int32Array(maxValueCount),
    valueStarts: new Int32Array(columns + 1),
    sparseRows: new Int32Array(Math.ceil(maxValueCount * MAX_SPARSE_DENSITY)),
    sparseStarts: new Int32Array(columns + 1),
  };
  const column = new ColumnReader(X);
  const order = new Int32Array(rows);
  let featureCount = 0;
  for (let j = 0, work = 0; j < columns; j++) {
    column.loadColumn(splitColumns[j]);
    if (column.count === 0) continue;
    sortWithIndices(column.values, column.count, order);
    appendColumn(dataset, featureCount, column, order);
    dataset.missingDirections[featureCount] = splitColumns[j].missingDirection;
    dataset.features[featureCount++] = splitColumns[j].feature;
    work += column.count;
    if (work < VALUES_PER_YIELD) continue;
    work = 0;
    yield;
  }
  // Posting to a worker copies whole buffers, so unused capacity is trimmed.
  return {
    ...dataset,
    features: dataset.features.slice(0, featureCount),
    binValues: dataset.binValues.slice(0, dataset.binStarts[featureCount]),
    binIndices: dataset.binIndices.slice(0, dataset.valueStarts[featureCount]),
    sparseRows: dataset.sparseRows.slice(0, dataset.sparseStarts[featureCount]),
  };
}
