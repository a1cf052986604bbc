import { type Block, type Matrix, type SparseMatrix, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { treePredictionModule } from "../generated/tree-prediction.js";
import { resolveMissingDirections, type Tree } from "./tree.js";

/** The (row, tree) traversals that advance together, so that their memory latencies overlap. */
const BATCH_SIZE = 1024;

/** Above this node count the trees exceed the cache, so the row batches are larger. */
const MAX_CACHED_NODES = 2 ** 19;
const LARGE_BATCH_SIZE = 16_384;

/** The size of a block of X, which fits the cache, and its minimum row count. */
const BLOCK_VALUE_COUNT = 2 ** 18;
const MIN_BLOCK_ROWS = 16;

/** Up to this length, a loop copies faster than `set`, which needs a new view. */
const MAX_LOOP_COPY_LENGTH = 64;

/** Receives a tree's leaf values `leaves[offset..offset + count)`, for rows from `firstRow`. */
export type LeafVisitor = (
  tree: number,
  firstRow: number,
  count: number,
  leaves: Float64Array,
  offset: number,
) => void;

/** Returns the columns on which any tree splits, in ascending order. */
function findUsedColumns(trees: readonly Tree[], columnCount: number): number[] {
  const isUsed = new Uint8Array(columnCount + 1);
  for (const { columns } of trees) for (let i = 0; i < columns.length; i++) isUsed[columns[i]] = 1;
  const usedColumns: number[] = [];
  for (let j = 0; j < columnCount; j++) if (isUsed[j + 1]) usedColumns.push(j);
  return usedColumns;
}

/** Writes a tree to `nodes` from index `root` on, in the layout that `traverseTrees` reads. */
function writeNodes(tree: Tree, slots: Int32Array, nodes: Block, root: number): void {
  const { columns, values } = tree;
  const isMissingRight = resolveMissingDirections(tree);
  const thresholds = nodes.values;
  const links = new Int32Array(thresholds.buffer, nodes.address, 2 * nodes.length);
  for (let i = 0, child = nodes.getAddress(2 * root + 2); i < values.length; i++) {
    const isSplit = +(columns[i] > 0);
    thresholds[2 * (root + i)] = values[i];
    links[4 * (root + i) + 2] = slots[columns[i]];
    links[4 * (root + i) + 3] = child * isSplit + isMissingRight[i];
    child += 32 * isSplit;
  }
}

/** Trees laid out in Wasm memory for batched prediction. */
export class TreePredictor {
  readonly #workspace: Workspace;
  readonly #usedColumns: number[];
  readonly #maxShift: number;
  readonly #roots: Block<Int32Array>;
  /** The used columns of a block of rows. */
  readonly #block: Block;
  readonly #traversals: Block;
  readonly #leaves: Block;

  /** Creates its own workspace unless one is given. */
  constructor(trees: readonly Tree[], columnCount: number, workspace?: Workspace) {
    const nodeCount = trees.reduce((sum, tree) => sum + tree.values.length, 0);
    const usedColumns = findUsedColumns(trees, columnCount);
    const batchSize = nodeCount > MAX_CACHED_NODES ? LARGE_BATCH_SIZE : BATCH_SIZE;
    const blockRows = Math.max(MIN_BLOCK_ROWS, BLOCK_VALUE_COUNT / usedColumns.length);
    this.#usedColumns = usedColumns;
    this.#maxShift = Math.floor(Math.log2(Math.min(batchSize, blockRows)));
    const block = Math.max(1, usedColumns.length) * 2 ** this.#maxShift;
    this.#workspace =
      workspace ?? new Workspace(16 * (nodeCount + batchSize) + 8 * block + 4 * trees.length + 512);
    this.#roots = this.#workspace.allocateInt32(trees.length);
    this.#block = this.#workspace.allocateFloat64(block);
    this.#traversals = this.#workspace.allocateFloat64(batchSize);
    this.#leaves = this.#workspace.allocateFloat64(batchSize);

    const nodes = this.#workspace.allocateFloat64(2 * nodeCount);
    const columnSlots = new Int32Array(columnCount + 1);
    for (const [position, j] of usedColumns.entries()) columnSlots[j + 1] = position;
    let root = 0;
    for (const [t, tree] of trees.entries()) {
      this.#roots.values[t] = nodes.getAddress(2 * root);
      writeNodes(tree, columnSlots, nodes, root);
      root += tree.values.length;
    }
  }

  /** Calls `visit` with each row's leaf in each tree, in tree order. Calls must not overlap. */
  *visitLeaves(X: Matrix, visit: LeafVisitor): Steps<void> {
    const shift = Math.min(this.#maxShift, Math.ceil(Math.log2(X.rows)));
    // For a sparse X, the next unread entry of each used column.
    const cursors = X.format === "sparse" ? this.#usedColumns.map((j) => X.columnStarts[j]) : [];
    for (let firstRow = 0; firstRow < X.rows; firstRow += 2 ** shift) {
      const count = Math.min(2 ** shift, X.rows - firstRow);
      if (X.format === "sparse") this.#copySparseBlock(X, cursors, firstRow, count, shift);
      else this.#copyDenseBlock(X, firstRow, count, shift);
      yield* this.#traverseBlock(firstRow, count, shift, visit);
    }
  }

  #copyDenseBlock({ rows, values }: Matrix, firstRow: number, count: number, shift: number): void {
    const block = this.#block.values;
    const usedColumns = this.#usedColumns;
    for (let c = 0; c < usedColumns.length; c++) {
      const from = usedColumns[c] * rows + firstRow;
      if (count > MAX_LOOP_COPY_LENGTH) block.set(values.subarray(from, from + count), c << shift);
      else for (let i = 0; i < count; i++) block[(c << shift) + i] = values[from + i];
    }
  }

  #copySparseBlock(
    X: SparseMatrix,
    cursors: number[],
    firstRow: number,
    count: number,
    shift: number,
  ): void {
    const { columnStarts, rowIndices, values } = X;
    const usedColumns = this.#usedColumns;
    const block = this.#block.values.fill(0, 0, usedColumns.length << shift);
    for (let c = 0; c < usedColumns.length; c++) {
      const offset = (c << shift) - firstRow;
      const end = columnStarts[usedColumns[c] + 1];
      let k = cursors[c];
      for (; k < end && rowIndices[k] < firstRow + count; k++)
        block[offset + rowIndices[k]] = values[k];
      cursors[c] = k;
    }
  }

  *#traverseBlock(firstRow: number, count: number, shift: number, visit: LeafVisitor): Steps<void> {
    const simd = this.#workspace.instantiate(treePredictionModule);
    const roots = this.#roots;
    const leaves = this.#leaves;
    const block = this.#block.address;
    const scratch = this.#traversals.address;
    const treesPerBatch = Math.max(1, BATCH_SIZE >> shift);
    for (let tree = 0; tree < roots.length; tree += treesPerBatch) {
      const trees = Math.min(treesPerBatch, roots.length - tree);
      simd.traverseTrees(
        roots.getAddress(tree),
        trees,
        block,
        count,
        shift,
        scratch,
        leaves.address,
      );
      for (let t = 0; t < trees; t++) visit(tree + t, firstRow, count, leaves.values, t << shift);
      if (count > BATCH_SIZE) yield;
    }
    yield;
  }
}
