// Selects the subsets of rows whose marginal likelihoods are summed during tuning.
import { kdOrder } from "@tunekit/kernels/spatial";
import { type Matrix, type Random, range, take } from "@tunekit/linalg";
import { listGroupRows, renumberLabels } from "../training/rows.js";

/** The cost of tuning is cubic in a batch's rows, and linear in the number of batches. */
const MAX_SINGLE_BATCH_ROWS = 400;
const MAX_BATCH_ROWS = 280;
const MAX_BATCHES = 8;

/** Up to a few batches tune as well when smaller, given enough rows per tuned column. */
const MIN_BATCH_ROWS = 218;
const FEW_BATCHES = 3.5;
const BATCH_ROWS_PER_COLUMN = 14;

/** Batches are cut from a sample of this size, so that each spans a large part of the table. */
export const MAX_CANDIDATE_ROWS = 8000;

/** The first `size` of `rows`, after the rows of each of `groups` are moved next to its first. */
export function takeWholeGroups(rows: Int32Array, size: number, groups?: Int32Array): Int32Array {
  const grouped = groups
    ? take(rows, listGroupRows(renumberLabels(take(groups, rows))).flat())
    : rows;
  return grouped.slice(0, size);
}

/** `rows` in random order if there are more than `size`, cut by {@link takeWholeGroups}. */
export function sampleRows(
  rows: Int32Array,
  size: number,
  random: Random,
  groups?: Int32Array,
): Int32Array {
  const shuffled = rows.length > size ? take(rows, random.sample(rows.length)) : rows;
  return takeWholeGroups(shuffled, size, groups);
}

/**
 * The rows of each batch. A batch is a leaf of a k-d tree on `points`, so it has the table's own
 * density, which determines the length scales and the noise. Sparse points get random batches.
 */
export function selectBatches(points: Matrix, random: Random): Int32Array[] {
  const { rows, columns } = points;
  if (rows <= MAX_SINGLE_BATCH_ROWS) return [range(rows)];
  const neededSize = Math.max(MIN_BATCH_ROWS, BATCH_ROWS_PER_COLUMN * columns, rows / FEW_BATCHES);
  const count = Math.ceil(rows / Math.min(MAX_BATCH_ROWS, neededSize));
  const size = Math.ceil(rows / count);
  const order = points.format === "dense" ? kdOrder(points, size) : random.sample(rows);
  return Array.from(sampleRows(range(count), MAX_BATCHES, random), (batch) =>
    order.subarray(batch * size, (batch + 1) * size),
  );
}
