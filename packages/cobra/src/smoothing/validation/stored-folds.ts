import type { Fold } from "@tunekit/model";
import { drawValidationSample, type Population, type ValidationSample } from "./draw-sample.js";

/**
 * A fold in a fitted model. Storing the excluded rows instead of the training rows makes the size
 * of k folds independent of k.
 */
export interface StoredFold {
  /** The validation rows, subsampled if the data is large. */
  val: Int32Array;
  /** Each validation row's weight in the loss, up to a factor common to all folds. */
  lossWeights: Float64Array;
  excluded: Int32Array;
}

/** Returns the indices below `count` that are not in `rows`. */
export function computeComplement(rows: Int32Array, count: number): Int32Array {
  const isListed = new Uint8Array(count);
  for (let i = 0; i < rows.length; i++) isListed[rows[i]] = 1;
  const others = new Int32Array(count);
  let size = 0;
  for (let row = 0; row < count; row++) if (!isListed[row]) others[size++] = row;
  return others.slice(0, size);
}

/**
 * Converts `folds` for storage. Above `maxRows`, they validate a sample with inverse-probability
 * weights. `isUniform` then marks the rows of the sample's uniform part.
 */
export function createStoredFolds(
  folds: Fold[],
  rows: Population,
  maxRows: number,
  { seed, scale }: { seed: number; scale: unknown },
): { folds: StoredFold[]; isUniform?: Uint8Array } {
  const { y, weights } = rows;
  const validatedCount = folds.reduce((sum, { val }) => sum + val.length, 0);
  let sample: ValidationSample | undefined;
  if (Math.min(y.length, validatedCount) > maxRows) {
    const validationCounts = new Int32Array(y.length);
    for (const { val } of folds) for (const row of val) validationCounts[row]++;
    sample = drawValidationSample(rows, validationCounts, maxRows, seed);
  }
  const stored = folds.flatMap(({ train, val }) => {
    // Folds count by their total weight, or equally with `scale: false`, as in kfc-procedure.
    const divisor = scale === false ? val.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0) : 1;
    const sampledRows = sample ? val.filter((row) => sample.probabilities[row] > 0) : val.slice();
    const lossWeights = new Float64Array(sampledRows).map(
      (row) => (weights?.[row] ?? 1) / divisor / (sample?.probabilities[row] ?? 1),
    );
    return sampledRows.length > 0
      ? [{ val: sampledRows, lossWeights, excluded: computeComplement(train, y.length) }]
      : [];
  });
  return { folds: stored, isUniform: sample?.isUniform };
}
