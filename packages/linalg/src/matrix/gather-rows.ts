// Copies rows into column-major storage, in blocks of four columns or rows.
import type { VectorInput } from "../checks/vectors.js";

/** @internal Copies rows to `out`, whose column stride is `stride`. Indices are not validated. */
export function gatherRows(
  { rows, columns, values }: { rows: number; columns: number; values: Float64Array },
  rowIndices: Int32Array,
  out: Float64Array,
  stride = rowIndices.length,
): void {
  let j = 0;
  for (; j + 4 <= columns; j += 4)
    gatherFourColumns(values, j * rows, rows, rowIndices, out, j * stride, stride);
  for (; j < columns; j++) {
    for (let i = 0; i < rowIndices.length; i++)
      out[j * stride + i] = values[j * rows + rowIndices[i]];
  }
}

/** Loading four columns per iteration overlaps their cache misses, which halves the time. */
function gatherFourColumns(
  values: Float64Array,
  sourceStart: number,
  rows: number,
  rowIndices: Int32Array,
  out: Float64Array,
  targetStart: number,
  stride: number,
): void {
  for (let i = 0; i < rowIndices.length; i++) {
    const source = sourceStart + rowIndices[i];
    const target = targetStart + i;
    out[target] = values[source];
    out[target + stride] = values[source + rows];
    out[target + 2 * stride] = values[source + 2 * rows];
    out[target + 3 * stride] = values[source + 3 * rows];
  }
}

/** Copies up to four rows from `firstRow` to `out`. Returns false at the first non-finite value. */
export function copyFourRows(
  rows: ArrayLike<VectorInput>,
  firstRow: number,
  out: Float64Array,
): boolean {
  const rowCount = rows.length;
  // Indices past the end are clamped, so the last row is written again.
  const second = Math.min(firstRow + 1, rowCount - 1);
  const third = Math.min(firstRow + 2, rowCount - 1);
  const fourth = Math.min(firstRow + 3, rowCount - 1);
  const a = rows[firstRow];
  const b = rows[second];
  const c = rows[third];
  const d = rows[fourth];
  for (let j = 0, index = 0; index < out.length; j++, index += rowCount) {
    if (!(Number.isFinite(a[j]) && Number.isFinite(b[j]))) return false;
    if (!(Number.isFinite(c[j]) && Number.isFinite(d[j]))) return false;
    out[index + firstRow] = a[j];
    out[index + second] = b[j];
    out[index + third] = c[j];
    out[index + fourth] = d[j];
  }
  return true;
}
