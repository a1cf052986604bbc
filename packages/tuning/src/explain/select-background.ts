import { computeColumnMoments, type Matrix, Random, range, SparseMatrix } from "@tunekit/linalg";
import type { Model } from "../learner.js";
import { predictMatrix } from "./predict-matrix.js";

/** With matched means, this many rows give contributions with a relative error of about 10%. */
const BACKGROUND_ROW_COUNT = 16;

/** The rows that are considered. Their means are within a twentieth of a standard deviation of X's. */
const CANDIDATE_COUNT = 512;

/** Passes of swaps; the means are matched closely after the second. */
const PASS_COUNT = 3;

/** Returns the columns of `matrices` side by side, each divided by its deviation, in CSR form. */
function createScaledRows(matrices: Matrix[]): SparseMatrix {
  const columns = matrices.flatMap((matrix) =>
    Array.from(computeColumnMoments(matrix).deviations, (deviation, j) => ({
      deviation,
      ...matrix.getColumnEntries(j),
    })),
  );
  return SparseMatrix.fromEntries(columns.length, matrices[0].rows, (addEntry) => {
    for (const [j, { deviation, values, rowIndices }] of columns.entries()) {
      if (deviation === 0) continue;
      for (let k = 0; k < values.length; k++)
        addEntry(j, rowIndices?.[k] ?? k, values[k] / deviation);
    }
  });
}

/**
 * Selects a few rows that stand in for all of X in explanations. It takes one from each stratum of the
 * predictions, and swaps rows within strata to match the means of the features and the predictions.
 */
export function selectBackground(model: Model, X: Matrix): Matrix {
  if (X.rows <= BACKGROUND_ROW_COUNT) return X.selectRows(range(X.rows));
  const random = new Random();
  const candidates = X.selectRows(random.sample(X.rows, CANDIDATE_COUNT));
  const outputs = predictMatrix(model, candidates);
  const {
    rows: featureCount,
    columnStarts,
    rowIndices,
    values,
  } = createScaledRows([model.encodeFeatures(candidates), outputs]);
  // The prediction, or the expected class index.
  const keys = outputs.times(range(outputs.columns).map((c) => c + 1));
  const order = range(candidates.rows).sort((a, b) => keys[a] - keys[b]);
  const strata = Array.from({ length: BACKGROUND_ROW_COUNT }, (_, k) =>
    order.subarray(
      Math.floor((k * order.length) / BACKGROUND_ROW_COUNT),
      Math.floor(((k + 1) * order.length) / BACKGROUND_ROW_COUNT),
    ),
  );

  // The sum of the selected rows, less its expected value.
  const residual = new Float64Array(featureCount);
  const addRow = (row: number, factor: number): void => {
    for (let k = columnStarts[row]; k < columnStarts[row + 1]; k++)
      residual[rowIndices[k]] += factor * values[k];
  };
  const computeNormChange = (row: number): number => {
    let change = 0;
    for (let k = columnStarts[row]; k < columnStarts[row + 1]; k++) {
      change += values[k] * (2 * residual[rowIndices[k]] + values[k]);
    }
    return change;
  };
  const selected = Int32Array.from(
    strata,
    (stratum) => stratum[random.drawInteger(stratum.length)],
  );
  for (const row of order) addRow(row, -BACKGROUND_ROW_COUNT / order.length);
  for (const row of selected) addRow(row, 1);
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const [k, stratum] of strata.entries()) {
      addRow(selected[k], -1);
      const changes = Array.from(stratum, computeNormChange);
      selected[k] = stratum[changes.indexOf(Math.min(...changes))];
      addRow(selected[k], 1);
    }
  }
  return candidates.selectRows(selected);
}
