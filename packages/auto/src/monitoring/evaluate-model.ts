import { formatCount, readNumbers, type Table, type TableInput, toTable } from "@tunekit/data";
import { formatValue, TunekitError } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { readWeights } from "../dataset-columns.js";
import { selectPredictions } from "../predictions.js";
import type { TablePredictor } from "../table-predictor.js";
import { evaluatePredictions, type Scores, type ThresholdPoint } from "../validation/scores.js";
import { describeAbsentClasses, describeBaseline } from "../validation/warnings.js";
import { computeFrequencies, computeQuantiles } from "./create-profile.js";
import { formatColumnValue, type OutOfRange } from "./out-of-range.js";
import { readModelTarget } from "./read-model-target.js";
import { type ColumnProfile, MISSING_BIN, OTHER_BIN } from "./training-profile.js";

/** How much a column's distribution differs from that in training. */
export interface ColumnDrift {
  column: string;
  /** The total variation distance, from 0 to 1: the fraction of rows that are in another bin. */
  shift: number;
  /** Whether the shift exceeds sampling noise by at least 0.1. */
  isDrifted: boolean;
  /** The main change, such as "median 12 → 720". */
  detail: string;
}

/** A saved model's results on a table. The scores are present if the table has target values. */
export interface ModelEvaluation {
  scores?: Scores;
  /** The scores of the training mean, or of the training class frequencies. */
  baselineScores?: Scores;
  positiveClass?: Label;
  thresholdCurve?: ThresholdPoint[];
  /** The number of rows that were scored. */
  scoredRowCount: number;
  /** Each column that the model uses, largest shift first. */
  drift: ColumnDrift[];
  outOfRange: OutOfRange[];
  notes: string[];
}

/** A smaller shift, though statistically significant in a long table, rarely changes the error. */
const MIN_DRIFT = 0.1;

/** Shifts up to this multiple of their mean under sampling noise are attributed to it. */
const NOISE_FACTOR = 2;

/** The deciles that can describe a change, from the median outward. */
const DECILES = [5, 4, 6, 3, 7, 2, 8, 1, 9];

const formatPercent = (fraction: number): string => `${(100 * fraction).toFixed(0)}%`;

function describeChange(table: Table, profile: ColumnProfile, frequencies: Float64Array): string {
  const changes = frequencies.map((value, bin) => Math.abs(value - profile.frequencies[bin]));
  const bin = changes.indexOf(Math.max(...changes));
  const change = `${formatPercent(profile.frequencies[bin])} → ${formatPercent(frequencies[bin])}`;
  if (bin === MISSING_BIN && (changes[bin] > 0 || "categories" in profile))
    return `missing ${change}`;
  if ("categories" in profile) {
    const category = profile.categories[bin - OTHER_BIN - 1];
    return `${category === undefined ? "rare or new values" : formatValue(category)} ${change}`;
  }
  const quantiles = computeQuantiles(readNumbers(table, profile.column, profile.format));
  if (Number.isNaN(quantiles[5])) return "no values";
  // In a column of few values, the median often stays.
  const decile = DECILES.find((k) => quantiles[k] !== profile.quantiles[k]) ?? 5;
  const [before, after] = [profile.quantiles, quantiles].map((values) =>
    formatColumnValue(profile, values[decile]),
  );
  return `${decile === 5 ? "median" : `percentile ${10 * decile}:`} ${before} → ${after}`;
}

function measureDrift(table: Table, profile: ColumnProfile, trainingRowCount: number): ColumnDrift {
  const frequencies = computeFrequencies(table, profile);
  let shift = 0;
  let noise = 0;
  for (const [bin, expected] of profile.frequencies.entries()) {
    shift += Math.abs(frequencies[bin] - expected) / 2;
    const variance = expected * (1 - expected) * (1 / table.rows + 1 / trainingRowCount);
    noise += Math.sqrt(variance / (2 * Math.PI));
  }
  const isDrifted = shift > MIN_DRIFT + NOISE_FACTOR * noise;
  const detail = describeChange(table, profile, frequencies);
  return { column: profile.column, shift, isDrifted, detail };
}

/** Scores a model on the rows of `input` that have a target, and ranks its columns by drift. */
export function evaluateModel(model: TablePredictor, input: TableInput): ModelEvaluation {
  const table = toTable(input, "evaluateModel");
  const profile = model?.profile;
  if (!profile) {
    const message =
      "evaluateModel: this model has no record of its training table. Refit it with fitTable or tunekit fit.";
    throw new TunekitError("unsupported", message);
  }
  const predicted = model.predict(table, { probabilities: model.task === "classification" });
  const { outOfRange, notes } = predicted;
  const drift = profile.columns
    .map((column) => measureDrift(table, column, profile.rowCount))
    .sort((a, b) => b.shift - a.shift);
  const target = readModelTarget(model, table);
  if (!target) {
    notes.push(`There are no scores, since the target ${formatValue(model.target)} has no values.`);
    return { scoredRowCount: 0, drift, outOfRange, notes };
  }
  const { rows, y } = target;
  const { weightColumn, baseline } = profile;
  const hasWeights = weightColumn !== undefined && table.find(weightColumn);
  const evaluation = evaluatePredictions(y, selectPredictions(predicted, rows), {
    weights: hasWeights ? readWeights(table, weightColumn, rows) : undefined,
    positiveClass: model.positiveClass,
    capabilities: model.estimator.capabilities,
    baseline,
  });
  if (rows.length < table.rows)
    notes.push(`Did not score ${formatCount(table.rows - rows.length, "row")} without a target.`);
  notes.push(...describeAbsentClasses(evaluation, "scored"), ...describeBaseline(evaluation));
  const { scores, baselineScores, positiveClass, thresholdCurve } = evaluation;
  const results = { scores, baselineScores, positiveClass, thresholdCurve };
  return { ...results, scoredRowCount: rows.length, drift, outOfRange, notes };
}
