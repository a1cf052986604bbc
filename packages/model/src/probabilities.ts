// Conversions of per-class scores. They run inside `predict`, and do not validate their input.
import type { DenseMatrix } from "@tunekit/linalg";
import type { Probabilities } from "./estimator/contract.js";

/** The argmax over `scores[first + c * stride]` for c below `classes`. Ties go to the first. */
export function findArgmaxClass(
  scores: ArrayLike<number>,
  first: number,
  stride: number,
  classes: number,
): number {
  let best = 0;
  for (let c = 1; c < classes; c++) {
    if (scores[first + c * stride] > scores[first + best * stride]) best = c;
  }
  return best;
}

/** Scales each row of non-negative scores to sum to 1, in place. A row of zeros becomes uniform. */
export function normalizeRows(scores: DenseMatrix): Probabilities {
  const { rows, columns, values } = scores;
  for (let i = 0; i < rows; i++) {
    let total = 0;
    for (let k = i; k < values.length; k += rows) total += values[k];
    for (let k = i; k < values.length; k += rows) {
      values[k] = total === 0 ? 1 / columns : values[k] / total;
    }
  }
  return scores;
}

/** Turns each row of scores into probabilities in place, without overflow. */
export function applySoftmax(scores: DenseMatrix): Probabilities {
  const { rows, values } = scores;
  for (let i = 0; i < rows; i++) {
    let maxScore = -Infinity;
    for (let k = i; k < values.length; k += rows) maxScore = Math.max(maxScore, values[k]);
    for (let k = i; k < values.length; k += rows) values[k] = Math.exp(values[k] - maxScore);
  }
  return normalizeRows(scores);
}
