import {
  addCrossProducts,
  createMatrixView,
  type DenseMatrix,
  gatherRows,
  type MatrixView,
  range,
  type Workspace,
} from "@tunekit/linalg";
import { COLUMN_PASS_NS, DENSE_GRAM_PASSES, DENSE_GRAM_UPDATE_FRACTION } from "../cost-model.js";
import { areEqualLists } from "../loss/explicit-hessian.js";
import { borrowWorkspace, type Design, estimateCenter, type WeightedColumns } from "./design.js";
import { QuantizedDesign } from "./quantized-design.js";

/** Rows gathered at a time. With a power of two, the columns would share cache sets. */
export const GRAM_CHUNK_ROWS = 496;
/** A tall X of this many cells is copied to Wasm on demand; the Gram form needs no copy. */
const MIN_DEFERRED_CELLS = 1e6;

/** The fields of a dense matrix that a design reads. */
export type DenseCells = Pick<DenseMatrix, "rows" | "columns" | "values">;

/** The {@link Design.shifts} that center each column on a `sample` of rows, or zeros. */
export function computeShifts(X: DenseCells, sample?: Int32Array): Float64Array {
  const { rows, columns, values } = X;
  const shifts = new Float64Array(columns + 2);
  for (let j = 0; sample && j < columns; j++) shifts[j] = estimateCenter(values, j * rows, sample);
  return shifts;
}

/** A dense, column-major design. */
export class DenseDesign implements Design {
  readonly workspace: Workspace;
  readonly rows: number;
  readonly features: number;
  readonly shifts: Float64Array;
  readonly quantized?: QuantizedDesign;
  readonly gramUpdateFraction = DENSE_GRAM_UPDATE_FRACTION;
  /** The address of the first cell. */
  readonly #cells: number;
  /** X, while its copy to Wasm memory is deferred. */
  #deferredX?: DenseCells;

  constructor(X: DenseCells, y: Float64Array, shifts: Float64Array) {
    const { rows, columns, values } = X;
    const quantizedBytes = QuantizedDesign.countBytes(rows, columns + 1);
    this.rows = rows;
    this.features = columns;
    this.shifts = shifts;
    this.workspace = borrowWorkspace(X, 8 * rows * (columns + 2) + quantizedBytes);
    this.#cells = this.workspace.allocateBytes(8 * rows * (columns + 2));
    this.#getColumnsView(columns, 2).fill(1).set(y, rows);
    const isTall = rows >= columns && quantizedBytes === 0;
    if (isTall && values.length >= MIN_DEFERRED_CELLS) this.#deferredX = X;
    else this.#copyToWorkspace(X);
    if (quantizedBytes > 0)
      this.quantized = new QuantizedDesign(
        this.workspace,
        createMatrixView(this.#cells, rows, columns + 1),
      );
  }

  estimatePassCost(): number {
    return COLUMN_PASS_NS.call + COLUMN_PASS_NS.perDenseRow * this.rows;
  }

  estimateGramCost(count: number, passCost: number): number {
    return passCost * (DENSE_GRAM_PASSES.gather + DENSE_GRAM_PASSES.perColumn * count);
  }

  dot(j: number, vector: number): number {
    return this.workspace.simd.dot(this.getColumnAddress(j), vector, this.rows);
  }

  dotColumns(columnList: number, count: number, vector: number, out: number): void {
    const cells = this.getColumnAddress(0);
    this.workspace.simd.dotColumns(cells, this.rows, columnList, count, vector, out);
  }

  weightedDot(j: number, weights: number, vector = this.getColumnAddress(j)): number {
    return this.workspace.simd.weightedDot(weights, this.getColumnAddress(j), vector, this.rows);
  }

  addColumns(columnList: number, count: number, factors: number, vector: number): void {
    const cells = this.getColumnAddress(0);
    this.workspace.simd.addColumns(1, cells, this.rows, columnList, count, factors, vector);
  }

  addWeightedColumn(j: number, factor: number, weights: number, vector: number): void {
    this.workspace.simd.weightedAxpy(factor, weights, this.getColumnAddress(j), vector, this.rows);
  }

  addGram({ columns, rows, multipliers }: WeightedColumns, out: MatrixView, factor: number): void {
    const { workspace } = this;
    const { simd } = workspace;
    const knownCount = columns.length - out.columns;
    const stride = Math.min(GRAM_CHUNK_ROWS, rows.length + (rows.length % 2));
    if (this.#deferredX && !areEqualLists(columns, range(this.features + 2)))
      this.#copyToWorkspace(this.#deferredX);
    const deferredX = this.#deferredX;
    workspace.withScratch(() => {
      const rowList = workspace.allocateInt32(rows);
      const weights = workspace.allocateFloat64(stride);
      const chunk = workspace.allocateFloat64(stride * columns.length);
      for (let first = 0; first < rows.length; first += stride) {
        const chunkRows = Math.min(stride, rows.length - first);
        const indices = rowList.getAddress(first);
        if (deferredX)
          gatherRows(deferredX, rows.subarray(first, first + chunkRows), chunk.values, stride);
        for (let k = 0; k < columns.length; k++) {
          if (k === 0 || multipliers[k] !== multipliers[k - 1]) {
            weights.values.set(multipliers[k].subarray(first, first + chunkRows));
          }
          const j = columns[k];
          const target = chunk.getAddress(k * stride);
          if (deferredX && j < this.features) {
            simd.shiftScale(target, -this.shifts[j], 1, target, chunkRows);
            simd.multiply(target, weights.address, target, chunkRows);
          } else {
            const column = this.#cells + 8 * j * this.rows;
            simd.gatherWeighted(column, indices, weights.address, target, chunkRows);
          }
        }
        const knownPanel = { address: chunk.address, stride, rows: chunkRows, columns: knownCount };
        const address = chunk.getAddress(knownCount * stride);
        const newPanel = { ...knownPanel, address, columns: out.columns };
        const diagonalBlock = { ...out, address: out.address + 8 * knownCount };
        addCrossProducts(simd, knownPanel, newPanel, out, { factor });
        addCrossProducts(simd, newPanel, newPanel, diagonalBlock, { factor, upper: true });
      }
    });
  }

  /** The address of column j in the workspace. Columns are contiguous. */
  getColumnAddress(j: number): number {
    if (this.#deferredX) this.#copyToWorkspace(this.#deferredX);
    return this.#cells + 8 * j * this.rows;
  }

  #getColumnsView(first: number, count: number): Float64Array {
    const { buffer } = this.workspace.simd.memory;
    return new Float64Array(buffer, this.#cells + 8 * first * this.rows, count * this.rows);
  }

  #copyToWorkspace({ values }: DenseCells): void {
    const { rows } = this;
    const cells = this.#getColumnsView(0, this.features);
    this.#deferredX = undefined;
    for (let j = 0; j < this.features; j++) {
      cells.set(values.subarray(j * rows, (j + 1) * rows), j * rows);
      const column = this.getColumnAddress(j);
      this.workspace.simd.shiftScale(column, -this.shifts[j], 1, column, rows);
    }
  }
}
