import {
  describeSplit,
  SCORE_NAMES,
  type Scores,
  type TableFit,
  type ThresholdPoint,
} from "@tunekit/auto";
import { formatGrid, formatNumber } from "./grid.js";

/** The scores of a model and of the baseline on the same rows. */
interface ScoredRows {
  scores: Scores;
  baselineScores: Scores;
  positiveClass?: unknown;
  thresholdCurve?: ThresholdPoint[];
}

/** The recall levels at which the threshold curve is printed; --json has all of it. */
const PRINTED_RECALLS = [0.25, 0.5, 0.75, 0.9];

/** Scores in the target's units, and a very negative R², can have any magnitude. */
export function formatScore(key: keyof Scores, score: number): string {
  return key === "rmse" || key === "mae" || score < -10 ? formatNumber(score) : score.toFixed(4);
}

/** Says which class precision and recall refer to, if they are among the scores. */
export function describePositiveClass(scores: Scores, positiveClass: unknown): string[] {
  if (scores.recall === undefined) return [];
  const subject =
    positiveClass === undefined ? "means over the classes" : `for the class "${positiveClass}"`;
  return [`Precision, recall and PR-AUC are ${subject}.`];
}

function formatThresholds(curve: ThresholdPoint[]): string[] {
  const points = new Set(
    PRINTED_RECALLS.flatMap((level) => curve.find(({ recall }) => recall >= level) ?? []),
  );
  const rows = Array.from(points, ({ threshold, precision, recall, flaggedFraction }) => [
    formatNumber(threshold),
    ...[precision, recall, flaggedFraction].map((value) => value.toFixed(4)),
  ]);
  return [
    "",
    ...formatGrid([["threshold", "precision", "recall", "flagged"], ...rows], [0, 1, 2, 3]),
  ];
}

/** Formats each score beside the baseline's and, for a positive class, a few probability thresholds. */
export function formatScores({
  scores,
  baselineScores,
  positiveClass,
  thresholdCurve,
}: ScoredRows): string[] {
  const keys = Object.keys(scores) as (keyof Scores)[];
  const formatRow = (values: Scores): string[] =>
    keys.map((key) => formatScore(key, values[key] as number));
  const rows = [
    ["", ...keys.map((key) => SCORE_NAMES[key])],
    ["model", ...formatRow(scores)],
    ["baseline", ...formatRow(baselineScores)],
  ];
  return [
    ...formatGrid(
      rows,
      keys.map((_, j) => j + 1),
    ),
    ...describePositiveClass(scores, positiveClass),
    ...(thresholdCurve ? formatThresholds(thresholdCurve) : []),
  ];
}

/** Formats the loss of each split beside its baseline and, for a classifier, the scores of the first. */
export function formatValidationLosses({ validationLosses, validated, data }: TableFit): string[] {
  if (!validated) return [];
  const metric = SCORE_NAMES[data.metric];
  const rows = validationLosses.map((entry) => [
    describeSplit(entry),
    formatNumber(entry.loss),
    `± ${formatNumber(Number(entry.standardError.toPrecision(2)))}`,
    formatNumber(entry.baselineLoss),
  ]);
  const lines = ["", ...formatGrid([["validated on", metric, "", "baseline"], ...rows], [1, 3])];
  return data.task === "regression" ? lines : [...lines, "", ...formatScores(validated)];
}
