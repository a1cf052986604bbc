import type { Matrix, SparseMatrix } from "@tunekit/linalg";
import { MISSING_DIRECTION } from "./tree.js";

/** A column is stored sparsely if at most this fraction of its values differ from its default. */
export const MAX_SPARSE_DENSITY = 1 / 3;

/** A column of X, and the child to which a split on it sends missing values. */
export interface SplitColumn {
  feature: number;
  missingDirection: number;
}

function getStoredValues(X: Matrix, j: number): Float64Array {
  if (X.format === "dense") return X.getColumn(j);
  return X.values.subarray(X.columnStarts[j], X.columnStarts[j + 1]);
}

/**
 * Lists the columns of X. One with missing values is listed twice, with them below and then above
 * all other values, so the split search learns their direction (Twala et al., 2008).
 */
export function listSplitColumns(X: Matrix): SplitColumn[] {
  const { larger, left, right } = MISSING_DIRECTION;
  return Array.from({ length: X.columns }, (_, feature) => {
    const directions = getStoredValues(X, feature).includes(Number.NaN) ? [left, right] : [larger];
    return directions.map((missingDirection) => ({ feature, missingDirection }));
  }).flat();
}

function replaceMissingValues(values: Float64Array, missingDirection: number): Float64Array {
  if (missingDirection === MISSING_DIRECTION.larger) return values;
  const extreme = (missingDirection === MISSING_DIRECTION.left ? -1 : 1) * Number.MAX_VALUE;
  return values.map((value) => (Number.isNaN(value) ? extreme : value));
}

/** Reads one column of X: all values, or those that differ from `defaultValue`, with `rows`. */
export class ColumnReader {
  readonly values: Float64Array;
  readonly rows: Int32Array;
  count = 0;
  /** NaN for a dense column. */
  defaultValue = Number.NaN;
  readonly #X: Matrix;

  constructor(X: Matrix) {
    this.#X = X;
    this.values = new Float64Array(X.rows);
    this.rows = new Int32Array(X.rows);
  }

  loadColumn({ feature: j, missingDirection }: SplitColumn): void {
    const X = this.#X;
    const { values } = this;
    const maxCount = MAX_SPARSE_DENSITY * X.rows;
    const stored = replaceMissingValues(getStoredValues(X, j), missingDirection);
    if (X.format === "sparse" && stored.length <= maxCount) {
      const start = X.columnStarts[j];
      this.#collectNonDefault(stored, 0);
      for (let i = 0; i < this.count; i++) this.rows[i] = X.rowIndices[start + this.rows[i]];
      return;
    }
    const denseValues = X.format === "dense" ? stored : this.#densify(X, j, stored);
    // Try zero first: it is the usual default, and a wrong guess fails after a partial scan.
    if (
      this.#collectNonDefault(denseValues, 0) ||
      this.#collectNonDefault(denseValues, findMajorityValue(denseValues))
    )
      return;
    values.set(denseValues);
    this.count = X.rows;
    this.defaultValue = Number.NaN;
  }

  #densify(
    { columnStarts, rowIndices }: SparseMatrix,
    j: number,
    stored: Float64Array,
  ): Float64Array {
    const denseValues = new Float64Array(this.values.length);
    for (let k = 0; k < stored.length; k++)
      denseValues[rowIndices[columnStarts[j] + k]] = stored[k];
    return denseValues;
  }

  /** Collects the entries of `source` other than `value`. False if they are too dense. */
  #collectNonDefault(source: Float64Array, value: number): boolean {
    const { values, rows } = this;
    const maxCount = Math.floor(MAX_SPARSE_DENSITY * values.length);
    let count = 0;
    for (let k = 0; k < source.length && count <= maxCount; k++) {
      values[count] = source[k];
      rows[count] = k;
      count += +(source[k] !== value);
    }
    this.count = count;
    this.defaultValue = value;
    return count <= maxCount;
  }
}

/** Returns the value of more than half the entries, if there is one (Boyer–Moore majority vote). */
function findMajorityValue(values: Float64Array): number {
  let candidate = 0;
  for (let i = 0, voteCount = 0; i < values.length; i++) {
    if (voteCount === 0) candidate = values[i];
    voteCount += 2 * +(values[i] === candidate) - 1;
  }
  return candidate;
}
