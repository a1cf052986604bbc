import {
  createPointSets,
  getPointSetBytes,
  type PointSet,
  TILE_ROWS,
  type Traversal,
  usesProducts,
} from "@tunekit/kernels/spatial";
import {
  type Block,
  copyUpperToLower,
  createMatrixView,
  type Matrix,
  range,
  Workspace,
} from "@tunekit/linalg";
import type { Scaling } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { toPoints } from "../points.js";
import { SVM_KERNELS, type SvmKernel } from "./kernels.js";

/** The cache holds at most this many values: 256 MiB. */
const MAX_CACHE_VALUES = 2 ** 25;

/** With up to this many sets, recomputing a set's diagonal block is faster than storing it. */
const MAX_RECOMPUTED_SETS = { direct: 4, products: 2 };

/** The per-row vectors of the solver, which must be in the same workspace. */
const SOLVER_VECTOR_COUNT = 3;

/** The points of one class, or all points in a regression. */
interface RowSet {
  points: PointSet;
  /** The kernel within the set, if it is stored across class pairs, and which rows are computed. */
  diagonalBlock?: { values: Block; isComputed: Uint8Array };
}

/**
 * A least-recently-used cache of the kernel matrix rows of one or two sets of points. Each set is
 * copied to the workspace once, for all the pairs that include it.
 */
export class KernelCache {
  /** The number of points in the selected sets. */
  size = 0;
  /** It never grows, so views of it stay valid. */
  readonly workspace: Workspace;
  /** Vectors with an entry per point, for one solver at a time. */
  readonly solverVectors: Block[];
  readonly #kernel: SvmKernel;
  readonly #sets: RowSet[];
  readonly #usesProducts: boolean;
  readonly #heap: Float64Array;
  /** The address of the cached rows, and their capacity in values. */
  readonly #address: number;
  readonly #capacity: number;
  /** −1 for a row that is not cached. */
  readonly #slotByRow: Int32Array;
  readonly #rowBySlot: Int32Array;
  readonly #lastAccessBySlot: Float64Array;
  #selected: RowSet[] = [];
  #slotCount = 0;
  #usedSlotCount = 0;
  #accessCount = 0;

