import { type TableInput, toTable } from "@tunekit/data";
import { DenseMatrix, type Matrix, TunekitError, type VectorInput } from "@tunekit/linalg";
import { FeatureMatrix, getFeatures, type Label, throwRefitError } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { runSync } from "@tunekit/parallel";
import {
  computeShapleyValues,
  estimateShapleyValues,
  type ShapleyValues,
  selectBackground,
} from "@tunekit/tuning";
import type { Model } from "../predictions.js";
import type { TableMetadata } from "../table-metadata.js";
import type { TablePredictor } from "../table-predictor.js";
import { groupFeatures, resolveOutput } from "./source-columns.js";

/** The options of `explainPredictions`. */
export interface ExplainOptions {
  /** The class whose probability is explained. By default, the positive class, or else the last. */
  class?: Label;
  /** The indices of the rows to explain; by default, all. */
  rows?: VectorInput;
  /** Explains the score of a linear or boosted model before its link: the log odds, or the log of the mean. */
  rawScore?: boolean;
  /** For estimated contributions: multiplies the number of sampled permutations, and the time. Default 1. */
  repeats?: number;
}

/** Shapley values: `baseValue` plus a row's contributions is its prediction, or the probability of `class`. */
export interface Explanation extends ShapleyValues {
  /** The table's columns that the model reads, in the order of each row's contributions. */
  columns: string[];
  class?: Label;
}

/** Selects the training rows that a model without exact explanations must save. */
export function createBackground(estimator: Model, X: Matrix): TableMetadata["background"] {
  if (estimator.explainScores) return undefined;
  const rows = selectBackground(estimator, X);
  return rows.format === "sparse" ? rows : rows.values;
}

/** Returns the saved background as a matrix with the format and the features of X. */
function restoreBackground({ estimator, metadata }: TablePredictor, X: Matrix): Matrix {
  const saved =
    metadata.background ?? throwRefitError(estimator.type, "a sample of its training rows");
  if (!(saved instanceof Float64Array)) return saved;
  const parts = { rows: saved.length / X.columns, values: saved };
  const features = getFeatures(X);
  return features
    ? new FeatureMatrix({ ...parts, features })
    : new DenseMatrix({ ...parts, columns: X.columns });
}

/** Scales the contributions of each row whose prediction was raised to 0, so that they sum to that. */
function clipExplanation({ baseValue, contributions }: ShapleyValues): void {
  for (const [i, row] of contributions.entries()) {
    const sum = row.reduce((a, b) => a + b);
    if (baseValue + sum < 0 && sum !== 0)
      contributions[i] = row.map((value) => 0 + value * (-baseValue / sum));
  }
}

/** Implements `TableModel.explainPredictions`. */
export function explainPredictions(
  model: TablePredictor,
  table: TableInput,
  options?: ExplainOptions,
): Explanation {
  const caller = "TableModel.explainPredictions";
  const {
    class: label,
    rows,
    rawScore = false,
    repeats = 1,
  } = readOptions<ExplainOptions>(caller, options, {
    class: rule.unchecked(),
    rows: rule.unchecked(),
    rawScore: rule.optional(rule.boolean()),
    repeats: rule.optional(rule.integer({ min: 1 })),
  });
  const { estimator, metadata } = model;
  const { output, ...explainedClass } = resolveOutput(model, label);
  const { columns, groups } = groupFeatures(model);
  const { X } = model.encode(toTable(table, caller), rows);
  if (rawScore && !estimator.explainScores) {
    const message = `${caller}: rawScore applies to linear models and trees, but this is a ${estimator.type}.`;
    throw new TunekitError("unsupported", message);
  }
  const values = runSync(
    estimator.explainScores
      ? computeShapleyValues(estimator, X, groups, { output, isRawScore: rawScore })
      : estimateShapleyValues(estimator, X, groups, {
          background: restoreBackground(model, X),
          output,
          pairCount: repeats,
        }),
  );
  if (metadata.isNonNegative && !rawScore) clipExplanation(values);
  return { columns, ...values, ...explainedClass };
}
