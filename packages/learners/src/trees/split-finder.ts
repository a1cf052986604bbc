import type { TreeTrainingSimd } from "../generated/tree-training.js";
import { BinSorter } from "./bin-sorter.js";
import type { DataPartition, NodeColumn } from "./data-partition.js";
import { allocateSplitParams, type BestSplit, type LeafLimits, SPLIT_PARAM } from "./split-info.js";

/**
 * Finds the split that maximizes Σ G² / H over both children, where G and H are the sums of each row's
 * pair (weighted residual, weight). This is the decrease in squared error or binary Gini impurity.
 */
export class SplitFinder {
  /** The address of the interleaved (g, h) of every row, which the caller fills. */
  readonly pairsAddress: number;
  /** The address of the pairs that `gatherNode` copied. `scanColumn` overwrites them. */
  readonly gatheredAddress: number;
  readonly #simd: TreeTrainingSimd;
  readonly #heap: Int32Array;
  readonly #binSorter: BinSorter;
  readonly #params: Float64Array;
  readonly #paramsAddress: number;
  readonly #slotsAddress: number;
  readonly #countsAddress: number;

  constructor(partition: DataPartition, limits: LeafLimits) {
    const { workspace } = partition;
    this.#simd = partition.simd;
    this.#heap = partition.heap;
    this.#binSorter = new BinSorter(partition);
    this.pairsAddress = workspace.allocateFloat64(2 * partition.dataset.rowCount + 2).address;
    this.#params = allocateSplitParams(workspace, limits);
    this.#paramsAddress = this.#params.byteOffset;
    this.gatheredAddress = workspace.allocateFloat64(2 * partition.dataset.rowCount + 2).address;
    this.#slotsAddress = workspace.allocateFloat64(3 * this.#binSorter.capacity).address;
    this.#countsAddress = workspace.allocateInt32(this.#binSorter.capacity).address;
  }

  /** Selects the node of the `count` rows at `rowsAddress`, and copies and sums their pairs. */
  gatherNode(rowsAddress: number, count: number): void {
    const { pairsAddress, gatheredAddress } = this;
    this.#simd.gatherPairs(rowsAddress, count, pairsAddress, gatheredAddress, this.#paramsAddress);
    this.#params[SPLIT_PARAM.count] = count;
  }

  /** Updates `best` with a column's splits. Returns false if it is constant in the node. */
  scanColumn(nodeColumn: NodeColumn, best: BestSplit): boolean {
    const {
      column,
      binCount,
      count,
      rowsAddress: rows,
      binsAddress: bins,
      defaultBin,
    } = nodeColumn;
    if (count === 0) return false;
    const simd = this.#simd;
    const sorter = this.#binSorter;
    const slots = this.#slotsAddress;
    const counts = this.#countsAddress;
    const { pairsAddress: pairs, gatheredAddress: sums } = this;
    const hasDefaultRows = count < this.#params[SPLIT_PARAM.count];
    if (binCount === 2 && defaultBin >= 0) {
      // All stored values share one bin, as in a one-hot column, so no sort is needed.
      if (!hasDefaultRows) return false;
      simd.gatherPairs(rows, count, pairs, sums, sums + 16 * (1 - defaultBin));
      this.#heap[(counts >>> 2) + 1 - defaultBin] = count;
      simd.fixDefaultBin(sums, counts, 2, this.#paramsAddress, defaultBin);
      if (this.#findBestThreshold(sums, counts, 2, best) >= 0)
        best.acceptSplit(column, 0, 1, this.#params[SPLIT_PARAM.score]);
      return true;
    }
    let usedCount = simd.addColumnToSlots(bins, rows, count, pairs, slots, sorter.unsortedAddress);
    if (hasDefaultRows) sorter.unsorted[usedCount++] = defaultBin;
    sorter.sortBins(usedCount);
    simd.moveSlotsToBins(slots, sorter.sortedAddress, usedCount, sums, counts);
    if (usedCount < 2) return false;
    if (hasDefaultRows)
      simd.fixDefaultBin(
        sums,
        counts,
        usedCount,
        this.#paramsAddress,
        sorter.findIndex(defaultBin),
      );
    const i = this.#findBestThreshold(sums, counts, usedCount, best);
    const { sorted } = sorter;
    if (i >= 0) best.acceptSplit(column, sorted[i], sorted[i + 1], this.#params[SPLIT_PARAM.score]);
    return true;
  }

  #findBestThreshold(sums: number, counts: number, binCount: number, best: BestSplit): number {
    this.#params[SPLIT_PARAM.margin] = best.roundingError;
    return this.#simd.findBestThreshold(sums, counts, binCount, this.#paramsAddress, best.minScore);
  }
}
