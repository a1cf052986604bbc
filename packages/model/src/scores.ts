import {
  checkList,
  type DataVector,
  formatValue,
  type MatrixInput,
  moments,
  range,
  TunekitError,
  toMatrix,
  toVector,
} from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import type { Label } from "./estimator/contract.js";
import { encodeLabels } from "./labels.js";
import { meanLoss, PROBABILITY_FLOOR } from "./losses.js";

/** The root of the mean squared error. */
export function rmse(actual: DataVector, predicted: DataVector): number {
  const y = toVector("actual", actual);
  const errors = toVector("predicted", predicted, y.length).map((value, i) => value - y[i]);
  const { mean, deviation } = moments(errors);
  return Math.hypot(mean, deviation);
}

/** The mean absolute error. */
export function meanAbsoluteError(actual: DataVector, predicted: DataVector): number {
  return meanLoss("mae", actual, predicted);
}

/** The coefficient of determination. A constant target scores 1 if predicted exactly, else 0. */
export function r2(actual: DataVector, predicted: DataVector): number {
  const error = rmse(actual, predicted);
  const { mean, deviation } = moments(toVector("actual", actual));
  if (deviation > 0) return 1 - (error / deviation) ** 2;
  return error <= 1e-12 * Math.abs(mean) ? 1 : 0;
}

/** The fraction of predictions that equal the actual label. */
export function accuracy(actual: DataVector<Label>, predicted: DataVector<Label>): number {
  const actualLabels = encodeLabels("actual", actual);
  const predictedLabels = encodeLabels("predicted", predicted, actual.length);
  if (typeof actualLabels.classes[0] !== typeof predictedLabels.classes[0]) {
    const message = `Labels such as ${formatValue(actualLabels.classes[0])} cannot be compared with predictions such as ${formatValue(predictedLabels.classes[0])}.`;
    throw new TunekitError("invalid_input", message);
  }
  let correctCount = 0;
  const predictedCodes = actualLabels.classes.map((label) =>
    predictedLabels.classes.indexOf(label),
  );
  for (const [i, code] of actualLabels.codes.entries()) {
    if (predictedCodes[code] === predictedLabels.codes[i]) correctCount++;
  }
  return correctCount / actual.length;
}

/**
 * The multi-class log loss: the mean of −ln(probability of the true class). `probabilities` has a
 * column for each of `classes`, and a label outside them has probability 0.
 */
export function crossEntropy(
  actual: DataVector<Label>,
  probabilities: MatrixInput,
  classes: readonly Label[],
): number {
  const p = toMatrix("probabilities", probabilities);
  checkList("classes", classes, p.columns);
  const actualLabels = encodeLabels("actual", actual, p.rows);
  const columns = actualLabels.classes.map((label) => classes.indexOf(label));
  let sum = 0;
  for (const [i, code] of actualLabels.codes.entries()) {
    const probability = columns[code] < 0 ? 0 : p.get(i, columns[code]);
    sum -= Math.log(Math.max(PROBABILITY_FLOOR, probability));
  }
  return sum / p.rows;
}

/**
 * The area under the ROC curve for two classes, ties counting a half. `scores` must increase with the
 * probability of `positiveClass`: by default the label that sorts last, which is the second column
 * of `predictProba`.
 */
export function auc(
  actual: DataVector<Label>,
  scores: DataVector,
  options?: { positiveClass?: Label },
): number {
  const { classes, codes } = encodeLabels("auc: actual", actual);
  if (classes.length !== 2) {
    throw new TunekitError(
      "invalid_input",
      `auc: actual has ${classes.length} classes; expected 2.`,
    );
  }
  const { positiveClass } = readOptions("auc", options, {
    positiveClass: rule.optional(rule.oneOf(classes), classes[1]),
  });
  const s = toVector("auc: scores", scores, codes.length);
  const order = range(s.length).sort((a, b) => s[a] - s[b]);
  let negativeCount = 0;
  let area = 0;
  for (let k = 0; k < order.length; ) {
    const tied = [0, 0];
    for (const score = s[order[k]]; k < order.length && s[order[k]] === score; k++) {
      tied[Number(classes[codes[order[k]]] === positiveClass)]++;
    }
    area += tied[1] * (negativeCount + tied[0] / 2);
    negativeCount += tied[0];
  }
  return area / (negativeCount * (s.length - negativeCount));
}
