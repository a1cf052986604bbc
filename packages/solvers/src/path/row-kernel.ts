import {
  addCrossProducts,
  type Block,
  Cholesky,
  copyUpperToLower,
  createMatrixView,
  DenseMatrix,
  range,
  Workspace,
} from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import type { DenseDesign } from "../design/dense-design.js";
import type { ProblemData } from "../problem-data.js";

/** Columns transposed at a time. Not a power of two, whose rows would share cache sets. */
const TRANSPOSE_WIDTH = 248;
/** Columns that stay in the cache between the products with Xᵀ and with X. */
const STRIP_WIDTH = 32;

/** Forming K costs about as much as this many matrix-free products. */
const FORMING_PASSES = { base: 12, perRow: 1 / 4 };

/** The linear kernel matrix K = ZZᵀ, where Z is the design with scaled columns. */
export class RowKernel {
  readonly #design: DenseDesign;
  readonly workspace: Workspace;
  readonly #scales: Float64Array;
  readonly #squaredScales: Float64Array;
  readonly #weights?: Float64Array;
  /** Matrix-free products left before K is formed. */
  #remainingPasses: number;
  #matrix?: Block;

  /** The workspace bytes that `count` kernels need. */
  static countBytes(rows: number, count: number): number {
    return 8 * rows * (count * (rows + 8) + TRANSPOSE_WIDTH);
  }

  /** K is formed at once if `isShared` by all folds, or else once products have cost as much. */
  constructor(data: ProblemData, workspace: Workspace, scales: Float64Array, isShared: boolean) {
    const { rows } = data.design;
    this.#design = data.design as DenseDesign;
    this.workspace = workspace;
    this.#scales = scales;
    this.#squaredScales = scales.map((scale) => scale * scale);
    this.#weights = data.weights;
    this.#remainingPasses = isShared ? 0 : FORMING_PASSES.base + FORMING_PASSES.perRow * rows;
  }

  /** K·u. */
  *multiply(u: Float64Array): Steps<Float64Array> {
    const matrix = this.#remainingPasses-- > 0 ? undefined : yield* this.#formMatrix();
    const workspace = matrix ? this.workspace : this.#design.workspace;
    return workspace.withScratch(() => {
      const vector = workspace.allocateFloat64(u).address;
      const out = workspace.allocateFloat64(u.length);
      if (matrix) workspace.simd.multiplySymmetric(matrix.address, u.length, vector, out.address);
      else this.#multiplyMatrixFree(vector, out.address);
      return out.values.slice();
    });
  }

  /** The coefficients on X's columns whose predictions are K·u. */
  computeCoef(u: Float64Array): Float64Array {
    const design = this.#design;
    return design.workspace.withScratch(() => {
      const vector = design.workspace.allocateFloat64(u).address;
      return this.#squaredScales.map((squaredScale, j) => squaredScale * design.dot(j, vector));
    });
  }

  /**
   * A matrix with one column per training row, whose rows have the same inner products with the
   * training rows as Z's do: the first columns of K's Cholesky factor, with those rows first.
   */
  *computeSquareRoot(train: Int32Array): Steps<DenseMatrix> {
    const { rows } = this.#design;
    const kernel = (yield* this.#formMatrix()).values;
    const order = [...new Set([...train, ...range(rows)])];
    const workspace = Workspace.borrow(8 * rows * rows);
    const { address, values: factor } = workspace.allocateFloat64(rows * rows);
    for (let b = 0; b < rows; b++)
      for (let a = 0; a <= b; a++) factor[b * rows + a] = kernel[order[b] * rows + order[a]];
    new Cholesky(workspace.simd, createMatrixView(address, rows));
    const root = new DenseMatrix({ rows, columns: train.length });
    for (let j = 0; j < train.length; j++)
      for (let i = j; i < rows; i++) root.values[j * rows + order[i]] = factor[i * rows + j];
    workspace.release();
    return root;
  }

  *#formMatrix(): Steps<Block> {
    if (this.#matrix) return this.#matrix;
    const workspace = this.workspace;
    const { rows, features } = this.#design;
    const matrix = workspace.allocateFloat64(rows * rows);
    const out = createMatrixView(matrix.address, rows);
    for (let first = 0; first < features; first += TRANSPOSE_WIDTH) {
      workspace.withScratch(() => {
        const { address, values } = workspace.allocateFloat64(rows * TRANSPOSE_WIDTH);
        const count = Math.min(TRANSPOSE_WIDTH, features - first);
        this.#transposeColumns(first, count, values);
        const panel = { address, stride: TRANSPOSE_WIDTH, rows: count, columns: rows };
        addCrossProducts(workspace.simd, panel, panel, out, { upper: true });
      });
      yield;
    }
    copyUpperToLower(workspace.simd, out);
    this.#matrix = matrix;
    return matrix;
  }

  /** out += Z(Zᵀ·vector), for addresses in the design's workspace. */
  #multiplyMatrixFree(vector: number, out: number): void {
    const { workspace, rows, features } = this.#design;
    const { simd } = workspace;
    const squaredScales = workspace.allocateFloat64(this.#squaredScales);
    const dots = workspace.allocateBytes(8 * STRIP_WIDTH);
    for (let first = 0; first < features; first += STRIP_WIDTH) {
      const count = Math.min(STRIP_WIDTH, features - first);
      const strip = this.#design.getColumnAddress(first);
      simd.dotColumns(strip, rows, 0, count, vector, dots);
      simd.multiply(dots, squaredScales.getAddress(first), dots, count);
      simd.addColumns(1, strip, rows, 0, count, dots, out);
    }
  }

  /** Writes `count` columns of Z as rows. A row of weight 0 may hold any value, so it is zeroed. */
  #transposeColumns(first: number, count: number, out: Float64Array): void {
    const { rows, workspace } = this.#design;
    const address = this.#design.getColumnAddress(first);
    const cells = new Float64Array(workspace.simd.memory.buffer, address, count * rows);
    for (let k = 0; k < count; k++) {
      const scale = this.#scales[first + k];
      for (let i = 0; i < rows; i++) out[i * TRANSPOSE_WIDTH + k] = cells[k * rows + i] * scale;
    }
    for (let i = 0; this.#weights && i < rows; i++)
      if (this.#weights[i] === 0) out.fill(0, i * TRANSPOSE_WIDTH, (i + 1) * TRANSPOSE_WIDTH);
  }
}
