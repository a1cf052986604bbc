import { type MatrixView, range, type SparseMatrix, type Workspace } from "@tunekit/linalg";
import { COLUMN_PASS_NS, SPARSE_GRAM_COST } from "../cost-model.js";
import { type DesignSimd, designModule } from "../generated/design.js";
import { borrowWorkspace, type Design, estimateCenter, type WeightedColumns } from "./design.js";

/** The Gram matrix is formed from bands of rows with at most this many entries: 4 MB of links. */
const MAX_BAND_ENTRIES = 2 ** 18;

/** A CSC design. Given a `sample` of rows, it centers the columns that store every row. */
export class SparseDesign implements Design {
  readonly workspace: Workspace;
  readonly rows: number;
  readonly features: number;
  readonly shifts: Float64Array;
  readonly gramUpdateFraction = 1;
  readonly #simd: DesignSimd;
  readonly #starts: Int32Array;
  /** The address of the header that the Wasm functions take. */
  readonly #matrix: number;

  constructor(X: SparseMatrix, y: Float64Array, sample?: Int32Array) {
    const { rows, columns } = X;
    const onesStart = X.values.length;
    const [yStart, entryCount] = [onesStart + rows, onesStart + 2 * rows];
    // An entry is an f64 and an i32, a column has an i32 start, and a link has 16 bytes.
    const bytes = 12 * entryCount + 4 * columns + 16 * MAX_BAND_ENTRIES;
    this.rows = rows;
    this.features = columns;
    this.shifts = new Float64Array(columns + 2);
    this.workspace = borrowWorkspace(X, bytes);
    this.#simd = this.workspace.instantiate(designModule);
    const indices = this.workspace.allocateInt32(entryCount);
    const values = this.workspace.allocateFloat64(entryCount);
    indices.values.set(X.rowIndices);
    for (const start of [onesStart, yStart]) indices.values.set(range(rows), start);
    values.values.fill(1, onesStart).set(X.values);
    values.values.set(y, yStart);
    // Two addresses, then the starts of the features, the ones and y, and the end.
    const header = new Int32Array(columns + 5);
    header.set([values.address, indices.address]);
    this.#starts = header.subarray(2);
    this.#starts.set(X.columnStarts);
    this.#starts.set([yStart, entryCount], columns + 1);
    this.#matrix = this.workspace.allocateInt32(header).address;
    for (let j = 0; sample && j < columns; j++) {
      const start = this.#starts[j];
      if (this.#starts[j + 1] - start < rows) continue;
      this.shifts[j] = estimateCenter(X.values, start, sample);
      const column = values.getAddress(start);
      this.#simd.shiftScale(column, -this.shifts[j], 1, column, rows);
    }
  }

  estimatePassCost(j: number): number {
    const entryCount = this.#starts[j + 1] - this.#starts[j];
    return COLUMN_PASS_NS.call + COLUMN_PASS_NS.perSparseEntry * entryCount;
  }

  estimateGramCost(_: number, passCost: number): number {
    const { perRowNs, linkPasses } = SPARSE_GRAM_COST;
    return perRowNs * this.rows + passCost * (linkPasses + passCost / this.rows);
  }

  dot(j: number, vector: number): number {
    return this.#simd.sparseDot(this.#matrix, j, vector);
  }

  dotColumns(columnList: number, count: number, vector: number, out: number): void {
    this.#simd.dotSparseColumns(this.#matrix, columnList, count, vector, out);
  }

  weightedDot(j: number, weights: number, vector = 0): number {
    return this.#simd.sparseWeightedDot(this.#matrix, j, weights, vector);
  }

  addColumns(columnList: number, count: number, factors: number, vector: number): void {
    this.#simd.addSparseColumns(this.#matrix, columnList, count, factors, vector);
  }

  addWeightedColumn(j: number, factor: number, weights: number, vector: number): void {
    this.#simd.sparseWeightedAxpy(this.#matrix, j, factor, weights, vector);
  }

  addGram({ columns, rows, multipliers }: WeightedColumns, out: MatrixView, factor: number): void {
    const { workspace } = this;
    const simd = this.#simd;
    const count = columns.length;
    const bandRows = Math.min(this.rows, Math.ceil(MAX_BAND_ENTRIES / count));
    workspace.withScratch(() => {
      const cursors = workspace.allocateInt32(3 * count);
      const scattered = new Map<Float64Array, number>();
      for (const [k, j] of columns.entries()) {
        const weights = scattered.getOrInsertComputed(multipliers[k], (v) =>
          this.#scatter(rows, v),
        );
        cursors.values.set([this.#starts[j], this.#starts[j + 1], weights], 3 * k);
      }
      const heads = workspace.allocateInt32(bandRows).address;
      const values = workspace.allocateFloat64(count).address;
      const offsets = workspace.allocateInt32(count).address;
      const links = workspace.allocateBytes(16 * bandRows * count);
      const { address, stride } = out;
      const known = count - out.columns;
      for (let first = 0; first < this.rows; first += bandRows) {
        simd.linkRows(this.#matrix, cursors.address, count, first, bandRows, heads, links);
        simd.addOuterProducts(factor, heads, bandRows, values, offsets, address, stride, known);
      }
    });
  }

  /** The address of a scratch vector that holds `values` at `rows`, and zero elsewhere. */
  #scatter(rows: Int32Array, values: Float64Array): number {
    const { address, values: scattered } = this.workspace.allocateFloat64(this.rows);
    for (let i = 0; i < rows.length; i++) scattered[rows[i]] = values[i];
    return address;
  }
}
