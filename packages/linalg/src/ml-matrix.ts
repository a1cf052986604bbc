// A separate entry point: ml-matrix is CommonJS, which a worker cannot load under Vite's dev
// server.
import { Matrix as MlMatrix, SingularValueDecomposition } from "ml-matrix";
import { toVector, type VectorInput } from "./checks/vectors.js";
import { type MatrixInput, toMatrix } from "./matrix/input.js";

/** Copies any matrix argument to an ml-matrix `Matrix`. */
export function toMlMatrix(matrix: MatrixInput): MlMatrix {
  return new MlMatrix(toMatrix("toMlMatrix: matrix", matrix).toRows());
}

/** Returns the minimum-norm x that minimizes ‖Ax − b‖, by SVD. A may have any rank. */
export function leastSquares(A: MatrixInput, b: VectorInput): Float64Array {
  const matrix = toMlMatrix(A);
  const target = MlMatrix.columnVector(toVector("leastSquares: b", b, matrix.rows));
  const svd = new SingularValueDecomposition(matrix, { autoTranspose: true });
  const cutoff = Number.EPSILON * Math.max(matrix.rows, matrix.columns) * svd.norm2;
  const projections = svd.leftSingularVectors.transpose().mmul(target).getColumn(0);
  const scaled = projections.map((p, k) => (svd.diagonal[k] > cutoff ? p / svd.diagonal[k] : 0));
  return Float64Array.from(
    svd.rightSingularVectors.mmul(MlMatrix.columnVector(scaled)).getColumn(0),
  );
}
