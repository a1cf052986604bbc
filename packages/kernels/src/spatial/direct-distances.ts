import type { DenseMatrix, Matrix, SparseMatrix, Workspace } from "@tunekit/linalg";
import { pairwiseModule } from "../generated/pairwise.js";
import type { PointReader } from "./point-reader.js";

/**
 * Writes the squared distances from the reader's current point to a fixed set of points at address
 * `out`: all, or at least the first `count`. Returns a bound on their cancellation error.
 */
export type DirectDistances = (reader: PointReader, out: number, count?: number) => number;

/** Bounds the error of ‖q‖² + ‖x‖² − 2q·x near 0, as a fraction of ‖q‖². */
const CANCELLATION_ERROR = 1e-13;

/** The workspace bytes that {@link createDirectDistances} allocates. */
export function getDirectDistancesBytes({ format, rows, columns, values }: Matrix): number {
  return 256 + (format === "dense" ? 8 * (rows + 1) * columns : 12 * values.length + 8 * rows);
}

function createDenseDistances(workspace: Workspace, points: DenseMatrix): DirectDistances {
  const { rows, columns } = points;
  const { address } = workspace.allocateFloat64(points.values);
  const query = workspace.allocateFloat64(columns);
  const { simd } = workspace;
  return ({ point }, out, count = rows) => {
    query.values.set(point);
    simd.computeSquaredDistances(address, rows, columns, query.address, out, count);
    return 0;
  };
}

/** Computes ‖q‖² + ‖x‖² − 2q·x, visiting only the columns in the support of q. */
function createSparseDistances(workspace: Workspace, points: SparseMatrix): DirectDistances {
  const { rows, columnStarts, rowIndices, values } = points;
  const simd = workspace.instantiate(pairwiseModule);
  const squaredNorms = new Float64Array(rows);
  for (let k = 0; k < values.length; k++) squaredNorms[rowIndices[k]] += values[k] * values[k];
  const norms = workspace.allocateFloat64(squaredNorms).address;
  const entries = workspace.allocateFloat64(values).address;
  const indices = workspace.allocateInt32(rowIndices).address;
  return ({ point, support, supportSize }, out) => {
    let queryNorm = 0;
    for (let s = 0; s < supportSize; s++) queryNorm += point[support[s]] ** 2;
    // Subtracting the error bound and clamping at 0 puts a copy of the query at exactly 0.
    const errorBound = CANCELLATION_ERROR * queryNorm;
    simd.shiftScale(norms, queryNorm - errorBound, 1, out, rows);
    for (let s = 0; s < supportSize; s++) {
      const start = columnStarts[support[s]];
      const count = columnStarts[support[s] + 1] - start;
      simd.sparseAxpy(-2 * point[support[s]], entries + 8 * start, indices + 4 * start, out, count);
    }
    simd.clampBelow(out, 0, out, rows);
    return errorBound;
  };
}

/** Copies `points` to `workspace`, for distances from one query at a time. */
export function createDirectDistances(workspace: Workspace, points: Matrix): DirectDistances {
  return points.format === "dense"
    ? createDenseDistances(workspace, points)
    : createSparseDistances(workspace, points);
}
