import { Random, take } from "@tunekit/linalg";
import { createDataset, type Dataset, type Samples } from "../data/dataset.js";

/** Bounds the run time of kfc-procedure, whose cost is quadratic in the row count. */
const MAX_ROWS = 3000;
/** The default of scikit-learn's `train_test_split`. */
const TRAIN_FRACTION = 0.75;

/** Returns the index of the first occurrence of each distinct (features, target) row. */
export function findDistinctRows({ X, y }: Samples): Int32Array {
  const firstIndexByKey = new Map<string, number>();
  for (const [i, row] of X.toRows().entries()) {
    const key = `${row}:${y[i]}`;
    if (!firstIndexByKey.has(key)) firstIndexByKey.set(key, i);
  }
  return Int32Array.from(firstIndexByKey.values());
}

/**
 * Samples at most `MAX_ROWS` of `distinctIndices` and splits them into training and test rows.
 * Excluding duplicates prevents leakage from the training set into the test set.
 */
export function createAccuracySplit(
  rows: Samples,
  distinctIndices: Int32Array,
  seed: number,
): Dataset {
  const sampleCount = Math.min(distinctIndices.length, MAX_ROWS);
  const sampledIndices = take(
    distinctIndices,
    new Random(seed).sample(distinctIndices.length, sampleCount),
  );
  const trainCount = Math.round(TRAIN_FRACTION * sampleCount);
  return createDataset(
    { ...rows, X: rows.X.toDense() },
    seed,
    sampledIndices.slice(0, trainCount),
    sampledIndices.slice(trainCount),
  );
}
