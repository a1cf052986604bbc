import {
  checkList,
  formatValue,
  isList,
  type Matrix,
  range,
  toMatrix,
  toVector,
} from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { type Fitted, isModel, type Predictor, type PredictorFunction } from "./learner.js";

/** Copies X for a user's model, which may mutate its argument. A sparse matrix stays sparse. */
export function copyForUserModel(X: Matrix): number[][] {
  return X.format === "dense" ? X.toRows() : (X.selectRows(range(X.rows)) as never);
}

/**
 * Calls `predictor` on all rows, or on each row if it is a function of one row. Given all rows, such
 * a function throws, returns a scalar or returns one of the rows.
 */
function callPredictorFunction(predictor: PredictorFunction, X: Matrix): unknown {
  const predict = predictor as (rows: unknown) => unknown;
  const predictEachRow = (): unknown[] => X.toRows().map((row) => predict(row));
  const rows = X.toRows();
  let result: unknown;
  try {
    result = predict(rows);
  } catch (error) {
    try {
      const values = predictEachRow();
      if (!values.some(isList)) return values;
    } catch {
      // Both calling conventions failed; the first error is reported.
    }
    throw error;
  }
  return isList(result) && !rows.includes(result as number[]) ? result : predictEachRow();
}

function predictLabels(fitted: Fitted, X: Matrix): ArrayLike<Label> {
  if (isModel(fitted)) return fitted.predict(X);
  const result =
    typeof fitted === "function"
      ? callPredictorFunction(fitted, X)
      : fitted.predict(copyForUserModel(X));
  checkList("its prediction", result, X.rows);
  return result as ArrayLike<Label>;
}

function findClassIndex(classes: readonly Label[], label: Label): number {
  const index = classes.indexOf(label);
  if (index >= 0) return index;
  throw new Error(`it predicts ${formatValue(label)}, which is not a class of y.`);
}

/** Allows for probabilities that were computed in single precision. */
const MAX_PROBABILITY = 1 + 1e-6;

function predictProbabilities(fitted: Predictor, X: Matrix, classCount: number): Float64Array {
  if (isModel(fitted) && fitted.task === "classification") return fitted.probabilities(X).values;
  const result = fitted.predictProba?.(isModel(fitted) ? (X as never) : copyForUserModel(X));
  const { rows, columns, values } = toMatrix("its predictProba", result as number[][]).toDense();
  if (rows !== X.rows || columns !== classCount) {
    const expected = `${X.rows} × ${classCount}`;
    throw new Error(`its predictProba is ${rows} × ${columns}; expected ${expected}.`);
  }
  const invalid = values.find((p) => p < 0 || p > MAX_PROBABILITY);
  if (invalid === undefined) return values;
  throw new Error(`its predictProba holds ${invalid}; expected probabilities from 0 to 1.`);
}

/**
 * Returns a model's validated output, column-major: its predictions, or one column of probabilities
 * for each of `classes`. `trainingClasses` applies to a model that has no `classes` property.
 */
export function predictOutputs(
  fitted: Fitted,
  X: Matrix,
  classes?: readonly Label[],
  trainingClasses = classes,
): Float64Array {
  if (!classes) return toVector("its prediction", predictLabels(fitted, X) as number[]);
  const { rows } = X;
  const outputs = new Float64Array(rows * classes.length);
  if (typeof fitted === "function" || !fitted.predictProba) {
    const labels = predictLabels(fitted, X);
    for (let i = 0; i < rows; i++) outputs[findClassIndex(classes, labels[i]) * rows + i] = 1;
    return outputs;
  }
  const modelClasses = Array.from(fitted.classes ?? trainingClasses ?? classes);
  const values = predictProbabilities(fitted, X, modelClasses.length);
  for (const [c, label] of modelClasses.entries()) {
    outputs.set(values.subarray(c * rows, (c + 1) * rows), findClassIndex(classes, label) * rows);
  }
  return outputs;
}
