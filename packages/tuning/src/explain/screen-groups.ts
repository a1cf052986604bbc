// Ranks column groups cheaply, so that a wide table's budget goes to those that can matter.
import { computeColumnMoments, type Matrix, moments, range } from "@tunekit/linalg";
import type { ColumnGroups } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { isModel, type Model } from "../learner.js";
import { explainScores, mapGroups } from "./exact-shapley.js";
import { predictMatrix } from "./predict-matrix.js";

/** Enough rows to find the leading groups. A forest explains a row hundreds of times slower than it predicts one. */
const SCREENING_ROW_COUNT = 20;

/** Adds each group's mean squared Shapley value, as a fraction of the total, for every exact explainer. */
export function* addShapleyScores(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  scores: Float64Array,
): Steps<void> {
  const explanation = explainScores(model, X, groups);
  if (!explanation) {
    const { machines = [] } = model as { machines?: { model?: unknown }[] };
    for (const { model: part } of machines) {
      if (isModel(part) && part.explainScores) yield* addShapleyScores(part, X, groups, scores);
    }
    return;
  }
  const sums = new Float64Array(groups.count);
  for (const scoreIndex of explanation.baseScores.keys()) {
    for (const [group, values] of explanation.computeContributions(scoreIndex)) {
      for (const value of values) sums[group] += value * value;
    }
    yield;
  }
  const total = sums.reduce((a, b) => a + b);
  for (const [group, sum] of sums.entries()) scores[group] += sum / total || 0;
}

/** Adds the squared covariance of each standardized column with each of the model's outputs. */
function addCovarianceScores(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  scores: Float64Array,
): void {
  const encoded = model.encodeFeatures(X);
  const { deviations } = computeColumnMoments(encoded);
  const { indices } = mapGroups(model, groups);
  const outputs = predictMatrix(model, X);
  for (let k = 0; k < outputs.columns; k++) {
    const output = outputs.getColumn(k);
    const { mean } = moments(output);
    for (const [j, deviation] of deviations.entries()) {
      const { values, rowIndices } = encoded.getColumnEntries(j);
      const product = values.reduce(
        (sum, value, i) => sum + value * (output[rowIndices?.[i] ?? i] - mean),
        0,
      );
      if (deviation > 0) scores[indices[j]] += (product / deviation) ** 2;
    }
  }
}

/**
 * Scores each column group by the exact Shapley values of the model or of its base learners. A model
 * that has neither is screened by the correlation of each column with its predictions.
 */
export function* screenGroups(model: Model, X: Matrix, groups: ColumnGroups): Steps<Float64Array> {
  const scores = new Float64Array(groups.count);
  const stride = Math.max(1, X.rows / SCREENING_ROW_COUNT);
  const sample = X.selectRows(range(Math.min(X.rows, SCREENING_ROW_COUNT)).map((i) => i * stride));
  yield* addShapleyScores(model, sample, groups, scores);
  if (!scores.some(Boolean)) addCovarianceScores(model, X, groups, scores);
  return scores;
}
