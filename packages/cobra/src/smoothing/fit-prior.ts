import { normalizeWeights } from "@tunekit/linalg";
import type { ClassificationData } from "@tunekit/model";

/** Expectation-maximization iterations, which are ample for a single mixture weight. */
const EM_ITERATIONS = 50;

/**
 * Fits the mixture (1 − ε)·vote + ε·class frequencies, and returns its second term. The Brier score
 * barely penalizes a confident error, so ε maximizes the likelihood of the `heldOut` votes, with
 * one pseudo-count for each component.
 */
export function fitPrior(
  { y, weights, classes }: Omit<ClassificationData, "X">,
  heldOut: Float64Array,
): Float64Array {
  const rows = y.length;
  const shares = normalizeWeights(rows, weights);
  const frequencies = new Float64Array(classes.length);
  for (let row = 0; row < rows; row++) frequencies[y[row]] += shares[row];

  const trueClassVotes = shares.map((_, row) => Math.max(0, heldOut[y[row] * rows + row]));
  const scored = [...y.keys()].filter((row) => shares[row] > 0 && trueClassVotes[row] >= 0);
  const meanShare = scored.reduce((sum, row) => sum + shares[row], 0) / scored.length || 1;
  let epsilon = 1 / (scored.length + 2);
  for (let step = 0; step < EM_ITERATIONS; step++) {
    let priorCount = 1;
    for (const row of scored) {
      const priorMass = epsilon * frequencies[y[row]];
      const responsibility = priorMass / (priorMass + (1 - epsilon) * trueClassVotes[row]) || 0;
      priorCount += (shares[row] / meanShare) * responsibility;
    }
    epsilon = priorCount / (scored.length + 2);
  }
  return frequencies.map((frequency) => epsilon * frequency);
}
