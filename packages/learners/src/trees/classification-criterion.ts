import { range } from "@tunekit/linalg";
import type { TreeTrainingSimd } from "../generated/tree-training.js";
import { BinSorter } from "./bin-sorter.js";
import type { Criterion, TreeProblem } from "./criterion.js";
import type { DataPartition, NodeColumn } from "./data-partition.js";
import { allocateSplitParams, type BestSplit, type LeafLimits, SPLIT_PARAM } from "./split-info.js";

/** The most (bin, class) pairs into which rows are merged. They fit the L1 cache. */
const MAX_MERGED_ENTRIES = 1024;

const computeXLogX = (x: number): number => (x > 0 ? x * Math.log(x) : 0);

/** (weight, class, next) records, in the layout of assembly/tree-training/class-threshold.ts. */
interface ClassEntries {
  address: number;
  /** Entry i's weight is at 2i. */
  weights: Float64Array;
}

/**
 * Gini impurity or entropy for any class count. Both sum one term per class (w² or w·ln w), so
 * moving a row across the threshold updates one term per child, in constant time.
 */
export class ClassificationCriterion implements Criterion {
  readonly #simd: TreeTrainingSimd;
  readonly #heap: Int32Array;
  readonly #classCount: number;
  readonly #binSorter: BinSorter;
  /** x·ln x of the integers, which covers unweighted counts. Absent for Gini impurity. */
  readonly #xLogXTable?: Float64Array;
  readonly #params: Float64Array;
  /** One entry per row; then one per class, for the node and for a column's default bin. */
  readonly #rowEntries: ClassEntries;
  readonly #nodeTotals: ClassEntries;
  readonly #defaultBinTotals: ClassEntries;
  readonly #orderAddress: number;
  readonly #tableAddress: number;
  readonly #paramsAddress: number;
  readonly #listsAddress: number;
  readonly #mergedAddress: number;
  readonly #childTotalsAddress: number;

