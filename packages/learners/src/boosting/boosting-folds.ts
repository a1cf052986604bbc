import { DenseMatrix, normalizeWeights, range, take } from "@tunekit/linalg";
import { type Datafit, type Fold, holdout, planFolds } from "@tunekit/model";
import type { Data } from "../training/rows.js";
import type { BoostingSettings } from "./options.js";

/** By default, folds are used until they hold this many validation rows, which rank trials well. */
const SUFFICIENT_ROW_COUNT = 4000;

/**
 * Returns the folds that tune a booster, as indices into `positions`, the rows of positive weight.
 * There are none by default if those rows are all one group.
 */
export function planBoostingFolds(
  caller: string,
  data: Data,
  positions: Int32Array,
  { cv, validationFraction: fraction, seed }: BoostingSettings,
): Fold[] {
  const groups = data.groups ? take(data.groups, positions) : positions;
  if (!cv && groups.every((group) => group === groups[0])) return [];
  // Numeric targets disable stratification, so a class of one row is allowed.
  const numeric = {
    X: data.X,
    y: new Float64Array(data.y),
    weights: data.weights,
    groups: data.groups,
  };
  const { folds } = cv
    ? planFolds(caller, data, { cv, seed })
    : planFolds(caller, numeric, { cv: fraction && holdout({ fraction, seed }), seed });
  const foldCount = cv ? Infinity : Math.ceil(SUFFICIENT_ROW_COUNT / folds[0].val.length);
  const indexByRow = new Int32Array(data.X.rows);
  for (let i = 0; i < positions.length; i++) indexByRow[positions[i]] = i;
  return folds
    .slice(0, foldCount)
    .map(({ train, val }) => ({ train: take(indexByRow, train), val: take(indexByRow, val) }));
}

/** Returns `weights` at `rows`, and 0 elsewhere. */
export function maskWeights(weights: Float64Array, rows: Int32Array): Float64Array {
  const masked = new Float64Array(weights.length);
  for (let i = 0; i < rows.length; i++) masked[rows[i]] = weights[rows[i]];
  return masked;
}

/** Returns the function from the raw scores of all rows to the mean loss of `rows`. */
export function createValidator(
  datafit: Datafit,
  allTargets: Float64Array,
  allWeights: Float64Array,
  rows: Int32Array,
): (scores: Float64Array) => number {
  const y = take(allTargets, rows);
  const weights = normalizeWeights(rows.length, take(allWeights, rows));
  const length = rows.length * (datafit.outputs ?? 1);
  const [scores, slopes, curvatures, couplings] = [0, 1, 2, 3].map(() => new Float64Array(length));
  return (allScores) => {
    for (let k = 0, offset = 0; k < length; offset += allTargets.length)
      for (let i = 0; i < rows.length; i++) scores[k++] = allScores[offset + rows[i]];
    return datafit.evaluate({ y, weights, scores, slopes, curvatures, couplings });
  };
}

/** Returns the validated rows, and their raw scores in the last fold that validates each. */
export function gatherValidationScores(
  folds: Fold[],
  foldScores: Float64Array[],
  rowCount: number,
): { rows: Int32Array; scores: DenseMatrix } {
  const foldByRow = new Int32Array(rowCount).fill(-1);
  for (const [fold, { val }] of folds.entries()) for (const row of val) foldByRow[row] = fold;
  const rows = range(rowCount).filter((row) => foldByRow[row] >= 0);
  const scores = new DenseMatrix({ rows: rows.length, columns: foldScores[0].length / rowCount });
  for (let c = 0; c < scores.columns; c++) {
    const column = scores.getColumn(c);
    for (const [i, row] of rows.entries())
      column[i] = foldScores[foldByRow[row]][c * rowCount + row];
  }
  return { rows, scores };
}
