// Maps a feature matrix to the points between which distance-based models measure.
import { MAX_COORDINATE } from "@tunekit/kernels/spatial";
import { computeColumnMoments, DenseMatrix, type Matrix, SparseMatrix } from "@tunekit/linalg";
import { type LegacyData, type Scaling, scaleColumns } from "@tunekit/model";
import * as v from "valibot";

/** Above this fraction of stored entries, dense distance computations are the faster. */
const MAX_SPARSE_DENSITY = 0.2;

/** A column {@link Scaling}, and the moments behind it. */
export interface Standardization {
  scaling: Scaling;
  means: Float64Array;
  /** The sum of the scaled columns' variances. */
  totalVariance: number;
}

function isSparseEnough(X: Matrix): X is SparseMatrix {
  return X.format === "sparse" && X.values.length < MAX_SPARSE_DENSITY * X.rows * X.columns;
}

/** X as a sparse matrix if it is mostly zeros, and otherwise as a dense one. */
export function toFastestFormat(X: Matrix): Matrix {
  const { rows, columns, values } = X;
  if (X.format === "sparse") return isSparseEnough(X) ? X : (X as SparseMatrix).toDense();
  let nonzeroBudget = MAX_SPARSE_DENSITY * values.length;
  for (let at = 0; at < values.length && nonzeroBudget > 0; at++) {
    nonzeroBudget -= +(values[at] !== 0);
  }
  if (nonzeroBudget <= 0) return X;
  return SparseMatrix.fromEntries(rows, columns, (put) => {
    for (let j = 0, at = 0; j < columns; j++) {
      for (let i = 0; i < rows; i++, at++) if (values[at] !== 0) put(i, j, values[at]);
    }
  });
}

/**
 * Centers the columns and, with `standardize`, scales them to unit variance and ignores constant ones.
 * Distances do not depend on the center, so a sparse column that is under half full is not centered.
 */
export function fitStandardization(
  X: Matrix,
  weights: Float64Array,
  standardize: boolean,
): Standardization {
  const isWeighted = weights.some((weight) => weight !== 1);
  const { means, deviations } = computeColumnMoments(X, isWeighted ? weights : undefined);
  const scaling = { center: means.slice(), scale: new Float64Array(X.columns).fill(1) };
  const isSparse = isSparseEnough(X);
  let totalVariance = 0;
  for (let j = 0; j < X.columns; j++) {
    if (standardize) scaling.scale[j] = deviations[j] || Infinity;
    if (isSparse && 2 * (X.columnStarts[j + 1] - X.columnStarts[j]) < X.rows) scaling.center[j] = 0;
    totalVariance += Math.min(deviations[j] / scaling.scale[j], MAX_COORDINATE) ** 2;
  }
  return { scaling, means, totalVariance };
}

/** A scaled copy of X, or of its `rows`. It is sparse only if X is sparse and mostly zeros. */
export function toPoints(scaling: Scaling, X: Matrix, rows?: Int32Array): Matrix {
  const selected = rows ? X.selectRows(rows) : X;
  if (isSparseEnough(X)) return scaleColumns(scaling, selected, MAX_COORDINATE);
  const dense = selected.toDense();
  return scaleColumns(scaling, dense, MAX_COORDINATE, dense === X ? undefined : dense);
}

/** The schema of saved points. */
export function createPointsSchema(columnCount: number): v.GenericSchema<unknown, Matrix> {
  return v.custom<Matrix>(
    (x) =>
      (x instanceof DenseMatrix || x instanceof SparseMatrix) &&
      x.rows > 0 &&
      x.columns === columnCount,
    `Expected a matrix of ${columnCount} columns`,
  );
}

/** Replaces format 1's `frame`, which held reciprocal scales, with `scaling`. */
export function migrateFrame({ frame, ...state }: LegacyData): LegacyData {
  const scale = frame.factor.map((factor: number) => 1 / factor);
  return { ...state, scaling: { center: frame.center, scale } };
}
