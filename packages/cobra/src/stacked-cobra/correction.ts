import { GaussianSums, kdOrder, type ResidualPoints } from "@tunekit/kernels";
import { DenseMatrix, range } from "@tunekit/linalg";
import { applyScaling, createScalingSchema, perState, type Scaling, saved } from "@tunekit/model";
import * as v from "valibot";
import type { MetaFeatureShape, MetaFeatures } from "../ensemble/types.js";

/** The kernel correction Σwr / (Σw + ridge). The stored residuals r already include `shrinkage`. */
export interface Correction extends ResidualPoints {
  /** The kernel's columns, as indices into [X, inputs]. */
  columns: Int32Array;
  /** Maps those columns to the coordinates of `points`. */
  scaling: Scaling;
  ridge: number;
  shrinkage: number;
}

/** Queries are sorted into k-d leaves of this size, so that consecutive ones reuse cached points. */
const QUERY_LEAF_SIZE = 8;

/** Copies `columns` of [X, inputs] into a dense matrix. */
export function gatherColumns({ X, inputs = X }: MetaFeatures, columns: Int32Array): DenseMatrix {
  const matrix = new DenseMatrix({ rows: X.rows, columns: columns.length });
  for (const [k, j] of columns.entries()) {
    const { values, rowIndices } =
      j < X.columns ? X.getColumnEntries(j) : inputs.getColumnEntries(j - X.columns);
    const column = matrix.getColumn(k);
    if (rowIndices) for (let i = 0; i < values.length; i++) column[rowIndices[i]] = values[i];
    else column.set(values);
  }
  return matrix;
}

const getSmoother = perState(
  (correction: Correction) => new GaussianSums(correction, correction.ridge),
);

/** Computes the correction for each row. It decays to 0 with distance from the calibration rows. */
export function applyCorrection(correction: Correction, features: MetaFeatures): Float64Array {
  const smoother = getSmoother(correction);
  const queries = applyScaling(correction.scaling, gatherColumns(features, correction.columns));
  const values = new Float64Array(queries.rows);
  // Scaling can overflow to infinity, which the k-d sort does not accept.
  const areFinite = queries.values.every(Number.isFinite);
  for (const row of areFinite ? kdOrder(queries, QUERY_LEAF_SIZE) : range(queries.rows)) {
    const [weightSum, weightedSum] = smoother.computeSums(queries, row, [1]);
    values[row] = weightedSum / (weightSum + correction.ridge);
  }
  return values;
}

/** Creates the schema of a saved {@link Correction}. */
export function createCorrectionSchema(
  shape: MetaFeatureShape,
): v.GenericSchema<unknown, Correction> {
  return v.lazy((value) => {
    const { rows = 0, columns = 0 } = Object(Object(value).points) as Partial<DenseMatrix>;
    return v.strictObject({
      points: saved.dense(),
      columns: saved.indices(shape.columns + shape.inputs, columns),
      scaling: createScalingSchema(columns),
      residuals: saved.vector(rows),
      weights: saved.vector(rows),
      ridge: v.pipe(saved.finite(), v.gtValue(0)),
      shrinkage: saved.finite(),
    });
  });
}
