// The sampling uncertainty of a loss, and of the difference between two losses on the same rows.
import { addScaled, moments, norm, normalizeWeights } from "@tunekit/linalg";
import { computeConcordance } from "@tunekit/model";
import type { RowOutputs } from "../predictions.js";
import { computeRowErrors, type Evaluation } from "./scores.js";

/** Rows with their targets and weights. Rows that share a cluster may have correlated errors. */
export interface Sample extends Pick<Evaluation, "actual" | "weights" | "predictsRisk"> {
  clusters?: Int32Array;
}

/** A difference within this many standard errors is attributed to chance (about 95% confidence). */
const SIGNIFICANT_DIFFERENCE = 2;

/** Computes the loss, and each row's first-order contribution to its deviation (the delta method). */
function linearizeLoss(
  { actual, weights, predictsRisk }: Sample,
  predicted: RowOutputs,
): { loss: number; influences: Float64Array } {
  if (predictsRisk) {
    const { value, influences } = computeConcordance(
      actual as Float64Array,
      predicted.values as Float64Array,
      weights,
    );
    return { loss: 1 - value, influences: influences.map((influence) => -influence) };
  }
  const errors = computeRowErrors(actual, predicted);
  const { mean, deviation } = moments(errors, weights);
  const loss = predicted.classes ? mean : Math.hypot(mean, deviation);
  const influences = normalizeWeights(errors.length, weights).map((weight, i) =>
    predicted.classes
      ? weight * (errors[i] - loss)
      : loss && (weight * loss * ((errors[i] / loss) ** 2 - 1)) / 2,
  );
  return { loss, influences };
}

/** The cluster-robust standard error of a sum of `influences`. */
function sumInfluences(influences: Float64Array, clusters?: Int32Array): number {
  const sums = new Map<number, number>();
  for (const [i, value] of influences.entries()) {
    const cluster = clusters?.[i] ?? i;
    sums.set(cluster, (sums.get(cluster) ?? 0) + value);
  }
  return norm([...sums.values()]) * Math.sqrt(sums.size / Math.max(1, sums.size - 1));
}

/** Estimates the standard error of the RMSE or log loss of `predicted`. */
export function computeStandardError(sample: Sample, predicted: RowOutputs): number {
  return sumInfluences(linearizeLoss(sample, predicted).influences, sample.clusters);
}

/** Whether `predicted` has a significantly lower loss than `other`, by a paired test. */
export function isSignificantlyBetter(
  sample: Sample,
  predicted: RowOutputs,
  other: RowOutputs,
): boolean {
  const [a, b] = [predicted, other].map((outputs) => linearizeLoss(sample, outputs));
  const standardError = sumInfluences(addScaled(a.influences, -1, b.influences), sample.clusters);
  return b.loss - a.loss > SIGNIFICANT_DIFFERENCE * standardError;
}
