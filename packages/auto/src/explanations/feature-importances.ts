import type { Matrix } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { runAsync } from "@tunekit/parallel";
import { computePermutationImportances } from "@tunekit/tuning";
import type { Targets } from "../predictions.js";
import type { TablePredictor } from "../table-predictor.js";
import { computeRiskImportances } from "./risk-importances.js";
import { groupFeatures } from "./source-columns.js";

/** How much the held-out RMSE or log loss rises when a column's values are shuffled. */
export interface FeatureImportance {
  column: string;
  importance: number;
}

/** Encoded rows that a model was not fitted to. */
export interface HeldOutRows {
  X: Matrix;
  y: Targets;
  weights?: Float64Array;
}

/** Predictions per held-out row, which keeps their cost a small fraction of that of a tuned fit. */
const PREDICTIONS_PER_ROW = 5;

/** This many shuffled rows estimate a column's importance to within a few percent. */
const MAX_PREDICTIONS_PER_COLUMN = 500;

/** What a table of few rows gets in addition: this many predictions, of this many values in all. */
const BASE_BUDGET = { predictionCount: 1000, valueCount: 2 ** 21 };

/** More predictions would not change the ranking. */
const MAX_PREDICTION_COUNT = 40_000;

function computePredictionBudget({ rows, values }: Matrix, columnCount: number): number {
  const baseCount = Math.min(
    BASE_BUDGET.predictionCount,
    (BASE_BUDGET.valueCount * rows) / values.length,
  );
  const count = Math.min(PREDICTIONS_PER_ROW * rows, MAX_PREDICTIONS_PER_COLUMN * columnCount);
  return Math.min(MAX_PREDICTION_COUNT, baseCount + count);
}

/** Measures the permutation importance of each of the table's columns that `model` reads, largest first. */
export async function computeFeatureImportances(
  model: TablePredictor,
  { X, y, weights }: HeldOutRows,
  { seed, signal }: { seed?: number; signal?: AbortSignal } = {},
): Promise<FeatureImportance[]> {
  const { estimator } = model;
  const { columns, groups } = groupFeatures(model);
  const classes: Label[] = estimator.task === "classification" ? estimator.classes : [];
  const targets = Array.isArray(y) ? Int32Array.from(y, (label) => classes.indexOf(label)) : y;
  const predictionBudget = computePredictionBudget(X, columns.length);
  const steps = estimator.capabilities.predictsRisk
    ? computeRiskImportances(estimator, { X, y, weights }, groups, seed)
    : computePermutationImportances(estimator, { X, y: targets, weights }, groups, {
        predictionBudget,
        seed,
      });
  const importances = await runAsync(steps, signal);
  return columns
    .map((column, j) => ({ column, importance: importances[j] }))
    .sort((a, b) => b.importance - a.importance);
}
