// Scores predictions against targets and against the baseline, with optional row weights.
import { computeDotProduct, moments, normalizeWeights, range } from "@tunekit/linalg";
import {
  type Capabilities,
  computeConcordance,
  encodeLabels,
  type Label,
  logLoss,
} from "@tunekit/model";
import { decideClasses, type RowOutputs, type Targets } from "../predictions.js";

/** A score that ranks models. `discordance` is 1 − concordance, for risk scores. */
export type Metric = "rmse" | "logLoss" | "discordance";

/**
 * `rmse`, `mae` and `r2` are for regression. `auc`, `precision`, `recall` and `prAuc` refer to the positive
 * class; if there is none, the last three are means over the classes.
 */
export type Scores = Partial<
  Record<
    Metric | "mae" | "r2" | "concordance" | "accuracy" | "auc" | "precision" | "recall" | "prAuc",
    number
  >
>;

/** The result of flagging the rows whose probability of the positive class is at least `threshold`. */
export interface ThresholdPoint {
  threshold: number;
  precision: number;
  recall: number;
  flaggedFraction: number;
}

/** Predictions for rows that the model was not fitted to, with their scores. */
export interface Evaluation extends Pick<Capabilities, "predictsRisk" | "quantileLevel"> {
  actual: Targets;
  predicted: RowOutputs;
  weights?: Float64Array;
  scores: Scores;
  /** Always the mean, or the class frequencies, of the training rows. */
  baseline: RowOutputs;
  baselineScores: Scores;
  positiveClass?: Label;
  /** By descending threshold. */
  thresholdCurve?: ThresholdPoint[];
}

/** Enough points for a smooth chart, and few enough to print as JSON. */
const MAX_CURVE_POINTS = 100;

/** The score that ranks models: RMSE, log loss or discordance. */
export function getLoss({ rmse, logLoss, discordance }: Scores): number {
  return (rmse ?? logLoss ?? discordance) as number;
}

/** Computes the mean of `y`, or the frequency of each of its sorted classes. */
export function computeBaseline(y: Targets, weights?: Float64Array): Float64Array {
  if (!Array.isArray(y)) return Float64Array.of(moments(y, weights).mean);
  const { classes, codes } = encodeLabels("y", y);
  const frequencies = new Float64Array(classes.length);
  for (const [i, weight] of normalizeWeights(y.length, weights).entries())
    frequencies[codes[i]] += weight;
  return frequencies;
}

/** Computes the baseline's loss on the rows that it was fitted to: their deviation, or their entropy. */
export function computeBaselineLoss(y: Targets, weights?: Float64Array): number {
  if (!Array.isArray(y)) return moments(y, weights).deviation;
  return computeBaseline(y, weights).reduce((sum, p) => sum - (p && p * Math.log(p)), 0);
}

/** Computes each row's residual, or its log loss. A label outside `classes` has probability 0. */
export function computeRowErrors(actual: Targets, predicted: RowOutputs): Float64Array {
  const { values, classes = [], probabilities = [] } = predicted;
  if (!Array.isArray(actual)) return actual.map((value, i) => value - (values[i] as number));
  const loss = logLoss();
  const indices = new Map(classes.map((label, index) => [label, index]));
  return Float64Array.from(actual, (label, i) =>
    loss.value(1, probabilities[i][indices.get(label) ?? -1] ?? 0),
  );
}

function computeRootMeanSquare(values: Float64Array, weights: Float64Array): number {
  const { mean, deviation } = moments(values, weights);
  return Math.hypot(mean, deviation);
}

