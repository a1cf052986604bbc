import type { Observations } from "@tunekit/kernels/gaussian-process";
import { gatherColumns, MAX_COORDINATE } from "@tunekit/kernels/spatial";
import { type DenseMatrix, type Matrix, range, take } from "@tunekit/linalg";
import { scaleColumns } from "@tunekit/model";
import type { Standardization } from "../points.js";
import type { Embedding } from "./embedding.js";

/** The rows with a positive weight, and their column statistics. */
export interface TrainingSet extends Observations, Standardization {
  X: Matrix;
}

/** A column is left-skewed only beyond this fraction of Σ|z|³, so rounding never selects an edge. */
const SKEWNESS_TOLERANCE = 1e-6;

/** The observations at `rows`. */
export function selectObservations(all: Observations, rows: Int32Array): Observations {
  return {
    targets: take(all.targets, rows),
    weights: take(all.weights, rows),
    groups: all.groups && take(all.groups, rows),
  };
}

/** The given columns of X: dense, centered and scaled. */
export function standardizeColumns(data: TrainingSet, columns: ArrayLike<number>): DenseMatrix {
  const scaling = { center: take(data.means, columns), scale: take(data.scaling.scale, columns) };
  return scaleColumns(scaling, gatherColumns(data.X, columns), MAX_COORDINATE);
}

/** The extreme value of a centered column on the side of its shorter tail. */
export function findWarpEdge(column: Float64Array, weights: Float64Array): number {
  let [min, max, cubeSum, absoluteCubeSum] = [0, 0, 0, 0];
  for (let i = 0; i < column.length; i++) {
    const z = column[i];
    if (z < min) min = z;
    if (z > max) max = z;
    cubeSum += weights[i] * z * z * z;
    absoluteCubeSum += weights[i] * Math.abs(z * z * z);
  }
  return cubeSum < -SKEWNESS_TOLERANCE * absoluteCubeSum ? max : min;
}

/**
 * The embedding for a length scale and a warp strength per column, and the origin of the linear
 * trend: the point of the mean row, which is not 0 where a sparse column is left uncentered.
 */
export function createEmbedding(
  data: TrainingSet,
  lengthScale: Float64Array,
  warp: Float64Array,
): { embedding: Embedding; origin: Float64Array } {
  const scale = data.scaling.scale.map((deviation, j) => deviation * lengthScale[j]);
  const center = data.scaling.center.map((center, j) => (warp[j] > 0 ? data.means[j] : center));
  const warpedColumns = range(warp.length).filter((j) => warp[j] > 0);
  const warps = Array.from(warpedColumns, (column) => {
    const edge = findWarpEdge(standardizeColumns(data, [column]).values, data.weights);
    return { column, edge: edge / lengthScale[column], strength: warp[column] };
  });
  const origin = data.means.map((mean, j) => (mean - center[j]) / scale[j]);
  return { embedding: { scaling: { center, scale }, warps }, origin };
}
