import type { SimdFunctions } from "./workspace.js";

/** A column-major matrix or submatrix in a workspace. */
export interface MatrixView {
  /** The byte address of the first element. */
  address: number;
  /** The number of elements between the starts of adjacent columns (BLAS's leading dimension). */
  stride: number;
  rows: number;
  columns: number;
}

/** The `rows` × `columns` submatrix of `matrix` whose first entry is (top, left). */
export function getSubmatrixView(
  { address, stride }: MatrixView,
  top: number,
  left: number,
  rows: number,
  columns: number,
): MatrixView {
  return { address: address + 8 * (left * stride + top), stride, rows, columns };
}

/** A contiguous column-major matrix at `address`. It is square unless `columns` is given. */
export function createMatrixView(address: number, rows: number, columns = rows): MatrixView {
  return { address, stride: rows, rows, columns };
}

/** The rows and columns of one block of A, which fits in the L2 cache while B is streamed. */
const BLOCK_ROWS = 512;
const BLOCK_COLUMNS = 64;
/** Columns per block of the transposed copy: few enough that the written pages stay in the TLB. */
const COPY_BLOCK_COLUMNS = 16;

/**
 * Computes C += factor·AᵀB (BLAS gemm), where C is `a.columns` × `b.columns`. With `upper`, only
 * C's upper triangle is guaranteed to be updated, which halves the work for a symmetric product.
 */
export function addCrossProducts(
  simd: SimdFunctions,
  a: MatrixView,
  b: MatrixView,
  c: MatrixView,
  { factor = 1, upper = false }: { factor?: number; upper?: boolean } = {},
): void {
  const heap = new Float64Array(simd.memory.buffer);
  for (let k = 0; k < a.rows; k += BLOCK_ROWS) {
    const depth = Math.min(BLOCK_ROWS, a.rows - k);
    for (let first = 0; first < a.columns; first += BLOCK_COLUMNS) {
      for (let j = upper ? first : 0; j < b.columns; j += 2) {
        const last = Math.min(first + BLOCK_COLUMNS, a.columns, upper ? j + 2 : a.columns);
        const columnB = b.address + 8 * (j * b.stride + k);
        const hasSecondColumn = j + 1 < b.columns;
        for (let i = first; i < last; ) {
          const columnA = a.address + 8 * (i * a.stride + k);
          const target = c.address + 8 * (j * c.stride + i);
          if (hasSecondColumn && i + 4 <= a.columns) {
            simd.multiplyTile(
              columnA,
              a.stride,
              columnB,
              b.stride,
              target,
              c.stride,
              depth,
              factor,
            );
            i += 4;
            continue;
          }
          heap[target / 8] += factor * simd.dot(columnA, columnB, depth);
          if (hasSecondColumn) {
            heap[target / 8 + c.stride] +=
              factor * simd.dot(columnA, columnB + 8 * b.stride, depth);
          }
          i++;
        }
      }
    }
  }
}

/** Copies the upper triangle of a square matrix to its lower triangle. */
export function copyUpperToLower(
  simd: SimdFunctions,
  { address, stride, columns }: MatrixView,
): void {
  const values = new Float64Array(simd.memory.buffer, address);
  for (let first = 0; first < columns; first += COPY_BLOCK_COLUMNS) {
    for (let j = first + 1; j < columns; j++) {
      const last = Math.min(j, first + COPY_BLOCK_COLUMNS);
      for (let i = first; i < last; i++) values[i * stride + j] = values[j * stride + i];
    }
  }
}
