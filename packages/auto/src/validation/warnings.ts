// Sentences on what a score does not show.
import { formatNames } from "@tunekit/data";
import { formatValue, moments } from "@tunekit/linalg";
import type { SplitName } from "../dataset.js";
import { SCORE_NAMES } from "../display-text.js";
import { type Evaluation, getLoss } from "./scores.js";
import { describeSplit } from "./splits.js";
import { isSignificantlyBetter } from "./standard-error.js";

/** An evaluation whose rows may be correlated within clusters, and the split that held them out. */
export interface SplitEvaluation extends Evaluation, Partial<SplitName> {
  clusters?: Int32Array;
}

/** A class below this frequency barely affects accuracy, so its errors are reported separately. */
const RARE_FREQUENCY = 0.2;

/** Below this recall, most rows of a class are missed. */
const MIN_RECALL = 0.5;

/** A loss this many times the random split's would mislead a user who saw only the latter. */
const MAX_LOSS_RATIO = 1.2;

const formatLoss = (loss: number): number => Number(loss.toPrecision(4));
const formatPercent = (fraction: number): string => `${Number((100 * fraction).toPrecision(2))}%`;
const getMetricName = ({ predicted, predictsRisk }: Evaluation): string =>
  SCORE_NAMES[predictsRisk ? "discordance" : predicted.classes ? "logLoss" : "rmse"];

/** Says how many targets lie below their predicted quantile, which RMSE does not show. */
function describeQuantile({ actual, predicted, weights, quantileLevel }: Evaluation): string {
  const isBelow = (actual as Float64Array).map((value, i) =>
    Number(value <= (predicted.values[i] as number)),
  );
  return `The model predicts the ${quantileLevel} quantile, and ${formatPercent(moments(isBelow, weights).mean)} of the scored targets are at or below their prediction. RMSE favors the mean, so it does not judge this model.`;
}

/** Warns unless the loss is significantly below the baseline's. */
export function describeBaseline(evaluation: SplitEvaluation, subject = "The model"): string[] {
  const { predicted, baseline, scores, baselineScores, split, column } = evaluation;
  if ((evaluation.quantileLevel ?? 0.5) !== 0.5) return [describeQuantile(evaluation)];
  if (isSignificantlyBetter(evaluation, predicted, baseline)) return [];
  const [loss, baselineLoss] = [scores, baselineScores].map(getLoss);
  const rows = split && split !== "random" ? ` on ${describeSplit({ split, column })}` : "";
  const margin = loss < baselineLoss ? " by more than chance" : "";
  const constant = predicted.classes
    ? "the class frequencies"
    : evaluation.predictsRisk
      ? "the same risk"
      : "the mean";
  return [
    `${subject} does not beat the baseline${margin}${rows}: its ${getMetricName(evaluation)} is ${formatLoss(loss)}, against ${formatLoss(baselineLoss)} for always predicting ${constant}.`,
  ];
}

/** Warns of classes that only the training rows, or only the evaluated rows, have. */
export function describeAbsentClasses(
  { actual, predicted }: Pick<Evaluation, "actual" | "predicted">,
  rows: string,
): string[] {
  if (!predicted.classes) return [];
  const [trained, present] = [new Set(predicted.classes), new Set(actual as Iterable<unknown>)];
  const formatClasses = (labels: Set<unknown>): string =>
    `${labels.size > 1 ? "classes" : "class"} ${formatNames(Array.from(labels, String), 5)}`;
  const [absent, unseen] = [trained.difference(present), present.difference(trained)];
  return [
    absent.size > 0 &&
      `No ${rows} row has the ${formatClasses(absent)}: with the class absent, the scores cannot show whether the model finds it.`,
    unseen.size > 0 &&
      `No training row has the ${formatClasses(unseen)}, so the ${rows} rows that do count as errors.`,
  ].filter((note) => note !== false);
}

/** Warns if most rows of the rarest class, or of the positive class, are missed. */
export function describeRareClass(evaluation: Evaluation): string[] {
  const { actual, predicted, baseline, positiveClass } = evaluation;
  const { classes, probabilities: [frequencies] = [] } = baseline;
  if (!classes) return [];
  const label = positiveClass ?? classes[frequencies.indexOf(Math.min(...frequencies))];
  const frequency = frequencies[classes.indexOf(label)];
  const rows = [...actual.keys()].filter((i) => actual[i] === label);
  const hitCount = rows.filter((i) => predicted.values[i] === label).length;
  const isRare = frequency < (2 * RARE_FREQUENCY) / classes.length;
  if (!isRare || hitCount >= MIN_RECALL * rows.length) return [];
  const cost = Math.round((1 - frequency) / frequency / (classes.length - 1));
  return [
    `The class ${formatValue(label)} is rare (${formatPercent(frequency)} of rows), and the model finds ${hitCount} of its ${rows.length} validation rows, whatever the accuracy suggests. To flag more, set the cost of missing one with classCosts, such as --class-cost ${label}=${cost}.`,
  ];
}

/** Warns if the loss on later rows or new groups is much higher than on a random split. */
export function describeOptimism(
  evaluation: SplitEvaluation & SplitName,
  random: Evaluation,
): string[] {
  const [loss, randomLoss] = [evaluation.scores, random.scores].map(getLoss);
  if (loss <= MAX_LOSS_RATIO * randomLoss) return [];
  return [
    `On ${describeSplit(evaluation)}, ${getMetricName(evaluation)} is ${formatLoss(loss)}, against ${formatLoss(randomLoss)} on a random split. Expect the larger error on such rows.`,
  ];
}
