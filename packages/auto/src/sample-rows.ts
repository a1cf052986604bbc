import { Random, take } from "@tunekit/linalg";

/** Returns `rows`, or a fixed pseudorandom subset of `maxCount` of them in the same order. */
export function sampleRows<T extends Int32Array | Float64Array>(rows: T, maxCount: number): T {
  if (rows.length <= maxCount) return rows;
  return take(rows, new Random().sample(rows.length, maxCount).sort());
}
