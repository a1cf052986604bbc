// Triangular solves. Matrices are column-major; strides count elements.
import { multiplyTile } from "./products";
import { axpy, dot } from "./vector";

/** The block size of inner products, chosen so that four columns of R fit in the L1 cache. */
const BLOCK_DEPTH = 512;

function invertPivot(pivot: usize): f64 {
  return load<f64>(pivot) > 0 ? 1 / load<f64>(pivot) : 0;
}

/**
 * Forward substitution with the 4 × 4 diagonal block at `r`, for `columns` right-hand sides at `b`.
 */
function solveDiagonalBlock(
  r: usize,
  strideBytesR: usize,
  b: usize,
  strideBytesB: usize,
  columns: i32,
): void {
  const r1 = r + strideBytesR;
  const r2 = r1 + strideBytesR;
  const r3 = r2 + strideBytesR;
  const d0 = invertPivot(r);
  const d1 = invertPivot(r1 + 8);
  const d2 = invertPivot(r2 + 16);
  const d3 = invertPivot(r3 + 24);
  for (; columns > 0; columns--, b += strideBytesB) {
    const x0 = d0 * load<f64>(b);
    const x1 = d1 * (load<f64>(b, 8) - load<f64>(r1) * x0);
    const x2 = d2 * (load<f64>(b, 16) - load<f64>(r2) * x0 - load<f64>(r2, 8) * x1);
    const partialSum = load<f64>(r3) * x0 + load<f64>(r3, 8) * x1 + load<f64>(r3, 16) * x2;
    store<f64>(b, x0);
    store<f64>(b, x1, 8);
    store<f64>(b, x2, 16);
    store<f64>(b, d3 * (load<f64>(b, 24) - partialSum), 24);
  }
}

/** Overwrites B with R⁻ᵀB, for an upper triangular R. A row whose pivot is 0 becomes 0. */
export function solveTransposed(
  r: usize,
  strideR: i32,
  b: usize,
  strideB: i32,
  rows: i32,
  columns: i32,
): void {
  const strideBytesR = (<usize>strideR) << 3;
  const strideBytesB = (<usize>strideB) << 3;
  const tiledRows = rows & ~3;
  const pairedColumns = columns & ~1;
  for (let startRow = 0; startRow < tiledRows && pairedColumns > 0; startRow += 4) {
    const panel = r + <usize>startRow * strideBytesR;
    for (let k = 0; k < startRow; k += BLOCK_DEPTH) {
      const depth = min(BLOCK_DEPTH, startRow - k);
      for (let j = 0, x = b; j < pairedColumns; j += 2, x += 2 * strideBytesB) {
        multiplyTile(
          panel + 8 * k,
          strideR,
          x + 8 * k,
          strideB,
          x + 8 * startRow,
          strideB,
          depth,
          -1,
        );
      }
    }
    solveDiagonalBlock(
      panel + 8 * startRow,
      strideBytesR,
      b + 8 * startRow,
      strideBytesB,
      pairedColumns,
    );
  }
  for (let j = 0; j < columns; j++, b += strideBytesB) {
    for (let i = j < pairedColumns ? tiledRows : 0; i < rows; i++) {
      const column = r + <usize>i * strideBytesR;
      const residual = load<f64>(b + 8 * i) - dot(column, b, i);
      store<f64>(b + 8 * i, residual * invertPivot(column + 8 * i));
    }
  }
}

/** Overwrites the vector b with R⁻¹b, for an upper triangular R. A row whose pivot is 0 becomes 0. */
export function backSubstitute(r: usize, stride: i32, b: usize, rows: i32): void {
  for (let j = rows - 1; j >= 0; j--) {
    const column = r + <usize>j * ((<usize>stride) << 3);
    const value = load<f64>(b + 8 * j) * invertPivot(column + 8 * j);
    store<f64>(b + 8 * j, value);
    axpy(-value, column, b, j);
  }
}
