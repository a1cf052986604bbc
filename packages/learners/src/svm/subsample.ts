import { Random, take } from "@tunekit/linalg";
import { countCodes, selectData } from "@tunekit/model";
import { type Data, rescaleWeights, selectWeightedRows } from "../training/rows.js";

/** A sample keeps up to this many rows of each class, enough to place its boundary. */
const MIN_ROWS_PER_CLASS = 50;

/** A stratified sample of about `size` rows. It oversamples rare classes, and lowers their weights. */
function sampleStratified(
  y: Int32Array,
  weights: Float64Array,
  size: number,
  random: Random,
): [Int32Array, Float64Array] {
  const counts = countCodes(y);
  const minQuota = Math.min(MIN_ROWS_PER_CLASS, Math.ceil(size / (2 * counts.length)));
  const quotas = counts.map((count) =>
    Math.min(count, Math.max(minQuota, (count * size) / y.length)),
  );
  const remaining = quotas.slice();
  const rows = random
    .sample(y.length)
    .filter((row) => remaining[y[row]]-- > 0)
    .sort();
  return [rows, Float64Array.from(rows, (row) => (weights[row] * counts[y[row]]) / quotas[y[row]])];
}

/** The rows with a positive weight, subsampled to at most `size`. Their weights have mean 1. */
export function subsampleRows<D extends Data>(
  all: D,
  size: number,
  seed: number,
): D & { weights: Float64Array } {
  const data = selectWeightedRows(all);
  const { y, weights } = data;
  if (y.length <= size) return data;
  const random = new Random(seed);
  if (y instanceof Int32Array) {
    const [rows, adjusted] = sampleStratified(y, weights, size, random);
    return { ...selectData(data, rows), weights: rescaleWeights(rows.length, adjusted) };
  }
  const rows = random.sample(y.length, size).sort();
  return { ...selectData(data, rows), weights: rescaleWeights(size, take(weights, rows)) };
}
