import { TunekitError } from "../checks/errors.js";
import { checkOptionKeys } from "../checks/option-keys.js";
import {
  checkList,
  throwNonFinite,
  toIndices,
  toVector,
  type VectorInput,
} from "../checks/vectors.js";
import { type ColumnEntries, DenseMatrix } from "./dense.js";
import { checkRowLengths, checkShape, formatCellLocation, hasFormat } from "./shape.js";

/** The constructor argument of a {@link SparseMatrix}. Arrays of its own types are not copied. */
export interface SparseMatrixInit {
  rows: number;
  columns: number;
  /** Each column's offset in `rowIndices` and `values`, then their length (SciPy's `indptr`). */
  columnStarts: VectorInput;
  /** The row of each stored value, increasing within a column. */
  rowIndices: VectorInput;
  values: VectorInput;
}

type IndexKey = "columnStarts" | "rowIndices";

/** A matrix in compressed sparse column (CSC) form. */
export class SparseMatrix {
  readonly format = "sparse";
  readonly rows: number;
  readonly columns: number;
  readonly columnStarts: Int32Array;
  readonly rowIndices: Int32Array;
  readonly values: Float64Array;

  constructor(parts: SparseMatrixInit) {
    const validKeys = ["rows", "columns", "columnStarts", "rowIndices", "values"];
    checkOptionKeys("SparseMatrix", parts, validKeys);
    const { rows, columns, values } = parts;
    const storedCount = values?.length ?? 0;
    checkShape("SparseMatrix", rows, columns, storedCount);
    const readIndices = (key: IndexKey, count: number, length: number): Int32Array =>
      parts[key] instanceof Int32Array
        ? parts[key]
        : toIndices(`SparseMatrix: ${key}`, parts[key], count, length);
    this.rows = rows;
    this.columns = columns;
    this.values =
      values instanceof Float64Array
        ? values
        : toVector("SparseMatrix: values", values, storedCount);
    this.columnStarts = readIndices("columnStarts", storedCount + 1, columns + 1);
    this.rowIndices = readIndices("rowIndices", rows, storedCount);
    this.check("SparseMatrix");
  }

  /** Also matches an instance from another copy of this package, as under Vite's dev server. */
  static [Symbol.hasInstance](value: unknown): value is SparseMatrix {
    return hasFormat(value, "sparse");
  }

  /** Copies the non-zeros of an array of dense rows. */
  static fromRows(rows: ArrayLike<VectorInput>): SparseMatrix {
    const where = "SparseMatrix.fromRows: rows";
    const columns = checkRowLengths(where, rows);
    return SparseMatrix.fromEntries(rows.length, columns, (addEntry) => {
      for (let i = 0; i < rows.length; i++) {
        for (let j = 0; j < columns; j++) {
          const value = rows[i][j];
          if (!Number.isFinite(value)) throwNonFinite(formatCellLocation(where, i, j), value);
          if (value !== 0) addEntry(i, j, value);
        }
      }
    });
  }

  /**
   * Builds a matrix from `visit`, which must add each column's entries in increasing row order. It
   * is called twice, to count and then to fill, so no intermediate storage is needed.
   */
  static fromEntries(
    rows: number,
    columns: number,
    visit: (addEntry: (row: number, column: number, value: number) => void) => void,
  ): SparseMatrix {
    const where = "SparseMatrix.fromEntries";
    checkShape(where, rows, columns, 0);
    const columnStarts = new Int32Array(columns + 1);
    visit((row, column) => {
      if (!(column >>> 0 === column && column < columns && row >>> 0 === row && row < rows)) {
        const message = `${where}: (${row}, ${column}) is not a cell of ${rows} × ${columns}.`;
        throw new TunekitError("invalid_input", message);
      }
      columnStarts[column + 1]++;
    });
    for (let j = 0; j < columns; j++) columnStarts[j + 1] += columnStarts[j];
    checkShape(where, rows, columns, columnStarts[columns]);

    const nextOffsets = columnStarts.slice();
    const rowIndices = new Int32Array(columnStarts[columns]);
    const values = new Float64Array(rowIndices.length);
    visit((row, column, value) => {
      const index = nextOffsets[column]++;
      rowIndices[index] = row;
      values[index] = value;
    });
    return new SparseMatrix({ rows, columns, columnStarts, rowIndices, values });
  }