  constructor(
    partition: DataPartition,
    { y, classCount, options }: TreeProblem,
    limits: LeafLimits,
  ) {
    const { workspace, heap } = partition;
    const createEntries = (labels: ArrayLike<number>): ClassEntries => {
      const { address, values } = workspace.allocateFloat64(2 * labels.length);
      for (let i = 0; i < labels.length; i++) heap[(address >>> 2) + 4 * i + 2] = labels[i];
      return { address, weights: values };
    };
    this.#simd = partition.simd;
    this.#heap = heap;
    this.#classCount = classCount;
    this.#binSorter = new BinSorter(partition);
    if (options.criterion === "entropy")
      this.#xLogXTable = workspace.allocateFloat64(
        Float64Array.from(range(y.length + 1), computeXLogX),
      ).values;
    this.#params = allocateSplitParams(workspace, limits);
    this.#rowEntries = createEntries(y);
    this.#nodeTotals = createEntries(range(classCount));
    this.#defaultBinTotals = createEntries(range(classCount));
    this.#orderAddress = partition.orderAddress;
    this.#tableAddress = this.#xLogXTable?.byteOffset ?? 0;
    this.#paramsAddress = this.#params.byteOffset;
    this.#listsAddress = workspace.allocateFloat64(this.#binSorter.capacity).address;
    const mergedCount = Math.min(MAX_MERGED_ENTRIES, this.#binSorter.capacity * classCount);
    this.#mergedAddress = workspace.allocateFloat64(2 * mergedCount).address;
    this.#childTotalsAddress = workspace.allocateFloat64(4 * classCount).address;
    const links = (this.#defaultBinTotals.address >>> 2) + 3;
    for (let c = 1; c < classCount; c++)
      heap[links + 4 * (c - 1)] = this.#defaultBinTotals.address + 16 * c;
  }

  /** The workspace that this criterion needs in addition to its per-row arrays. */
  static getExtraBytes(classCount: number): number {
    return 16 * MAX_MERGED_ENTRIES + 64 * classCount;
  }

  setWeights(weights: Float64Array): void {
    const entryWeights = this.#rowEntries.weights;
    for (let row = 0; row < weights.length; row++) entryWeights[2 * row] = weights[row];
  }

  selectNode(start: number, end: number): number {
    if (this.#sumClassWeights(start, end) >= 0) return 0;
    const totals = this.#nodeTotals.weights;
    const params = this.#params;
    const weight = params[SPLIT_PARAM.weight];
    let sum = 0;
    for (let index = 0; index < totals.length; index += 2)
      sum += this.#computeClassTerm(totals[index]);
    params[SPLIT_PARAM.count] = end - start;
    params[SPLIT_PARAM.extra] = sum;
    params[SPLIT_PARAM.sum] = this.#xLogXTable
      ? this.#computeClassTerm(weight) - sum
      : weight - sum / weight;
    return params[SPLIT_PARAM.sum];
  }

  scanColumn(column: NodeColumn, best: BestSplit): boolean {
    if (column.count === 0) return false;
    const distinctCount = this.#linkRowsByBin(column);
    const { sorted, sortedAddress } = this.#binSorter;
    this.#params[SPLIT_PARAM.margin] = best.roundingError;
    const index = this.#simd.findBestClassThreshold(
      this.#listsAddress,
      sortedAddress,
      distinctCount,
      this.#nodeTotals.address,
      this.#classCount,
      this.#childTotalsAddress,
      this.#tableAddress,
      this.#xLogXTable?.length ?? 0,
      this.#paramsAddress,
      best.minScore,
    );
    const score = this.#params[SPLIT_PARAM.score];
    if (index >= 0) best.acceptSplit(column.column, sorted[index], sorted[index + 1], score);
    return distinctCount > 1;
  }

  computeLeafValue(start: number, end: number, probabilities: number[]): number {
    const totals = this.#nodeTotals.weights;
    const classCount = this.#classCount;
    const pureClass = this.#sumClassWeights(start, end);
    const weight = this.#params[SPLIT_PARAM.weight];
    if (classCount === 2) return totals[2] / weight;
    if (pureClass >= 0) return pureClass;
    const position = classCount + probabilities.length / classCount;
    for (let index = 0; index < totals.length; index += 2)
      probabilities.push(totals[index] / weight);
    return position;
  }

  /** Links the node's rows into a list per bin, sorts the used bins, and returns their count. */
  #linkRowsByBin(column: NodeColumn): number {
    const { binCount, count, rowsAddress: rows, binsAddress: bins, defaultBin } = column;
    const simd = this.#simd;
    const sorter = this.#binSorter;
    const entries = this.#rowEntries.address;
    const lists = this.#listsAddress;
    const defaultCount = this.#params[SPLIT_PARAM.count] - count;
    if (defaultCount > 0) {
      const totals = this.#nodeTotals.weights;
      const { address, weights } = this.#defaultBinTotals;
      for (let index = 0; index < totals.length; index += 2) weights[index] = totals[index];
      simd.addClassWeights(rows, count, entries, -1, address);
      this.#heap[(lists >>> 2) + 2 * defaultBin] = address;
      this.#heap[(lists >>> 2) + 2 * defaultBin + 1] = defaultCount;
    }
    const k = this.#classCount;
    if (binCount * k <= Math.min(MAX_MERGED_ENTRIES, count)) {
      const sorted = sorter.sortedAddress;
      const merged = this.#mergedAddress;
      return simd.linkMergedRows(bins, rows, count, entries, lists, sorted, binCount, k, merged);
    }
    let usedCount = simd.linkRows(bins, rows, count, entries, lists, sorter.unsortedAddress);
    if (defaultCount > 0) sorter.unsorted[usedCount++] = defaultBin;
    sorter.sortBins(usedCount);
    return usedCount;
  }

  /** Sums the node's weights by class. Returns the class of a pure node, and −1 otherwise. */
  #sumClassWeights(start: number, end: number): number {
    const { address, weights: totals } = this.#nodeTotals;
    for (let index = 0; index < totals.length; index += 2) totals[index] = 0;
    const rows = this.#orderAddress + 4 * start;
    this.#simd.addClassWeights(rows, end - start, this.#rowEntries.address, 1, address);
    let weight = 0;
    let presentCount = 0;
    let pureClass = 0;
    for (let c = 0; c < this.#classCount; c++) {
      const isPresent = +(totals[2 * c] > 0);
      weight += totals[2 * c];
      presentCount += isPresent;
      pureClass += c * isPresent;
    }
    this.#params[SPLIT_PARAM.weight] = weight;
    return presentCount === 1 ? pureClass : -1;
  }

  #computeClassTerm(weight: number): number {
    const table = this.#xLogXTable;
    if (!table) return weight * weight;
    const integer = weight | 0;
    return integer === weight && integer < table.length ? table[integer] : computeXLogX(weight);
  }
}