/** Scores `label` against all other classes. `weights` sum to 1, and the class has positive weight. */
function scoreClass(
  actual: Label[],
  { values, classes = [], probabilities = [] }: RowOutputs,
  weights: Float64Array,
  label: Label,
): { scores: Scores; curve: ThresholdPoint[] } {
  const column = classes.indexOf(label);
  const ranking = Float64Array.from(probabilities, (row) => row[column] ?? 0);
  const positiveWeights = weights.map((weight, i) => (actual[i] === label ? weight : 0));
  const positiveTotal = positiveWeights.reduce((a, b) => a + b);
  const order = range(actual.length)
    .filter((i) => weights[i] > 0)
    .sort((a, b) => ranking[b] - ranking[a]);
  const curve: ThresholdPoint[] = [];
  let [truePositives, flagged, prAuc, rocArea, lastRecall, lastFalsePositives] = [0, 0, 0, 0, 0, 0];
  for (const [rank, i] of order.entries()) {
    truePositives += positiveWeights[i];
    flagged += weights[i];
    if (ranking[i] === ranking[order[rank + 1]]) continue;
    const precision = truePositives / flagged;
    const recall = Math.min(1, truePositives / positiveTotal);
    prAuc += precision * (recall - lastRecall);
    rocArea += ((recall + lastRecall) / 2) * (flagged - truePositives - lastFalsePositives);
    [lastRecall, lastFalsePositives] = [recall, flagged - truePositives];
    curve.push({ threshold: ranking[i], precision, recall, flaggedFraction: Math.min(1, flagged) });
  }
  const isPredicted = Float64Array.from(values as Label[], (value) => Number(value === label));
  const hits = computeDotProduct(isPredicted, positiveWeights);
  const scores = {
    ...(lastFalsePositives > 0 && { auc: Math.min(1, rocArea / lastFalsePositives) }),
    precision: hits && hits / computeDotProduct(isPredicted, weights),
    recall: hits / positiveTotal,
    prAuc: Math.min(1, prAuc),
  };
  return { scores, curve };
}

/** Keeps points at even steps along the curve's path in recall and flagged fraction. */
function downsampleCurve(curve: ThresholdPoint[]): ThresholdPoint[] {
  const getStep = ({ recall, flaggedFraction }: ThresholdPoint): number =>
    Math.ceil(((recall + flaggedFraction) / 2) * MAX_CURVE_POINTS);
  return curve.filter((point, i) => !curve[i + 1] || getStep(curve[i + 1]) > getStep(point));
}

function computeScores(
  actual: Targets,
  predicted: RowOutputs,
  rowWeights?: Float64Array,
  positiveClass?: Label,
): { scores: Scores; curve?: ThresholdPoint[] } {
  const weights = normalizeWeights(actual.length, rowWeights);
  const errors = computeRowErrors(actual, predicted);
  if (!Array.isArray(actual)) {
    const rmse = computeRootMeanSquare(errors, weights);
    const { mean, deviation } = moments(actual, weights);
    const r2 = deviation > 0 ? 1 - (rmse / deviation) ** 2 : Number(rmse <= 1e-12 * Math.abs(mean));
    return { scores: { rmse, mae: computeDotProduct(errors.map(Math.abs), weights), r2 } };
  }
  const isCorrect = Float64Array.from(actual, (label, i) => Number(label === predicted.values[i]));
  const scores: Scores = {
    logLoss: computeDotProduct(errors, weights),
    accuracy: moments(isCorrect, rowWeights).mean,
  };
  const labels = new Set(actual.filter((_, i) => weights[i] > 0));
  if (positiveClass !== undefined) {
    if (!labels.has(positiveClass)) return { scores };
    const result = scoreClass(actual, predicted, weights, positiveClass);
    return { scores: { ...scores, ...result.scores }, curve: downsampleCurve(result.curve) };
  }
  const results = Array.from(
    labels,
    (label) => scoreClass(actual, predicted, weights, label).scores,
  );
  for (const key of ["precision", "recall", "prAuc"] as const)
    scores[key] = results.reduce((sum, result) => sum + (result[key] as number), 0) / labels.size;
  return { scores };
}

/** Scores `predicted`, and the constant `baseline` from {@link computeBaseline}. */
export function evaluatePredictions(
  actual: Targets,
  predicted: RowOutputs,
  options: {
    baseline: Float64Array;
    weights?: Float64Array;
    positiveClass?: Label;
    capabilities: Capabilities;
  },
): Evaluation {
  const { weights, positiveClass } = options;
  const { predictsRisk, quantileLevel } = options.capabilities;
  const baseline = predicted.classes
    ? decideClasses(new Array(actual.length).fill([...options.baseline]), predicted.classes)
    : { values: new Float64Array(actual.length).fill(options.baseline[0]) };
  function scoreOutputs(outputs: RowOutputs): ReturnType<typeof computeScores> {
    if (!predictsRisk) return computeScores(actual, outputs, weights, positiveClass);
    const { value } = computeConcordance(
      actual as Float64Array,
      outputs.values as Float64Array,
      weights,
    );
    return { scores: { discordance: 1 - value, concordance: value } };
  }
  const { scores, curve: thresholdCurve } = scoreOutputs(predicted);
  const baselineScores = scoreOutputs(baseline).scores;
  const results = { scores, baseline, baselineScores, positiveClass, thresholdCurve };
  return { actual, predicted, weights, predictsRisk, quantileLevel, ...results };
}
