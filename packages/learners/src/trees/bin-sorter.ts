import type { TreeTrainingSimd } from "../generated/tree-training.js";
import type { DataPartition } from "./data-partition.js";

/** Up to this length, the quadratic SIMD rank sort is faster than the bitmap sort. */
const MAX_COUNTING_SORT_LENGTH = 48;

/** Sorts the distinct bins that occur in a node, in time nearly independent of the empty bins. */
export class BinSorter {
  /** The largest bin count of any column. */
  readonly capacity: number;
  /** Input: distinct bin indices. */
  readonly unsorted: Int32Array;
  readonly unsortedAddress: number;
  /** Output of `sortBins`. */
  readonly sorted: Int32Array;
  readonly sortedAddress: number;
  readonly #simd: TreeTrainingSimd;
  readonly #bitmapAddress: number;
  readonly #summaryAddress: number;

  constructor({ dataset: { features, binStarts }, workspace, simd }: DataPartition) {
    const binCounts = features.map((_, c) => binStarts[c + 1] - binStarts[c]);
    const capacity = binCounts.reduce((a, b) => Math.max(a, b), 0);
    this.capacity = capacity;
    this.unsorted = workspace.allocateInt32(capacity + 4).values;
    this.unsortedAddress = this.unsorted.byteOffset;
    this.sorted = workspace.allocateInt32(capacity + 1).values;
    this.sortedAddress = this.sorted.byteOffset;
    this.#simd = simd;
    this.#bitmapAddress = workspace.allocateFloat64((capacity >> 6) + 1).address;
    this.#summaryAddress = workspace.allocateFloat64((capacity >> 12) + 1).address;
  }

  /** Sorts the first `count` entries of `unsorted` into `sorted`. */
  sortBins(count: number): void {
    const { unsortedAddress: input, sortedAddress: output } = this;
    if (count <= MAX_COUNTING_SORT_LENGTH) this.#simd.sortByCounting(input, count, output);
    else this.#simd.sortByBitmap(input, count, this.#bitmapAddress, this.#summaryAddress, output);
  }

  /** Returns the index in `sorted` of `bin`, which must be present. */
  findIndex(bin: number): number {
    let index = 0;
    while (this.sorted[index] !== bin) index++;
    return index;
  }
}
