import { Workspace } from "@tunekit/linalg";
import { type TreeTrainingSimd, treeTrainingModule } from "../generated/tree-training.js";
import type { BinnedDataset } from "./binned-dataset.js";
import { buildSparseIndex, SparseTranspose } from "./sparse-columns.js";

/**
 * One column, restricted to a node: `count` row indices at `rowsAddress`, and a bin per dataset row
 * at `binsAddress`.
 */
export interface NodeColumn {
  column: number;
  /** The column's bin count in the whole dataset. */
  binCount: number;
  count: number;
  rowsAddress: number;
  binsAddress: number;
  /** The bin of the node's rows that are not listed; −1 for a dense column. */
  defaultBin: number;
}

/** A bound on the workspace that a tree learner needs per row, per-bin arrays included. */
const BYTES_PER_ROW = 112;

/** Costs relative to one sparse lookup: starting on a column, transposing a value, resetting a column. */
const COLUMN_COST = 10;
const VALUE_COST = 4;
const RESET_COST = 1 / 16;

/** The rows of a growing tree, permuted so that each node is a contiguous range of `order`. */
export class DataPartition {
  readonly dataset: BinnedDataset;
  /** Allocated at its final size, so views of it stay valid. */
  readonly workspace: Workspace;
  readonly simd: TreeTrainingSimd;
  /** A view of the whole workspace. */
  readonly heap: Int32Array;
  readonly order: Int32Array;
  readonly orderAddress: number;
  readonly #binsAddress: number;
  readonly #scratchAddress: number;
  /** If `#isStamped`, the selected node's rows are those whose stamp equals `#stamp`. */
  readonly #stampsAddress: number;
  readonly #sparseRowsAddress: number;
  readonly #indexAddress: number;
  readonly #indexStarts: Int32Array;
  /** The selected node's stored rows in one sparse column, and their bins indexed by row. */
  readonly #nodeSparseRowsAddress: number;
  readonly #binByRow: Int32Array;
  readonly #gatheredRows: Int32Array;
  readonly #gatheredRowsAddress: number;
  #transpose?: SparseTranspose;
  /** Whether `#transpose` holds the selected node's values. */
  #isGathered = false;
  readonly #denseColumn: NodeColumn;
  readonly #sparseColumn: NodeColumn;
  #start = 0;
  #end = 0;
  #stamp = 0;
  #isStamped = false;

