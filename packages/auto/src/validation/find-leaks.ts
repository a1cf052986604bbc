// Detects a column that determines the target alone, which is usually derived from it.
import { readCategories, readNumbers, type Table } from "@tunekit/data";
import { formatValue, Random, take } from "@tunekit/linalg";
import { countCodes, encodeLabels } from "@tunekit/model";
import { checkpoint } from "@tunekit/parallel";
import type { EncodedDataset } from "../dataset.js";
import type { ColumnProfile } from "../monitoring/training-profile.js";
import { selectTargets, type Targets } from "../predictions.js";

/** Bounds the sort of each column, and still holds 20 rows of a class of 1%. */
const MAX_SAMPLE_SIZE = 2000;

/** With fewer informative pairs of rows, one of many columns can order the target by chance. */
const MIN_PAIR_COUNT = 15;

/** The fraction of the target's variation that a leaking column may leave unexplained. */
const MAX_UNEXPLAINED = { regression: 0.005, classification: 0.03 };

/** Keeps the notes readable when many columns are copies of one. */
const MAX_NOTE_COUNT = 3;

/** Reads values that order the rows. Missing cells are one more value. */
function readSortKeys(table: Table, profile: ColumnProfile, rows: Int32Array): Float64Array {
  if (!("format" in profile))
    return new Float64Array(readCategories(table, profile.column, rows).codes);
  const values = readNumbers(table, profile.column, profile.format, rows);
  return values.map((value) => (Number.isNaN(value) ? Number.MAX_VALUE : value));
}

/**
 * Creates a function that estimates the fraction of the target's variation that a column leaves
 * unexplained, from the differences between rows that are adjacent in its order (von Neumann, 1941).
 * A numeric target is replaced by its ranks, so that outliers do not dominate.
 */
function createVariationEstimator(y: Targets): (keys: Float64Array) => number {
  const { codes } = encodeLabels("y", y);
  const counts = countCodes(codes);
  let rowCount = 0;
  const midranks = Array.from(counts, (count) => {
    rowCount += count;
    return rowCount - count / 2;
  });
  const measurePair = (a: number, b: number): number =>
    Array.isArray(y) ? Number(a !== b) : (midranks[a] - midranks[b]) ** 2;
  // The expected sum over the adjacent pairs of a random order.
  const total = counts.reduce(
    (sum, count, code) =>
      sum +
      (Array.isArray(y)
        ? count * (1 - count / y.length)
        : 2 * count * (midranks[code] - y.length / 2) ** 2),
    0,
  );
  const informativeCount = 2 * (y.length - Math.max(...counts));
  const unavoidable = midranks.slice(1).reduce((sum, _, k) => sum + measurePair(k, k + 1), 0);
  return (keys) => {
    if (informativeCount < 2 * MIN_PAIR_COUNT || 2 * unavoidable >= total) return 1;
    const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    const isTied = (rank: number): boolean => keys[order[rank]] === keys[order[rank - 1]];
    let [sum, pairCount] = [0, 0];
    for (let rank = 1; rank < order.length; rank++) {
      // The order of two repeated values is irrelevant: each is judged by its own rows.
      if (!isTied(rank) && isTied(rank - 1) && isTied(rank + 1)) continue;
      sum += measurePair(codes[order[rank]], codes[order[rank - 1]]);
      pairCount++;
    }
    return ((sum * y.length) / pairCount - unavoidable) / (total - unavoidable);
  };
}

/** Warns of each column that predicts the target almost exactly. */
export async function describeLeaks(
  { table, rows, y, summary }: EncodedDataset,
  profiles: ColumnProfile[],
  signal?: AbortSignal,
): Promise<string[]> {
  // The sample is shuffled, so that ties do not keep the order of a file that is sorted by the target.
  const sample = new Random().sample(rows.length, Math.min(rows.length, MAX_SAMPLE_SIZE));
  const estimateUnexplained = createVariationEstimator(selectTargets(y, sample));
  const notes: string[] = [];
  for (const profile of profiles) {
    await checkpoint(signal);
    const keys = readSortKeys(table, profile, take(rows, sample));
    if (estimateUnexplained(keys) > MAX_UNEXPLAINED[summary.task]) continue;
    const note = `The column ${formatValue(profile.column)} gives the target away: alone, it predicts ${formatValue(summary.target)} almost exactly. If that is a leak, unknown when you predict, list it in \`ignore\`.`;
    if (notes.push(note) === MAX_NOTE_COUNT) break;
  }
  return notes;
}
