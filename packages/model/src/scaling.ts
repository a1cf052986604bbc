import {
  checkList,
  computeColumnMoments,
  DenseMatrix,
  type Matrix,
  type MatrixInput,
  SparseMatrix,
  toMatrix,
  toWeights,
  type VectorInput,
} from "@tunekit/linalg";
import { builtIn, type PartInput, partRule, type Rule, readOptions } from "@tunekit/options";
import * as v from "valibot";
import { findWeightedRows } from "./estimator/training-data.js";
import { vector } from "./saved/schemas.js";

/** x → (x − center) / scale, per column. A scale is positive; Infinity maps its column to 0. */
export interface Scaling {
  center: Float64Array;
  scale: Float64Array;
}

/** Fits a {@link Scaling} to training rows. */
export interface Scaler {
  readonly name?: string;
  learn(X: Matrix, weights?: Float64Array): Scaling;
}

/** A built-in scaler, which accepts and validates any matrix argument. */
interface BuiltInScaler extends Scaler {
  learn(X: MatrixInput, weights?: VectorInput): Scaling;
}

function createScaler(name: string, options: unknown, compute: Scaler["learn"]): BuiltInScaler {
  function learn(input: MatrixInput, weights?: VectorInput): Scaling {
    const X = toMatrix(`${name} scaler: X`, input);
    const rowWeights = weights && toWeights(`${name} scaler: weights`, weights, X.rows);
    const { center, scale } = compute(X, rowWeights);
    return { center, scale: scale.map((value) => value || 1) };
  }
  return builtIn(name, readOptions<object>(name, options, {}), { learn });
}

/** Scales each column to mean 0 and population standard deviation 1. A constant column becomes 0. */
export function standardScaler(options?: object): BuiltInScaler {
  return createScaler("standard", options, (X, weights) => {
    const { means, deviations } = computeColumnMoments(X, weights);
    return { center: means, scale: deviations };
  });
}

/** Maps each column's training range to [0, 1]. A constant column becomes 0. */
export function minMaxScaler(options?: object): BuiltInScaler {
  return createScaler("min_max", options, (input, weights) => {
    const weightedRows = findWeightedRows(weights);
    const X = weightedRows ? input.selectRows(weightedRows) : input;
    const center = new Float64Array(X.columns);
    const scale = new Float64Array(X.columns);
    for (let j = 0; j < X.columns; j++) {
      const { values } = X.getColumnEntries(j);
      // A sparse column's range includes its implicit zeros.
      let min = values.length < X.rows ? 0 : Infinity;
      let max = -min;
      for (const value of values) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
      center[j] = min;
      scale[j] = max - min;
    }
    return { center, scale };
  });
}

const SCALERS = { standard: standardScaler, min_max: minMaxScaler };

/** A scaler, or a built-in's name. */
export type ScalerInput = PartInput<Scaler, keyof typeof SCALERS>;

/** The rule for a `scaler` option. */
export function createScalerRule(): Rule<Scaler> {
  return partRule<Scaler>("scaler", SCALERS, ["learn"]);
}

/**
 * Computes (X − center) / scale in X's format, clamped to ±`limit`. A sparse column whose center is
 * not 0 stores every row. A dense result is written to `out`, which may be X.
 */
export function scaleColumns<M extends Matrix>(
  { center, scale }: Scaling,
  X: M,
  limit = Infinity,
  out?: DenseMatrix,
): M {
  const { rows, columns, values } = X;
  const clamp = (x: number): number => (Math.abs(x) < limit ? x : limit * Math.sign(x) || 0);
  if (X.format === "sparse") {
    const { columnStarts, rowIndices } = X;
    return SparseMatrix.fromEntries(rows, columns, (addEntry) => {
      for (let j = 0; j < columns; j++) {
        const end = columnStarts[j + 1];
        let k = columnStarts[j];
        if (center[j] === 0)
          for (; k < end; k++) addEntry(rowIndices[k], j, clamp(values[k] / scale[j]));
        else {
          for (let i = 0; i < rows; i++) {
            const value = k < end && rowIndices[k] === i ? values[k++] : 0;
            addEntry(i, j, clamp((value - center[j]) / scale[j]));
          }
        }
      }
    }) as M;
  }
  const scaled = out ?? new DenseMatrix({ rows, columns });
  const result = scaled.values;
  for (let j = 0, k = 0; j < columns; j++) {
    const shift = center[j];
    const divisor = scale[j];
    for (let i = 0; i < rows; i++, k++) result[k] = clamp((values[k] - shift) / divisor);
  }
  return scaled as M;
}

/** Validates a matrix argument, and returns its scaled dense copy. */
export function applyScaling(scaling: Scaling, input: MatrixInput): DenseMatrix {
  const X = toMatrix("applyScaling: X", input);
  checkList("applyScaling: center", scaling.center, X.columns);
  checkList("applyScaling: scale", scaling.scale, X.columns);
  return scaleColumns(scaling, X.toDense());
}

/** The schema of a saved {@link Scaling}. */
export function createScalingSchema(columns: number): v.GenericSchema<unknown, Scaling> {
  const scale = v.custom<Float64Array>(
    (x) => x instanceof Float64Array && x.length === columns && x.every((value) => value > 0),
    `Expected ${columns} positive scales`,
  );
  return v.strictObject({ center: vector(columns), scale });
}
