import type { BinnedDataset } from "./binned-dataset.js";

/** Above this density, a sparse column's index costs at most 64 bytes per value. */
const MIN_INDEXED_DENSITY = 1 / 256;
/** A shorter column is faster to scan than to index. */
const MIN_INDEXED_LENGTH = 8;

/**
 * Builds a rank index from row to stored value, for long sparse columns. Per 32 rows, `index` holds
 * a bitmap of the stored rows, then the offset of their first value in `binIndices`. `starts` is −1
 * for a column with no index.
 */
export function buildSparseIndex(dataset: BinnedDataset): Record<"index" | "starts", Int32Array> {
  const { rowCount, features, sparseRows, sparseStarts, valueStarts } = dataset;
  const length = 2 * Math.ceil(rowCount / 32);
  const minLength = Math.max(MIN_INDEXED_LENGTH, MIN_INDEXED_DENSITY * rowCount);
  let total = 0;
  const starts = features.map((_, c) => {
    if (sparseStarts[c + 1] - sparseStarts[c] <= minLength) return -1;
    total += length;
    return total - length;
  });
  const index = new Int32Array(total);
  for (let c = 0; c < starts.length; c++) {
    for (let k = sparseStarts[c + 1] - 1; starts[c] >= 0 && k >= sparseStarts[c]; k--) {
      const offset = starts[c] + 2 * (sparseRows[k] >> 5);
      index[offset] |= 1 << sparseRows[k];
      index[offset + 1] = valueStarts[c] + k - sparseStarts[c];
    }
  }
  return { index, starts };
}

/**
 * Gathers a node's values in all sparse columns, in one pass over a row-major (CSR) copy. This is
 * faster than searching column by column when most columns are scanned.
 */
export class SparseTranspose {
  /** The CSR copy: each row's offset, and each value's column and bin. */
  readonly #rowStarts: Int32Array;
  readonly #columns: Int32Array;
  readonly #binIndices: Int32Array;
  /** The gathered values, column-major: each column's range, and each value's row and bin. */
  readonly #columnStarts: Int32Array;
  readonly #columnEnds: Int32Array;
  readonly #gatheredRows: Int32Array;
  readonly #gatheredBins: Int32Array;

  /** `gatheredRows` must fit all sparse values. Column c starts at `sparseStarts[c]`. */
  constructor(dataset: BinnedDataset, gatheredRows: Int32Array) {
    const { rowCount, features, sparseRows, sparseStarts, binIndices, valueStarts } = dataset;
    const starts = new Int32Array(rowCount + 2);
    for (let k = 0; k < sparseRows.length; k++) starts[sparseRows[k] + 2]++;
    for (let row = 2; row < starts.length; row++) starts[row] += starts[row - 1];
    this.#rowStarts = starts;
    this.#columns = new Int32Array(sparseRows.length);
    this.#binIndices = new Int32Array(sparseRows.length);
    for (let c = 0; c < features.length; c++) {
      for (let k = sparseStarts[c], from = valueStarts[c]; k < sparseStarts[c + 1]; k++, from++) {
        const offset = starts[sparseRows[k] + 1]++;
        this.#columns[offset] = c;
        this.#binIndices[offset] = binIndices[from];
      }
    }
    this.#columnStarts = sparseStarts.subarray(0, features.length);
    this.#columnEnds = new Int32Array(features.length);
    this.#gatheredRows = gatheredRows;
    this.#gatheredBins = new Int32Array(sparseRows.length);
  }

  /** Gathers the values of the rows `order[start..end)`. */
  gatherRows(order: Int32Array, start: number, end: number): void {
    const starts = this.#rowStarts;
    const columns = this.#columns;
    const binIndices = this.#binIndices;
    const ends = this.#columnEnds;
    const gatheredRows = this.#gatheredRows;
    const gatheredBins = this.#gatheredBins;
    ends.set(this.#columnStarts);
    for (let i = start; i < end; i++) {
      const row = order[i];
      for (let k = starts[row], last = starts[row + 1]; k < last; k++) {
        const offset = ends[columns[k]]++;
        gatheredRows[offset] = row;
        gatheredBins[offset] = binIndices[k];
      }
    }
  }

  /** Writes the bin of each gathered row of `column` to `binByRow`, and returns their count. */
  scatterBins(column: number, binByRow: Int32Array): number {
    const first = this.#columnStarts[column];
    const end = this.#columnEnds[column];
    for (let offset = first; offset < end; offset++)
      binByRow[this.#gatheredRows[offset]] = this.#gatheredBins[offset];
    return end - first;
  }
}
