import { addCrossProducts, getSubmatrixView, type MatrixView } from "./products.js";
import type { SimdFunctions } from "./workspace.js";

/** Columns per outer block. The block stays in the cache while the preceding columns of R stream. */
const BLOCK_SIZE = 32;

/** Columns per inner block, which scalar code factors. Also the block size of the inverse. */
const INNER_BLOCK_SIZE = 8;

/** The default relative pivot tolerance: a few thousand times the machine epsilon. */
const PIVOT_TOLERANCE = 1e-12;

/** Overwrites B with R⁻ᵀB, for the leading `B.rows` columns of an upper triangular R. */
function solveTransposed(simd: SimdFunctions, R: MatrixView, B: MatrixView): void {
  simd.solveTransposed(R.address, R.stride, B.address, B.stride, B.rows, B.columns);
}

/** The unblocked factorization. A pivot at or below `minPivots[offset + j]` becomes 0. */
function factorUnblocked(
  heap: Float64Array,
  A: MatrixView,
  minPivots: Float64Array,
  offset: number,
): void {
  for (let j = 0, column = A.address / 8; j < A.columns; j++, column += A.stride) {
    for (let i = 0, pivotColumn = A.address / 8; i <= j; i++, pivotColumn += A.stride) {
      let value = heap[column + i];
      for (let k = 0; k < i; k++) value -= heap[pivotColumn + k] * heap[column + k];
      if (i === j) heap[column + i] = value > minPivots[offset + j] ? Math.sqrt(value) : 0;
      else heap[column + i] = heap[pivotColumn + i] > 0 ? value / heap[pivotColumn + i] : 0;
    }
  }
}

/**
 * Completes the rows of R above the diagonal block at `start`, and returns that block, which then
 * holds its Schur complement.
 */
function eliminateBlock(
  simd: SimdFunctions,
  A: MatrixView,
  start: number,
  blockSize: number,
): MatrixView {
  const width = Math.min(blockSize, A.columns - start);
  const above = getSubmatrixView(A, 0, start, start, width);
  const diagonal = getSubmatrixView(A, start, start, width, width);
  if (start === 0) return diagonal;
  solveTransposed(simd, A, above);
  addCrossProducts(simd, above, above, diagonal, { factor: -1, upper: true });
  return diagonal;
}

/**
 * A = RᵀR for a symmetric positive semi-definite A, factored in place in its upper triangle by the
 * left-looking blocked algorithm.
 *
 * A linearly dependent column is dropped: its row of R and its entry of each solution are zero. That
 * still solves any consistent system, such as one with duplicate features.
 */
export class Cholesky {
  /** The numerical rank: the number of non-zero pivots. */
  rank = 0;
  readonly #simd: SimdFunctions;
  #factor: MatrixView;

  /** Drops each column whose squared pivot is at most `tolerance` times its diagonal entry. */
  constructor(simd: SimdFunctions, matrix: MatrixView, tolerance = PIVOT_TOLERANCE) {
    this.#simd = simd;
    this.#factor = matrix;
    for (let start = 0; start < matrix.columns; start += BLOCK_SIZE)
      this.#factorBlock(start, tolerance);
  }

  /** Factors `matrix` with the default tolerance, and yields after each block of columns. */
  static *factorInSteps(
    simd: SimdFunctions,
    matrix: MatrixView,
  ): Generator<undefined, Cholesky, void> {
    const cholesky = new Cholesky(simd, getSubmatrixView(matrix, 0, 0, 0, 0));
    cholesky.#factor = matrix;
    for (let start = 0; start < matrix.columns; start += BLOCK_SIZE) {
      cholesky.#factorBlock(start, PIVOT_TOLERANCE);
      yield;
    }
    return cholesky;
  }

  /** Overwrites the vector b at address `vector` with x = R⁻¹R⁻ᵀb, a solution of Ax = b. */
  solve(vector: number): void {
    const { address, stride, columns: size } = this.#factor;
    this.#simd.solveTransposed(address, stride, vector, size, size, 1);
    this.#simd.backSubstitute(address, stride, vector, size);
  }

  /** Writes the columns of R⁻ᵀ that start at `start` to `out`, omitting the zero rows above `start`. */
  computeInverseColumns(start: number, out: MatrixView): void {
    const values = new Float64Array(this.#simd.memory.buffer, out.address);
    for (let j = 0; j < out.columns; j++) {
      values.fill(0, j * out.stride, j * out.stride + out.rows);
      values[j * out.stride + j] = 1;
    }
    const trailing = getSubmatrixView(this.#factor, start, start, out.rows, out.rows);
    solveTransposed(this.#simd, trailing, out);
  }

  /** Overwrites R with the upper triangle of A⁻¹, which invalidates R. `scratch` has A's size. */
  invertInPlace(scratch: MatrixView): void {
    const R = this.#factor;
    const size = R.columns;
    const blocks: MatrixView[] = [];
    for (let start = 0; start < size; start += INNER_BLOCK_SIZE) {
      const width = Math.min(INNER_BLOCK_SIZE, size - start);
      const block = getSubmatrixView(scratch, start, start, size - start, width);
      this.computeInverseColumns(start, block);
      blocks.push(block);
    }
    const values = new Float64Array(this.#simd.memory.buffer, R.address);
    for (let j = 0; j < size; j++) values.fill(0, j * R.stride, j * R.stride + size);
    for (const block of blocks) {
      const start = size - block.rows;
      const end = start + block.columns;
      const preceding = getSubmatrixView(scratch, start, 0, block.rows, end);
      const target = getSubmatrixView(R, 0, start, end, block.columns);
      addCrossProducts(this.#simd, preceding, block, target);
    }
  }

  /** Factors the outer block of columns that starts at `start`. */
  #factorBlock(start: number, tolerance: number): void {
    const simd = this.#simd;
    const A = this.#factor;
    const heap = new Float64Array(simd.memory.buffer);
    const getDiagonal = (j: number): number => heap[A.address / 8 + (start + j) * (A.stride + 1)];
    const minPivots = new Float64Array(Math.min(BLOCK_SIZE, A.columns - start));
    for (let j = 0; j < minPivots.length; j++) {
      minPivots[j] = Math.max(0, tolerance * getDiagonal(j));
    }
    const block = eliminateBlock(simd, A, start, BLOCK_SIZE);
    for (let j = 0; j < block.columns; j += INNER_BLOCK_SIZE) {
      factorUnblocked(heap, eliminateBlock(simd, block, j, INNER_BLOCK_SIZE), minPivots, j);
    }
    for (let j = 0; j < block.columns; j++) this.rank += +(getDiagonal(j) > 0);
  }
}