  /** With `isSingle`, matrix products use single precision. */
  constructor(
    { X, scaling, rowSets }: { X: Matrix; scaling: Scaling; rowSets: Int32Array[] },
    kernel: SvmKernel,
    isSingle: boolean,
  ) {
    const [largest, second = 0] = rowSets.map(({ length }) => length).sort((a, b) => b - a);
    const maxSize = largest + second;
    this.#usesProducts = usesProducts(X);
    this.#capacity = Math.min(maxSize * maxSize, Math.max(2 * maxSize, MAX_CACHE_VALUES));
    const blockValues = rowSets.reduce((sum, { length }) => sum + length * length + 8, 0);
    const storesBlocks =
      rowSets.length > MAX_RECOMPUTED_SETS[this.#usesProducts ? "products" : "direct"] &&
      this.#capacity + blockValues <= MAX_CACHE_VALUES;
    const values =
      this.#capacity + (storesBlocks ? blockValues : 0) + SOLVER_VECTOR_COUNT * maxSize;
    // Tiles are scaled as they are filled, which saves a copy of a wide table.
    const source = this.#usesProducts ? X : toPoints(scaling, X);
    const workspace = Workspace.borrow(
      getPointSetBytes(source, rowSets.length) + 8 * values + 1024,
    );
    this.workspace = workspace;
    this.solverVectors = Array.from({ length: SOLVER_VECTOR_COUNT }, () =>
      workspace.allocateFloat64(maxSize),
    );
    this.#kernel = kernel;
    this.#sets = createPointSets(workspace, source, rowSets, isSingle, scaling).map((points) => ({
      points,
      diagonalBlock: storesBlocks
        ? {
            values: workspace.allocateFloat64(points.size ** 2),
            isComputed: new Uint8Array(points.size),
          }
        : undefined,
    }));
    this.#address = workspace.allocateBytes(8 * this.#capacity);
    this.#heap = new Float64Array(workspace.simd.memory.buffer);
    this.#slotByRow = new Int32Array(maxSize);
    this.#rowBySlot = new Int32Array(maxSize);
    this.#lastAccessBySlot = new Float64Array(maxSize);
  }

  /**
   * Empties the cache and selects one or two sets, whose points are numbered consecutively. With
   * `needsMostRows`, matrix products compute the whole matrix if it fits, at a third of the cost per row.
   */
  *selectSets(indices: number[], needsMostRows: boolean): Steps<void> {
    this.#selected = indices.map((index) => this.#sets[index]);
    this.size = this.#selected.reduce((sum, { points }) => sum + points.size, 0);
    this.#slotCount = Math.min(this.size, Math.floor(this.#capacity / this.size));
    this.#usedSlotCount = 0;
    this.#slotByRow.fill(-1);
    if (needsMostRows && this.#usesProducts && this.#slotCount === this.size) {
      yield* this.#computeAllRows();
    }
  }

  /** The address of row i. It stays valid at least until two other rows have been requested. */
  getRow(i: number): number {
    if (this.#slotByRow[i] < 0) this.#loadRow(i);
    const slot = this.#slotByRow[i];
    this.#lastAccessBySlot[slot] = this.#accessCount++;
    return this.#address + 8 * slot * this.size;
  }

  /** Writes the kernel between one point of `from` and the points of `to`. */
  #computeSegment(from: PointSet, row: number, to: PointSet, out: number, order: Traversal): void {
    const { name, gamma } = this.#kernel;
    to.computeMemberDistances(from, row, out, order);
    if (from === to) this.#heap[(out >>> 3) + row] = 0;
    const length = order === "triangular" ? row + 1 : to.size;
    SVM_KERNELS[name].evaluate(this.workspace.simd, gamma, out, length);
  }

  /** Writes the kernel between a point and its own set; if `isSequential`, at least up to itself. */
  #writeDiagonalSegment(set: RowSet, row: number, out: number, isSequential: boolean): void {
    const { points, diagonalBlock } = set;
    if (!diagonalBlock) {
      this.#computeSegment(points, row, points, out, isSequential ? "triangular" : "random");
      return;
    }
    const stored = diagonalBlock.values.getAddress(row * points.size);
    if (!diagonalBlock.isComputed[row]) {
      this.#computeSegment(points, row, points, stored, isSequential ? "sequential" : "random");
    }
    diagonalBlock.isComputed[row] = 1;
    this.#heap.copyWithin(out >>> 3, stored >>> 3, (stored >>> 3) + points.size);
  }

  /** Writes row i of the kernel matrix; if `isSequential`, at least up to the diagonal. */
  #writeRow(i: number, out: number, isSequential: boolean): void {
    const [first, second] = this.#selected;
    const { size } = first.points;
    if (i >= size) {
      const order = isSequential ? "sequential" : "random";
      this.#computeSegment(second.points, i - size, first.points, out, order);
      this.#writeDiagonalSegment(second, i - size, out + 8 * size, isSequential);
      return;
    }
    this.#writeDiagonalSegment(first, i, out, isSequential);
    if (second && !isSequential) {
      this.#computeSegment(first.points, i, second.points, out + 8 * size, "random");
    }
  }

  *#computeAllRows(): Steps<void> {
    const { size } = this;
    // A sequential traversal cannot skip rows, so a partly computed block is recomputed.
    for (const { diagonalBlock } of this.#selected) {
      if (diagonalBlock?.isComputed.includes(0)) diagonalBlock.isComputed.fill(0);
    }
    for (let i = 0; i < size; i++) {
      this.#writeRow(i, this.#address + 8 * i * size, true);
      if (i % TILE_ROWS === 0) yield;
    }
    copyUpperToLower(this.workspace.simd, createMatrixView(this.#address, size));
    this.#slotByRow.set(range(size));
  }

  /** Computes row i into a free slot, or else into the least recently used one. */
  #loadRow(i: number): void {
    const lastAccess = this.#lastAccessBySlot;
    let slot = 0;
    if (this.#usedSlotCount < this.#slotCount) slot = this.#usedSlotCount++;
    else {
      for (let s = 1; s < this.#slotCount; s++) if (lastAccess[s] < lastAccess[slot]) slot = s;
      this.#slotByRow[this.#rowBySlot[slot]] = -1;
    }
    this.#slotByRow[i] = slot;
    this.#rowBySlot[slot] = i;
    this.#writeRow(i, this.#address + 8 * slot * this.size, false);
  }
}
