// Encodes the rows of a LIBSVM file, whose features are the indices that occur in training.
import { SparseMatrix } from "@tunekit/linalg";
import { formatCount } from "../errors.js";
import type { SparseRows } from "../table.js";

/** Returns the sorted LIBSVM indices that occur in `rows`, and the mean count of values per row. */
export function findUsedIndices(
  { rowStarts, indices }: SparseRows,
  rows: Int32Array,
): { indices: Int32Array; valuesPerRow: number } {
  let maxIndex = 0;
  for (let k = 0; k < indices.length; k++) maxIndex = Math.max(maxIndex, indices[k]);
  const isUsed = new Uint8Array(maxIndex + 1);
  const used: number[] = [];
  let valueCount = 0;
  for (let i = 0; i < rows.length; i++) {
    for (let k = rowStarts[rows[i]], end = rowStarts[rows[i] + 1]; k < end; k++, valueCount++) {
      if (!isUsed[indices[k]]) used.push(indices[k]);
      isUsed[indices[k]] = 1;
    }
  }
  return { indices: Int32Array.from(used).sort(), valuesPerRow: valueCount / rows.length };
}

/** Copies `rows` to a matrix. An index that is not in `trainingIndices` is ignored, with a note. */
export function encodeIndexedRows(
  { rowStarts, indices, values }: SparseRows,
  trainingIndices: Int32Array,
  rows: Int32Array,
): { X: SparseMatrix; notes: string[] } {
  // Features are stored plus 1, so that memory pages of unused indices stay zero and uncommitted.
  const featureByIndex = new Int32Array((trainingIndices.at(-1) ?? 0) + 1);
  for (let j = 0; j < trainingIndices.length; j++) featureByIndex[trainingIndices[j]] = j + 1;
  let unseenCount = 0;
  const X = SparseMatrix.fromEntries(rows.length, trainingIndices.length, (addEntry) => {
    unseenCount = 0;
    for (let i = 0; i < rows.length; i++) {
      for (let k = rowStarts[rows[i]], end = rowStarts[rows[i] + 1]; k < end; k++) {
        const feature = indices[k] < featureByIndex.length ? featureByIndex[indices[k]] : 0;
        if (feature === 0) unseenCount++;
        else if (values[k] !== 0) addEntry(i, feature - 1, values[k]);
      }
    }
  });
  const note = `Ignored ${formatCount(unseenCount, "value")} at indices not seen in training.`;
  return { X, notes: unseenCount > 0 ? [note] : [] };
}
