import { range, take } from "@tunekit/linalg";
import type { ProblemSize, TaskData } from "./contract.js";

/** Copies the given rows of training data. Class and group codes are unchanged. */
export function selectData<Data extends TaskData>(data: Data, rows: Int32Array): Data {
  return {
    ...data,
    X: data.X.selectRows(rows),
    y: take(data.y, rows),
    weights: data.weights && take(data.weights, rows),
    groups: data.groups && take(data.groups, rows),
    inputs: data.inputs?.selectRows(rows),
  };
}

/** The indices of the rows with positive weight, or `undefined` if no weight is 0. */
export function findWeightedRows(weights?: Float64Array): Int32Array | undefined {
  return weights?.includes(0) ? range(weights.length).filter((row) => weights[row] > 0) : undefined;
}

/** Returns the argument of `estimateFitCost` for `data`. */
export function getProblemSize(data: TaskData): ProblemSize {
  const { rows, columns, values } = data.X;
  const classCount = "classes" in data ? data.classes.length : 0;
  return { rowCount: rows, columnCount: columns, valuesPerRow: values.length / rows, classCount };
}
