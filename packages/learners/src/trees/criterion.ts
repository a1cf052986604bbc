import type { Block } from "@tunekit/linalg";
import type { TreeTrainingSimd } from "../generated/tree-training.js";
import type { BinnedDataset } from "./binned-dataset.js";
import type { DataPartition, NodeColumn } from "./data-partition.js";
import type { ImpurityOption, TreeOptions } from "./options.js";
import { SplitFinder } from "./split-finder.js";
import type { BestSplit, LeafLimits } from "./split-info.js";

/** The training data and options of a decision tree. */
export interface TreeProblem {
  dataset: BinnedDataset;
  y: Float64Array | Int32Array;
  /** The sample weights, in units of the typical one. */
  weights: Float64Array;
  /** 0 for a numeric target. */
  classCount: number;
  options: TreeOptions & Partial<ImpurityOption>;
}

/** An impurity measure. A node is the range `[start, end)` of the partition's rows. */
export interface Criterion {
  /** Sets each row's weight for the next tree. */
  setWeights(weights: Float64Array): void;
  /** Selects a node and returns its impurity, which bounds the gain of any split. */
  selectNode(start: number, end: number): number;
  /** Updates `best` with a column's splits. Returns false if it is constant in the node. */
  scanColumn(column: NodeColumn, best: BestSplit): boolean;
  /** Returns the leaf's `Tree.values` entry. A mixed leaf appends to `probabilities`. */
  computeLeafValue(start: number, end: number, probabilities: number[]): number;
}

/** Squared error. On targets of 0 and 1 it is proportional to Gini impurity. */
export class SquaredErrorCriterion implements Criterion {
  readonly #simd: TreeTrainingSimd;
  readonly #weights: Block;
  readonly #orderAddress: number;
  readonly #targetsAddress: number;
  /** A power of two that scales the targets to about 1, so that their squares cannot overflow. */
  readonly #scale: number;
  readonly #splitFinder: SplitFinder;

  constructor(rows: DataPartition, y: ArrayLike<number>, limits: LeafLimits) {
    const targets = rows.workspace.allocateFloat64(y);
    const largest = targets.values.reduce((max, value) => Math.max(max, Math.abs(value)), 1e-300);
    this.#simd = rows.simd;
    this.#orderAddress = rows.orderAddress;
    this.#targetsAddress = targets.address;
    this.#weights = rows.workspace.allocateFloat64(y.length);
    this.#scale = 2 ** -Math.floor(Math.log2(largest));
    this.#splitFinder = new SplitFinder(rows, limits);
  }

  setWeights(weights: Float64Array): void {
    this.#weights.values.set(weights);
  }

  selectNode(start: number, end: number): number {
    const rows = this.#orderAddress + 4 * start;
    const count = end - start;
    const mean = this.computeLeafValue(start, end);
    const y = this.#targetsAddress;
    const w = this.#weights.address;
    const pairs = this.#splitFinder.pairsAddress;
    const impurity = this.#simd.computeResidualPairs(rows, count, y, mean, this.#scale, w, pairs);
    this.#splitFinder.gatherNode(rows, count);
    return impurity;
  }

  scanColumn(column: NodeColumn, best: BestSplit): boolean {
    return this.#splitFinder.scanColumn(column, best);
  }

  computeLeafValue(start: number, end: number): number {
    const rows = this.#orderAddress + 4 * start;
    return this.#simd.computeIndexedMean(
      rows,
      end - start,
      this.#targetsAddress,
      this.#weights.address,
    );
  }
}
