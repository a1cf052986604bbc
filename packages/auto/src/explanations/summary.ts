// The sentences that open the report, the page and the output of `tunekit fit`.
import { formatValue } from "@tunekit/linalg";
import type { SplitName } from "../dataset.js";
import { type Evaluation, getLoss } from "../validation/scores.js";
import { describeSplit } from "../validation/splits.js";
import type { FeatureImportance } from "./feature-importances.js";

/** What a summary is written from. A `TableFit` has all of it. */
export interface SummarySource {
  data: { target: string };
  validated?: Pick<Evaluation, "scores" | "baselineScores" | "positiveClass">;
  /** The first is the split of `validated`. */
  validationLosses: readonly SplitName[];
  featureImportances: readonly FeatureImportance[];
}

const MAX_NAMED_COLUMN_COUNT = 3;

/** A column with less than this fraction of the largest importance is not named. */
const MIN_RELATIVE_IMPORTANCE = 0.05;

/** A reduction of the loss below this fraction is no evidence of what the model relies on. */
const MIN_LOSS_REDUCTION = 0.01;

function formatAmount(value: number): string {
  const notation = value > 0 && value < 1e-4 ? "scientific" : "standard";
  return value.toLocaleString("en", { maximumSignificantDigits: 3, notation });
}

/** A fraction below 1 is never rounded up to 100%. */
function formatPercent(fraction: number): string {
  return `${Math.min(Math.round(1000 * fraction) / 10, fraction < 1 - 1e-9 ? 99.9 : 100)}%`;
}

function describeScores({ data, validated, validationLosses: [split] }: SummarySource): string[] {
  if (!validated)
    return ["There are too few rows to measure how well the model predicts new ones."];
  const { scores, baselineScores, positiveClass } = validated;
  const rows = split.split === "random" ? "rows that it has not seen" : describeSplit(split);
  const target = formatValue(data.target);
  if (scores.concordance !== undefined) {
    return [
      `On ${rows}, the model gives the higher risk to the row whose event comes first in ${formatPercent(scores.concordance)} of pairs, against 50% by chance.`,
    ];
  }
  if (scores.rmse !== undefined) {
    const [error, baseline] = [scores.rmse, baselineScores.rmse as number];
    const gain =
      error < baseline
        ? `, so the model removes ${formatPercent(1 - error / baseline)} of the error`
        : "";
    return [
      `On ${rows}, the model's predictions of ${target} are typically off by ${formatAmount(error)} (RMSE).`,
      `Always predicting the average is off by ${formatAmount(baseline)}${gain}.`,
    ];
  }
  const [accuracy, baseline] = [scores, baselineScores].map((each) =>
    formatPercent(each.accuracy as number),
  );
  const overall = `On ${rows}, the model predicts ${target} correctly ${accuracy} of the time, against ${baseline} for always predicting the most common class.`;
  const { precision = 0, recall } = scores;
  if (positiveClass === undefined || recall === undefined) return [overall];
  const label = formatValue(positiveClass);
  return [
    overall,
    recall > 0
      ? `It finds ${formatPercent(recall)} of the rows whose class is ${label}, and is right ${formatPercent(precision)} of the time when it predicts that class.`
      : `It finds none of the rows whose class is ${label}.`,
  ];
}

function describeImportances({ validated, featureImportances }: SummarySource): string[] {
  if (
    !validated ||
    getLoss(validated.scores) > (1 - MIN_LOSS_REDUCTION) * getLoss(validated.baselineScores)
  )
    return [];
  const [first, ...others] = featureImportances
    .slice(0, MAX_NAMED_COLUMN_COUNT)
    .filter(
      ({ importance }) => importance > MIN_RELATIVE_IMPORTANCE * featureImportances[0].importance,
    )
    .map(({ column }) => formatValue(column));
  if (first === undefined) return [];
  const rest = others.length > 0 ? `, then on ${others.join(" and ")}` : "";
  return [
    `It relies most on ${first}${rest}. That shows what predicts the target, not what causes it.`,
  ];
}

/** Says in plain sentences how a model compares with the baseline, and which columns it relies on. */
export function summarizeFit(fit: SummarySource): string[] {
  return [...describeScores(fit), ...describeImportances(fit)];
}
