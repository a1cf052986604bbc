// The report's sections on rows that the models were not fitted to.
import {
  type Comparison,
  describeSplit,
  type ModelResult,
  SCORE_NAMES,
  type Scores,
  summarizeFit,
} from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { formatNumber, formatPercent, formatScore } from "../text.js";
import { CHART_OPTIONS, type Figure, type Grid, type Metric, type Section } from "./outline.js";
import type { ReportedModel, ScoredRows } from "./subject.js";

const PERCENT_SCORES = new Set<keyof Scores>(["accuracy", "precision", "recall"]);

function formatNamedScore(key: keyof Scores, score: number | undefined): string {
  if (score === undefined) return "–";
  return PERCENT_SCORES.has(key) ? formatPercent(score) : formatScore(score);
}

/** Each score by name, with the baseline's beside it if that is given. */
export function createScoreMetrics(scores: Scores, baselineScores?: Scores): Metric[] {
  return (Object.keys(scores) as (keyof Scores)[]).map((key) => ({
    label: SCORE_NAMES[key],
    value: formatNamedScore(key, scores[key]),
    // The baseline never predicts a second class, and explains no variance.
    note:
      baselineScores && !/precision|recall|r2/.test(key)
        ? `baseline ${formatNamedScore(key, baselineScores[key])}`
        : undefined,
  }));
}

/** The time of a fit. */
export function formatSeconds(seconds: number): string {
  return seconds < 0.9995 ? `${Math.ceil(1000 * seconds)} ms` : `${formatNumber(seconds, 2)} s`;
}

/** The opening sentences, the warnings and the scores. */
export function createSummarySection(subject: ReportedModel): Section {
  const { validated, warnings } = subject;
  return {
    heading: "Summary",
    text: [
      ...summarizeFit(subject),
      "On rows unlike those that it learned from, expect larger errors.",
    ],
    isSummary: true,
    notes: warnings,
    facts: validated && createScoreMetrics(validated.scores, validated.baselineScores),
    cards: [],
  };
}

function createClassFigures({
  actual,
  predicted,
  positiveClass,
  thresholdCurve,
}: ScoredRows): Figure[] {
  const { values, probabilities = [], classes = [] } = predicted;
  // The calibration chart shows the second of two classes.
  const isReversed = classes.length === 2 && classes[0] === positiveClass;
  const orient = <T>(pair: T[]): T[] => (isReversed ? pair.toReversed() : pair);
  const threshold: Figure | undefined = thresholdCurve && {
    heading: "Choosing a threshold",
    caption: `Flag the rows at or above a threshold. Precision is the fraction of flagged rows that are ${positiveClass}; recall is the fraction of such rows that are flagged.`,
    chart: "thresholdCurve",
    args: [thresholdCurve, { ...CHART_OPTIONS, label: `probability of ${positiveClass}` }],
  };
  return [
    {
      heading: "Confusion matrix",
      caption: "Unseen rows, by their class and the class predicted.",
      chart: "confusionMatrix",
      args: [actual, values, CHART_OPTIONS],
    },
    ...(threshold ? [threshold] : []),
    {
      heading: "Calibration",
      caption: "Probabilities can be taken at face value where the dots are near the diagonal.",
      chart: "calibration",
      args: [actual, probabilities.map(orient), orient(classes), CHART_OPTIONS],
    },
  ];
}

function createRegressionFigure(
  { actual, predicted }: Pick<ScoredRows, "actual" | "predicted">,
  label: string,
): Figure {
  const { values, intervals } = predicted;
  const prediction = values as Float64Array;
  const coverageText = intervals
    ? ` The intervals aim to hold ${formatPercent(intervals.level)} of them.`
    : "";
  return {
    heading: "Predicted against actual",
    caption: `Unseen rows; perfect predictions lie on the diagonal.${coverageText}`,
    chart: "predictedVsActual",
    args: [
      actual as Float64Array,
      intervals ? { ...intervals, prediction } : prediction,
      { ...CHART_OPTIONS, label },
    ],
  };
}

function createSplitTable({ validationLosses, data }: ReportedModel): Grid {
  const metric = SCORE_NAMES[data.metric];
  return {
    heading: "Error by split",
    header: ["scored on", metric, "±", "baseline", "rows"],
    rows: validationLosses.map((split) => [
      describeSplit(split),
      formatScore(split.loss),
      formatNumber(split.standardError, 2),
      formatScore(split.baselineLoss),
      formatNumber(split.rowCount),
    ]),
    numeric: [1, 2, 3, 4],
    caption:
      "Lower is better, and ± is one standard error. Use the split that resembles the rows that you will predict.",
  };
}

/** A model's loss on each split, and how its predictions compare with the targets. */
export function createErrorSections(subject: ReportedModel): Section[] {
  const { validated, heldOut, data } = subject;
  if (!validated) return [];
  // Of a fit's predictions, only those for its hold-out have intervals.
  const regressionRows = heldOut ? { ...heldOut, ...heldOut.results[0] } : validated;
  const constant = {
    rmse: "the average",
    logLoss: "the class frequencies",
    discordance: "the same risk",
  }[data.metric];
  return [
    {
      heading: "Error on new rows",
      text: `Each row is predicted by a model that did not learn from it. The baseline always predicts ${constant}.`,
      notes: [],
      cards: [
        createSplitTable(subject),
        ...(data.metric === "rmse" ? [createRegressionFigure(regressionRows, data.target)] : []),
        ...(data.metric === "logLoss" ? createClassFigures(validated) : []),
      ],
    },
  ];
}

/** Every model's scores and the baseline's, with the row of the `shown` model marked. */
export function createScoresSection(comparison: Comparison, shown: ModelResult): Section {
  const { results, failures, metric, trainRows, testRows, baselineScores, split } = comparison;
  const keys = Object.keys(shown.scores) as (keyof Scores)[];
  const formatRow = (scores: Scores, error: string): string[] =>
    keys.map((key) => formatNamedScore(key, scores[key])).toSpliced(1, 0, error);
  const losses = results.map(({ name, scores, standardError, isTiedWithBest }) => ({
    name,
    loss: scores[metric] as number,
    standardError,
    isHighlighted: isTiedWithBest,
  }));
  const baseline = { name: "baseline", loss: baselineScores[metric] as number };
  const header = ["model", ...keys.map((key) => SCORE_NAMES[key]).toSpliced(1, 0, "±"), "time"];
  return {
    heading: "Scores",
    text: `Fitted to ${formatCount(trainRows, "row")} and scored on ${formatNumber(testRows)} ${describeSplit(split)}.`,
    notes: failures.map(({ name, message }) => `${name} has no score. ${message}`),
    cards: [
      {
        heading: "Ranking",
        caption:
          "Blue models are the best, or tie with it: their difference on these rows is within chance. Lines span one standard error each way.",
        chart: "ranking",
        args: [
          [...losses, baseline],
          { ...CHART_OPTIONS, label: `held-out ${SCORE_NAMES[metric]}` },
        ],
      },
      {
        heading: "All scores",
        header,
        rows: [
          ...results.map(({ name, scores, standardError, seconds }) => [
            name,
            ...formatRow(scores, formatNumber(standardError, 2)),
            formatSeconds(seconds),
          ]),
          [baseline.name, ...formatRow(baselineScores, "–"), "–"],
        ],
        numeric: [...header.keys()].slice(1),
        marked: results.indexOf(shown),
      },
    ],
  };
}