  /** Throws unless the CSC structure is valid. It is mutable, so each entry point validates it. */
  check(where: string): void {
    const { rows, columns, columnStarts, rowIndices, values } = this;
    const throwInvalid = (problem: string): never => {
      throw new TunekitError("invalid_input", `${where}: ${problem}.`);
    };
    checkList(`${where}: columnStarts`, columnStarts, columns + 1);
    checkList(`${where}: rowIndices`, rowIndices, values.length);
    if (columnStarts[0] !== 0 || columnStarts[columns] !== values.length) {
      const span = `${columnStarts[0]} to ${columnStarts[columns]}`;
      throwInvalid(`columnStarts runs from ${span}; expected 0 to ${values.length}`);
    }
    for (let j = 0; j < columns; j++) {
      const end = columnStarts[j + 1];
      if (end < columnStarts[j] || end > values.length) {
        throwInvalid(
          `columnStarts[${j + 1}] is ${end}; expected ${columnStarts[j]} to ${values.length}`,
        );
      }
      for (let k = columnStarts[j], previous = -1; k < end; k++) {
        const row = rowIndices[k];
        if (row <= previous || row >= rows) {
          throwInvalid(
            `rowIndices[${k}] is ${row}; column ${j} needs increasing rows, 0 to ${rows - 1}`,
          );
        }
        if (!Number.isFinite(values[k]))
          throwNonFinite(formatCellLocation(where, row, j), values[k]);
        previous = row;
      }
    }
  }

  /** Returns one element, by binary search within its column. */
  get(row: number, column: number): number {
    let low = this.columnStarts[column];
    let high = this.columnStarts[column + 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.rowIndices[middle] === row) return this.values[middle];
      if (this.rowIndices[middle] < row) low = middle + 1;
      else high = middle;
    }
    return 0;
  }

  /** Returns the stored entries of one column. */
  getColumnEntries(column: number): ColumnEntries {
    const start = this.columnStarts[column];
    const end = this.columnStarts[column + 1];
    return {
      values: this.values.subarray(start, end),
      rowIndices: this.rowIndices.subarray(start, end),
    };
  }

  /** Calls `visit` on every stored entry, column by column. */
  forEachEntry(visit: (row: number, column: number, value: number) => void): void {
    const { columns, columnStarts, rowIndices, values } = this;
    for (let j = 0; j < columns; j++) {
      for (let k = columnStarts[j]; k < columnStarts[j + 1]; k++)
        visit(rowIndices[k], j, values[k]);
    }
  }

  /** Returns the transpose, which is also this matrix in CSR form. */
  transpose(): SparseMatrix {
    return SparseMatrix.fromEntries(this.columns, this.rows, (addEntry) =>
      this.forEachEntry((row, column, value) => addEntry(column, row, value)),
    );
  }

  /** Copies the rows at `indices`, in that order. */
  selectRows(indices: VectorInput): SparseMatrix {
    const sourceRows = toIndices("selectRows: indices", indices, this.rows);
    const { columnStarts: starts, rowIndices: columns, values } = this.transpose();
    return SparseMatrix.fromEntries(sourceRows.length, this.columns, (addEntry) => {
      for (let i = 0; i < sourceRows.length; i++) {
        for (let k = starts[sourceRows[i]]; k < starts[sourceRows[i] + 1]; k++)
          addEntry(i, columns[k], values[k]);
      }
    });
  }

  /** Returns the matrix-vector product. `vector` has one value per column. */
  times(vector: VectorInput): Float64Array {
    const { columns, columnStarts, rowIndices, values } = this;
    checkList("times: vector", vector, columns);
    const product = new Float64Array(this.rows);
    for (let j = 0; j < columns; j++) {
      const factor = vector[j];
      if (factor === 0) continue;
      for (let k = columnStarts[j]; k < columnStarts[j + 1]; k++) {
        product[rowIndices[k]] += factor * values[k];
      }
    }
    return product;
  }

  /** Returns a dense copy. */
  toDense(): DenseMatrix {
    const dense = new DenseMatrix({ rows: this.rows, columns: this.columns });
    this.forEachEntry((row, column, value) => {
      dense.values[column * this.rows + row] = value;
    });
    return dense;
  }

  /** Copies the matrix to an array of dense rows. */
  toRows(): number[][] {
    return this.toDense().toRows();
  }
}
