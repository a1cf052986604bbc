// Products of the columns of a CSC matrix with dense vectors. `matrix` is the address of a header of
// i32: the addresses of the f64 values and of the i32 row indices, then each column's first entry.
import { loadIndex } from "../../../linalg/assembly/lanes";

function getStart(matrix: usize, j: usize): usize {
  return load<usize>(matrix + (j << 2), 8);
}

function loadValue(values: usize, k: usize): f64 {
  return load<f64>(values + (k << 3));
}

/** The byte offset of entry k's row in a dense vector. */
function getRowOffset(indices: usize, k: usize): usize {
  return load<usize>(indices + (k << 2)) << 3;
}

/** Σ A[i, j]·x[i] */
export function sparseDot(matrix: usize, j: usize, x: usize): f64 {
  const values = load<usize>(matrix);
  const indices = load<usize>(matrix, 4);
  const end = getStart(matrix, j + 1);
  let evenSum: f64 = 0;
  let oddSum: f64 = 0;
  let k = getStart(matrix, j);
  for (; k + 1 < end; k += 2) {
    evenSum += loadValue(values, k) * load<f64>(x + getRowOffset(indices, k));
    oddSum += loadValue(values, k + 1) * load<f64>(x + getRowOffset(indices, k + 1));
  }
  if (k < end) evenSum += loadValue(values, k) * load<f64>(x + getRowOffset(indices, k));
  return evenSum + oddSum;
}

/** Σ A[i, j]·weights[i]·x[i]. If the address `x` is 0, x is column j itself. */
export function sparseWeightedDot(matrix: usize, j: usize, weights: usize, x: usize): f64 {
  const values = load<usize>(matrix);
  const indices = load<usize>(matrix, 4);
  let sum: f64 = 0;
  for (let k = getStart(matrix, j), end = getStart(matrix, j + 1); k < end; k++) {
    const offset = getRowOffset(indices, k);
    const value = loadValue(values, k);
    sum += value * load<f64>(weights + offset) * (x ? load<f64>(x + offset) : value);
  }
  return sum;
}

/** y[i] += a·A[i, j]·weights[i] */
export function sparseWeightedAxpy(
  matrix: usize,
  j: usize,
  a: f64,
  weights: usize,
  y: usize,
): void {
  const values = load<usize>(matrix);
  const indices = load<usize>(matrix, 4);
  for (let k = getStart(matrix, j), end = getStart(matrix, j + 1); k < end; k++) {
    const offset = getRowOffset(indices, k);
    const term = a * loadValue(values, k) * load<f64>(weights + offset);
    store<f64>(y + offset, load<f64>(y + offset) + term);
  }
}

/** y = Aᵀx, for the `n` columns listed at `columns`, or the first `n` if that address is 0. */
export function dotSparseColumns(matrix: usize, columns: usize, n: i32, x: usize, y: usize): void {
  for (let c = 0; c < n; c++, y += 8) store<f64>(y, sparseDot(matrix, loadIndex(columns, c), x));
}

/** y += Ax, for columns that are selected as in {@link dotSparseColumns}. */
export function addSparseColumns(matrix: usize, columns: usize, n: i32, x: usize, y: usize): void {
  const values = load<usize>(matrix);
  const indices = load<usize>(matrix, 4);
  for (let c = 0; c < n; c++) {
    const j = loadIndex(columns, c);
    const factor = loadValue(x, c);
    for (let k = getStart(matrix, j), end = getStart(matrix, j + 1); k < end; k++) {
      const target = y + getRowOffset(indices, k);
      store<f64>(target, load<f64>(target) + factor * loadValue(values, k));
    }
  }
}
