// Shared by the logistic and multinomial losses.
import { applyLog } from "./elementwise.js";

/** The weight of a class that has no rows, which keeps its initial score finite. */
const MIN_CLASS_WEIGHT = 1e-15;

/** The total weight of each class, where `codes` are in {0, …, classCount − 1}. */
export function sumClassWeights(
  codes: Float64Array,
  weights: Float64Array,
  classCount: number,
): Float64Array {
  const totals = new Float64Array(classCount).fill(MIN_CLASS_WEIGHT);
  for (let i = 0; i < codes.length; i++) totals[codes[i]] += weights[i];
  return totals;
}

/** Σ weight·p·log p, the convex conjugate of a log loss. `probabilities` is rows × classes, column-major. */
export function computeNegativeEntropy(probabilities: Float64Array, weights: Float64Array): number {
  const logs = probabilities.slice();
  applyLog(logs);
  let total = 0;
  for (let cell = 0; cell < logs.length; ) {
    for (let i = 0; i < weights.length; i++, cell++)
      total += weights[i] * probabilities[cell] * logs[cell];
  }
  return total;
}
