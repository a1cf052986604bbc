import { checkOptionKeys } from "../checks/option-keys.js";
import {
  checkList,
  findNonFiniteIndex,
  throwNonFinite,
  toIndices,
  toVector,
  type VectorInput,
} from "../checks/vectors.js";
import { copyFourRows, gatherRows } from "./gather-rows.js";
import { checkRowLengths, checkShape, formatCellLocation, hasFormat } from "./shape.js";

/** The constructor argument of a {@link DenseMatrix}. */
export interface DenseMatrixInit {
  rows: number;
  columns: number;
  /** Column-major. A `Float64Array` is shared, not copied. The default is all zeros. */
  values?: VectorInput;
}

/** The stored entries of one column, as views of the matrix's arrays. */
export interface ColumnEntries {
  values: Float64Array;
  /** The row of each value. Absent for a dense column, where `values[i]` is in row i. */
  rowIndices?: Int32Array;
}

/** A column-major matrix of finite numbers. */
export class DenseMatrix {
  readonly format = "dense";
  readonly rows: number;
  readonly columns: number;
  /** Cell (i, j) is `values[j * rows + i]`. */
  readonly values: Float64Array;

  constructor(parts: DenseMatrixInit) {
    checkOptionKeys("DenseMatrix", parts, ["rows", "columns", "values"]);
    const { rows, columns, values } = parts;
    checkShape("DenseMatrix", rows, columns, rows * columns);
    this.rows = rows;
    this.columns = columns;
    if (values === undefined) this.values = new Float64Array(rows * columns);
    else {
      const where = "DenseMatrix: values";
      this.values =
        values instanceof Float64Array ? values : toVector(where, values, rows * columns);
      this.check(where);
    }
  }

  /** Also matches an instance from another copy of this package, as under Vite's dev server. */
  static [Symbol.hasInstance](value: unknown): value is DenseMatrix {
    return hasFormat(value, "dense");
  }

  /** Copies an array of rows. `where` labels errors. */
  static fromRows(rows: ArrayLike<VectorInput>, where = "DenseMatrix.fromRows: rows"): DenseMatrix {
    const columns = checkRowLengths(where, rows);
    const rowCount = rows.length;
    const matrix = new DenseMatrix({ rows: rowCount, columns });
    for (let i = 0; i < rowCount; i += 4) {
      if (copyFourRows(rows, i, matrix.values)) continue;
      for (let row = i; ; row++) {
        const j = Array.from(rows[row]).findIndex((value) => !Number.isFinite(value));
        if (j >= 0) throwNonFinite(formatCellLocation(where, row, j), rows[row][j]);
      }
    }
    return matrix;
  }

  /** Copies an array of columns. */
  static fromColumns(columns: readonly VectorInput[]): DenseMatrix {
    const where = "DenseMatrix.fromColumns: columns";
    checkList(where, columns);
    const matrix = new DenseMatrix({ rows: columns[0]?.length, columns: columns.length });
    for (const [j, column] of columns.entries()) {
      matrix.getColumn(j).set(toVector(`${where}[${j}]`, column, matrix.rows));
    }
    return matrix;
  }

  /** Throws unless every value is finite. `values` is mutable, so each entry point validates it. */
  check(where: string): void {
    const { rows, columns, values } = this;
    checkList(where, values, rows * columns);
    const index = findNonFiniteIndex(values);
    if (index < 0) return;
    const location = formatCellLocation(where, index % rows, Math.floor(index / rows));
    throwNonFinite(location, values[index]);
  }

  /** Returns one element. */
  get(row: number, column: number): number {
    return this.values[column * this.rows + row];
  }

  /** Returns a view of one column. */
  getColumn(column: number): Float64Array {
    return this.values.subarray(column * this.rows, (column + 1) * this.rows);
  }

  /** Returns the entries of one column, in the form shared with sparse matrices. */
  getColumnEntries(column: number): ColumnEntries {
    return { values: this.getColumn(column) };
  }

  /** Copies the rows at `indices`, in that order. */
  selectRows(indices: VectorInput): DenseMatrix {
    const rowIndices = toIndices("selectRows: indices", indices, this.rows);
    const selection = new DenseMatrix({ rows: rowIndices.length, columns: this.columns });
    gatherRows(this, rowIndices, selection.values);
    return selection;
  }

  /** Returns the matrix-vector product. `vector` has one value per column. */
  times(vector: VectorInput): Float64Array {
    const { rows, columns, values } = this;
    checkList("times: vector", vector, columns);
    const product = new Float64Array(rows);
    for (let j = 0; j < columns; j++) {
      const factor = vector[j];
      if (factor === 0) continue;
      for (let i = 0, index = j * rows; i < rows; i++) product[i] += factor * values[index++];
    }
    return product;
  }

  /** Returns this matrix, without copying. */
  toDense(): DenseMatrix {
    return this;
  }

  /** Copies the matrix to an array of rows. */
  toRows(): number[][] {
    const rows: number[][] = [];
    for (let i = 0; i < this.rows; i++) {
      const row: number[] = [];
      for (let j = 0; j < this.columns; j++) row.push(this.values[j * this.rows + i]);
      rows.push(row);
    }
    return rows;
  }
}
