import { formatValue, TunekitError } from "../checks/errors.js";
import { throwNonFinite, type VectorInput } from "../checks/vectors.js";
import { DenseMatrix } from "./dense.js";
import { formatCellLocation } from "./shape.js";
import { SparseMatrix } from "./sparse.js";

/** A dense or sparse matrix, discriminated by `format`. */
export type Matrix = DenseMatrix | SparseMatrix;

/** Any matrix with element access, such as ml-matrix's. */
export interface MatrixLike {
  readonly rows: number;
  readonly columns: number;
  get(row: number, column: number): number;
}

/** A matrix argument: an array of rows, a {@link Matrix}, or an ml-matrix `Matrix`. */
export type MatrixInput = readonly VectorInput[] | Matrix | MatrixLike;

function copyElements(where: string, source: MatrixLike): DenseMatrix {
  const { rows, columns } = source;
  const matrix = new DenseMatrix({ rows, columns });
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const value = source.get(i, j);
      if (!Number.isFinite(value)) throwNonFinite(formatCellLocation(where, i, j), value);
      matrix.values[j * rows + i] = value;
    }
  }
  return matrix;
}

function convertMatrix(where: string, input: MatrixInput): Matrix {
  if (input instanceof DenseMatrix || input instanceof SparseMatrix) {
    input.check(where);
    return input;
  }
  if (Array.isArray(input)) return DenseMatrix.fromRows(input, where);

  // Structured clone turns a `Matrix` into a plain object.
  const { format, ...parts } = Object(input);
  if (format === "dense") return new DenseMatrix(parts);
  if (format === "sparse") return new SparseMatrix(parts);

  if (typeof (input as MatrixLike)?.get === "function")
    return copyElements(where, input as MatrixLike);
  throw new TunekitError(
    "invalid_input",
    `${where} must be a list of rows or a matrix, but is ${formatValue(input)}.`,
  );
}

/**
 * Validates a non-empty matrix of finite numbers. A {@link Matrix} is returned without copying, so
 * never mutate the result. `where` labels errors: "Lasso.fit: X".
 */
export function toMatrix(where: string, input: MatrixInput): Matrix {
  const matrix = convertMatrix(where, input);
  if (matrix.rows > 0 && matrix.columns > 0) return matrix;
  throw new TunekitError("invalid_input", `${where} is empty: ${matrix.rows} × ${matrix.columns}.`);
}
