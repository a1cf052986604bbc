import { DenseMatrix, type Matrix, type SparseMatrix } from "@tunekit/linalg";

/** A `Scaling` of `@tunekit/model`, which a reader applies as it copies. */
export interface ColumnScaling {
  center: Float64Array;
  scale: Float64Array;
}

/** Coordinate j of the i-th row, clamped to ±`limit`, goes to `out[offsets[i] + j·stride]`. */
export interface CopyTarget {
  out: Float32Array | Float64Array;
  offsets: Int32Array;
  stride: number;
  limit: number;
}

/** Coordinates are clamped to this magnitude, so that squared distances stay finite. */
export const MAX_COORDINATE = 1e140;

/** Clamps x to ±`limit`. NaN becomes 0. */
function clampMagnitude(x: number, limit: number): number {
  return Math.abs(x) < limit ? x : limit * Math.sign(x) || 0;
}

/** A dense copy of the given columns of X. */
export function gatherColumns(X: Matrix, columns: ArrayLike<number>): DenseMatrix {
  const result = new DenseMatrix({ rows: X.rows, columns: columns.length });
  for (let c = 0; c < columns.length; c++) {
    const { values, rowIndices } = X.getColumnEntries(columns[c]);
    const out = result.getColumn(c);
    if (rowIndices) for (let k = 0; k < values.length; k++) out[rowIndices[k]] = values[k];
    else out.set(values);
  }
  return result;
}

/** Reads the rows of a matrix as scaled points, one at a time, without a scaled or dense copy. */
export class PointReader {
  /** The coordinates of the last row read. */
  readonly point: Float64Array;
  /** The first `supportSize` entries are the columns in which `point` may be nonzero. */
  readonly support: Int32Array;
  supportSize = 0;
  readonly rowCount: number;
  readonly #X: Matrix;
  readonly #scaling?: ColumnScaling;
  /** For a sparse X: its transpose, and the columns whose zeros become nonzero by centering. */
  readonly #transpose?: SparseMatrix;
  readonly #centeredColumns: number[] = [];

  constructor(X: Matrix, scaling?: ColumnScaling) {
    this.point = new Float64Array(X.columns);
    this.support = new Int32Array(X.columns);
    this.rowCount = X.rows;
    this.#X = X;
    this.#scaling = scaling;
    if (X.format === "dense") return;
    this.#transpose = X.transpose();
    for (let j = 0; scaling && j < X.columns; j++) {
      if (scaling.center[j] !== 0) this.#centeredColumns.push(j);
    }
  }

  /** Loads `row` into `point`, and returns it. */
  readRow(row: number): Float64Array {
    if (this.#transpose) this.#readSparseRow(this.#transpose, row);
    else this.#readDenseRow(row);
    return this.point;
  }

  /** Copies the points of `rows` to a strided layout. */
  copyRows(rows: Int32Array, { out, offsets, stride, limit }: CopyTarget): void {
    const { columns, values } = this.#X;
    if (this.#transpose) {
      for (const [i, row] of rows.entries()) {
        const point = this.readRow(row);
        for (let j = 0; j < columns; j++) {
          out[offsets[i] + j * stride] = clampMagnitude(point[j], limit);
        }
      }
      return;
    }
    const scaling = this.#scaling;
    for (let j = 0, from = 0, to = 0; j < columns; j++, from += this.rowCount, to += stride) {
      const center = scaling ? scaling.center[j] : 0;
      const scale = scaling ? scaling.scale[j] : 1;
      for (let i = 0; i < rows.length; i++) {
        out[to + offsets[i]] = clampMagnitude((values[from + rows[i]] - center) / scale, limit);
      }
    }
  }

  #scaleValue(column: number, value: number): number {
    const scaling = this.#scaling;
    const scaled = scaling ? (value - scaling.center[column]) / scaling.scale[column] : value;
    return clampMagnitude(scaled, MAX_COORDINATE);
  }

  #readDenseRow(row: number): void {
    const { point, support } = this;
    const { rows, values } = this.#X;
    let size = 0;
    for (let j = 0; j < point.length; j++) {
      point[j] = this.#scaleValue(j, values[j * rows + row]);
      support[size] = j;
      size += +(point[j] !== 0);
    }
    this.supportSize = size;
  }

  #readSparseRow({ columnStarts, rowIndices, values }: SparseMatrix, row: number): void {
    const { point, support } = this;
    for (let k = 0; k < this.supportSize; k++) point[support[k]] = 0;
    let size = 0;
    for (const j of this.#centeredColumns) {
      point[j] = this.#scaleValue(j, 0);
      support[size++] = j;
    }
    for (let k = columnStarts[row]; k < columnStarts[row + 1]; k++) {
      const j = rowIndices[k];
      point[j] = this.#scaleValue(j, values[k]);
      if (!this.#scaling?.center[j]) support[size++] = j;
    }
    this.supportSize = size;
  }
}