  /** Reserves `extraBytes` of the workspace for the caller, in addition to `BYTES_PER_ROW`. */
  constructor(dataset: BinnedDataset, extraBytes = 0) {
    const { rowCount, binIndices, sparseRows } = dataset;
    const { index, starts } = buildSparseIndex(dataset);
    const datasetBytes = binIndices.byteLength + 2 * sparseRows.byteLength + index.byteLength;
    const workspace = Workspace.borrow(datasetBytes + BYTES_PER_ROW * rowCount + extraBytes + 4096);
    this.dataset = dataset;
    this.workspace = workspace;
    this.simd = workspace.instantiate(treeTrainingModule);
    this.heap = new Int32Array(workspace.simd.memory.buffer);
    this.order = workspace.allocateInt32(rowCount).values;
    this.orderAddress = this.order.byteOffset;
    this.#binsAddress = workspace.allocateInt32(binIndices).address;
    this.#scratchAddress = workspace.allocateInt32(rowCount).address;
    this.#stampsAddress = workspace.allocateInt32(rowCount).address;
    this.#sparseRowsAddress = workspace.allocateInt32(sparseRows).address;
    this.#gatheredRows = workspace.allocateInt32(sparseRows.length).values;
    this.#gatheredRowsAddress = this.#gatheredRows.byteOffset;
    this.#indexAddress = workspace.allocateInt32(index).address;
    this.#indexStarts = starts;
    this.#nodeSparseRowsAddress = workspace.allocateInt32(rowCount + 1).address;
    this.#binByRow = workspace.allocateInt32(rowCount).values;
    const [rowsAddress, binsAddress] = [this.#nodeSparseRowsAddress, this.#binByRow.byteOffset];
    const emptyColumn = { column: 0, binCount: 0, count: 0, defaultBin: -1 };
    this.#sparseColumn = { ...emptyColumn, rowsAddress, binsAddress };
    this.#denseColumn = { ...emptyColumn, rowsAddress, binsAddress };
  }

  /** Selects the node whose rows are `order[start..end)`. */
  selectNode(start: number, end: number): void {
    this.#start = start;
    this.#end = end;
    this.#denseColumn.count = end - start;
    this.#denseColumn.rowsAddress = this.orderAddress + 4 * start;
    this.#isStamped = false;
    this.#isGathered = false;
  }

  /** Transposes the node's sparse values, if that costs less than searching `columns` columns. */
  prefetchColumns(columns: number): void {
    const { rowCount, features, sparseRows } = this.dataset;
    const { count } = this.#denseColumn;
    // Both costs are in sparse lookups.
    const searchCost = Math.min(count, sparseRows.length / features.length) + COLUMN_COST;
    const gatherCost =
      (VALUE_COST * count * sparseRows.length) / rowCount + features.length * RESET_COST;
    this.#isGathered = sparseRows.length > 0 && gatherCost < columns * searchCost;
    if (!this.#isGathered) return;
    this.#transpose ??= new SparseTranspose(this.dataset, this.#gatheredRows);
    this.#transpose.gatherRows(this.order, this.#start, this.#end);
  }

  /** Returns one column of the selected node. The next call overwrites the result. */
  getColumn(column: number): NodeColumn {
    const { defaultBins, valueStarts, binStarts } = this.dataset;
    const binCount = binStarts[column + 1] - binStarts[column];
    const dense = this.#denseColumn;
    if (defaultBins[column] < 0) {
      dense.column = column;
      dense.binCount = binCount;
      dense.binsAddress = this.#binsAddress + 4 * valueStarts[column];
      return dense;
    }
    const sparse = this.#sparseColumn;
    if (this.#isGathered) {
      sparse.count = (this.#transpose as SparseTranspose).scatterBins(column, this.#binByRow);
      sparse.rowsAddress = this.#gatheredRowsAddress + 4 * this.dataset.sparseStarts[column];
    } else {
      sparse.count = this.#searchSparseColumn(column);
      sparse.rowsAddress = this.#nodeSparseRowsAddress;
    }
    sparse.column = column;
    sparse.binCount = binCount;
    sparse.defaultBin = defaultBins[column];
    return sparse;
  }

  /**
   * Moves the selected node's rows with a bin up to `maxLeftBin` to the front, and returns the
   * index in `order` of the first other row.
   */
  splitNode(column: number, maxLeftBin: number): number {
    const defaultBin = this.dataset.defaultBins[column];
    if (defaultBin >= 0) this.#fillNodeRows(this.#sparseColumn.binsAddress, defaultBin);
    const { count, rowsAddress: rows } = this.#denseColumn;
    const bins = this.getColumn(column).binsAddress;
    const leftCount = this.simd.partitionRows(rows, count, bins, maxLeftBin, this.#scratchAddress);
    return this.#start + leftCount;
  }

  /** Intersects the node's rows with a sparse column's, and returns the count. */
  #searchSparseColumn(column: number): number {
    const { simd } = this;
    const { valueStarts, sparseStarts } = this.dataset;
    const { count, rowsAddress } = this.#denseColumn;
    const length = valueStarts[column + 1] - valueStarts[column];
    const index = this.#indexStarts[column];
    const out = this.#nodeSparseRowsAddress;
    const byRow = this.#sparseColumn.binsAddress;
    if (length > count && index >= 0) {
      const ranks = this.#indexAddress + 4 * index;
      return simd.findSparseRowsByIndex(rowsAddress, count, ranks, this.#binsAddress, out, byRow);
    }
    if (!this.#isStamped) {
      this.#stamp = (this.#stamp + 1) | 0;
      this.#isStamped = true;
      this.#fillNodeRows(this.#stampsAddress, this.#stamp);
    }
    const rows = this.#sparseRowsAddress + 4 * sparseStarts[column];
    const bins = this.#binsAddress + 4 * valueStarts[column];
    const stamps = this.#stampsAddress;
    return simd.findSparseRowsByStamp(rows, length, bins, stamps, this.#stamp, out, byRow);
  }

  /** Writes `value` for each row of the selected node, in the array at `byRowAddress`. */
  #fillNodeRows(byRowAddress: number, value: number): void {
    this.simd.fillRows(this.#denseColumn.rowsAddress, this.#denseColumn.count, value, byRowAddress);
  }
}
