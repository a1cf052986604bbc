import type { Random, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { type BoostingSimd, boostingModule } from "../generated/boosting.js";
import { resolveMaxFeatures } from "../trees/options.js";
import {
  type ColumnBlock,
  type HistogramLayout,
  LANE_COUNT,
  type PlacedColumn,
  writeRowMajorEntries,
} from "./histogram-layout.js";
import type { TreeParameters } from "./options.js";
import type { RowSample } from "./row-gradients.js";
import type { Reducer } from "./row-shards.js";

/** The memory for cached histograms. A node without one has both children built from their rows. */
const MAX_POOL_BYTES = 2 ** 28;

/** The workspace per row that a splitter needs, apart from the bins. */
const BYTES_PER_ROW = 24;

/** LightGBM's `min_sum_hessian_in_leaf`, for a typical sample weight of 1. */
export const MIN_HESSIAN_SUM = 1e-3;

/** The share of a packed field's range that a sum fills. The rest absorbs stochastic rounding. */
const FIELD_FILL = 0.9;

/** Rows of bins up to `bin` of `column` go to the left child. */
export interface HistogramSplit {
  column: PlacedColumn;
  bin: number;
  gain: number;
  /** The sampled rows that go left. */
  leftCount: number;
}

/** Two histograms are being built, and the others belong to leaves. */
function countHistograms({ entryCount }: HistogramLayout, leafCount: number): number {
  return 2 + Math.min(leafCount, Math.floor(MAX_POOL_BYTES / (8 * entryCount)));
}

/** Finds and applies splits by histograms of quantized gradients. A histogram is an address. */
export class HistogramSplitter {
  readonly scratchAddress: number;
  readonly #simd: BoostingSimd;
  readonly #reduce: Reducer;
  readonly #heap: Int32Array;
  readonly #columnsByLane: PlacedColumn[] = [];
  readonly #binAddressesByLane: number[] = [];
  /** The candidate columns of a split are the first `#maxFeatures` of these lanes. */
  readonly #lanes: Int32Array;
  readonly #laneMasks: Int32Array;
  readonly #groups: Int32Array;
  readonly #blocks: (ColumnBlock & { indices: Uint16Array; rowStarts?: Int32Array })[];
  readonly #sparseColumns: Int32Array;
  /** The bin of every row in `#expandedColumn`, the sparse column that was split last. */
  readonly #expandedBins: Uint16Array;
  #expandedColumn?: PlacedColumn;
  readonly #packedAddress: number;
  readonly #gatheredAddress: number;
  readonly #result: Int32Array;
  readonly #histogramBytes: number;
  readonly #freeHistograms: number[];
  #maxFeatures = 0;
  #minCount = 1;
  #lambda = 0.5;
  #gradientShift = 0;
  #hessianShift = 0;

  /** The workspace that an instance allocates. */
  static countBytes(layout: HistogramLayout, rowCount: number, leafCount: number): number {
    const { blocks, entryCount } = layout;
    const columns = blocks.flatMap((block) => block.columns);
    const columnBytes = columns.reduce((sum, { bins }) => sum + 4 * bins.length + 256, 0);
    const sparseBlockCount = blocks.filter(({ isSparse }) => isSparse).length;
    const rowBytes = (BYTES_PER_ROW + 4 * sparseBlockCount) * (rowCount + 64);
    return columnBytes + rowBytes + countHistograms(layout, leafCount) * (8 * entryCount + 64);
  }

  /** `loadBins` must run before the first tree. */
  constructor(
    workspace: Workspace,
    layout: HistogramLayout,
    rowCount: number,
    leafCount: number,
    reduce: Reducer,
  ) {
    const { blocks, groupBinCounts, entryCount } = layout;
    const histogramBytes = 8 * entryCount;
    const allocateBins = (length: number): Uint16Array =>
      new Uint16Array(workspace.simd.memory.buffer, workspace.allocateBytes(2 * length), length);
    this.#reduce = reduce;
    this.#simd = workspace.instantiate(boostingModule);
    this.#heap = new Int32Array(workspace.simd.memory.buffer);
    this.scratchAddress = workspace.allocateBytes(4 * rowCount + 4);
    this.#packedAddress = workspace.allocateBytes(8 * rowCount);
    this.#gatheredAddress = workspace.allocateBytes(8 * rowCount);
    this.#expandedBins = allocateBins(rowCount);
    this.#result = workspace.allocateInt32(2 * LANE_COUNT).values;
    this.#groups = workspace.allocateInt32(groupBinCounts.flatMap((count) => [count, 1])).values;
    this.#laneMasks = workspace.allocateInt32(LANE_COUNT * groupBinCounts.length).values;
    this.#histogramBytes = histogramBytes;
    this.#freeHistograms = Array.from({ length: countHistograms(layout, leafCount) }, () =>
      workspace.allocateBytes(histogramBytes),
    );
    this.#blocks = blocks.map((block) => ({
      ...block,
      indices: allocateBins(block.columns.reduce((sum, { bins }) => sum + bins.length, 0)),
      rowStarts: block.isSparse ? workspace.allocateInt32(rowCount + 2).values : undefined,
    }));
    const placedColumns = blocks.flatMap((block) => block.columns);
    const sparseOffsets: number[] = [];
    for (const column of placedColumns) {
      const { lane, firstEntry, bins, rows, thresholds, defaultBin } = column;
      const copy = rows ? this.#expandedBins : allocateBins(rowCount);
      if (!rows) copy.set(bins);
      else
        for (const bin of [0, thresholds.length + 1, defaultBin])
          sparseOffsets.push(8 * (firstEntry + LANE_COUNT * bin));
      this.#columnsByLane[lane] = column;
      this.#binAddressesByLane[lane] = copy.byteOffset;
    }
    this.#sparseColumns = workspace.allocateInt32(sparseOffsets).values;
    this.#lanes = Int32Array.from(placedColumns, ({ lane }) => lane);
  }

  /** Writes the row-major copy of the bins, from which histograms are built. */
  *loadBins(): Steps<void> {
    for (const block of this.#blocks)
      yield* writeRowMajorEntries(block, block.indices, block.rowStarts);
  }

  /** Sets the parameters of the next trees, and forgets every earlier random choice. */
  configure({ maxFeatures, maxThresholds, minSamplesLeaf }: TreeParameters): void {
    const groups = this.#groups;
    for (let i = 0; i < groups.length; i += 2)
      groups[i + 1] = Math.max(1, Math.ceil((groups[i] - 1) / maxThresholds));
    this.#maxFeatures = resolveMaxFeatures(maxFeatures, this.#lanes.length);
    this.#minCount = minSamplesLeaf;
    for (const lane of this.#lanes.sort()) this.#laneMasks[lane] = -1;
  }

  /** Quantizes a tree's gradients, to as many bits as the row count leaves of an entry's 64. */
  loadSample(sample: RowSample, l2Regularization: number, seed: number): void {
    const { count, localCount, rowsAddress, pairsAddress, gradientSum, hessianSum } = sample;
    const countBits = 32 - Math.clz32(count | 4);
    const hessianBits = (63 - countBits) >> 1;
    this.#hessianShift = countBits;
    this.#gradientShift = countBits + hessianBits;
    const gradientScale = (FIELD_FILL * 2 ** (63 - this.#gradientShift)) / (gradientSum || 1);
    const hessianScale = (FIELD_FILL * 2 ** hessianBits) / (hessianSum || 1);
    // Half a quantum keeps a denominator positive when every Hessian rounds to 0.
    this.#lambda = Math.max(0.5, hessianScale * Math.max(l2Regularization, MIN_HESSIAN_SUM));
    this.#simd.quantizePairs(
      pairsAddress,
      rowsAddress,
      localCount,
      gradientScale,
      hessianScale,
      this.#gradientShift,
      this.#hessianShift,
      seed + sample.firstRow,
      this.#packedAddress,
    );
  }

  /** Returns a new histogram of the `count` sampled rows at `rows`. */
  buildHistogram(rows: number, count: number): number {
    const simd = this.#simd;
    const histogram = this.#freeHistograms.pop() as number;
    const gathered = this.#gatheredAddress;
    this.#heap.fill(0, histogram >>> 2, (histogram + this.#histogramBytes) >>> 2);
    simd.gatherEntries(rows, count, this.#packedAddress, gathered, histogram);
    for (const { firstEntry, columns, indices, rowStarts } of this.#blocks) {
      const entries = histogram + 8 * firstEntry;
      const { byteOffset } = indices;
      if (rowStarts)
        simd.addSparseRows(rows, count, gathered, byteOffset, rowStarts.byteOffset, entries);
      else simd.addDenseRows(rows, count, gathered, byteOffset, columns.length, entries);
    }
    simd.fillDefaultBins(histogram, this.#sparseColumns.byteOffset, this.#sparseColumns.length / 3);
    this.#reduce(histogram, this.#histogramBytes);
    return histogram;
  }

  /** Turns `parent` into the histogram of `child`'s sibling, and returns it. */
  subtractHistogram(parent: number, child: number): number {
    this.#simd.subtractHistogram(parent, child, this.#histogramBytes);
    return parent;
  }

  /** Whether two more histograms can be built. */
  get hasCapacity(): boolean {
    return this.#freeHistograms.length >= 2;
  }

  releaseHistogram(histogram: number): void {
    this.#freeHistograms.push(histogram);
  }

  /** Returns the split of greatest positive gain among random candidate columns and thresholds. */
  findBestSplit(histogram: number, random: Random): HistogramSplit | undefined {
    if (this.#maxFeatures < this.#lanes.length) this.#sampleColumns(random);
    const result = this.#result;
    const gain = this.#simd.findBestSplit(
      histogram,
      this.#groups.byteOffset,
      this.#groups.length / 2,
      this.#laneMasks.byteOffset,
      this.#gradientShift,
      this.#hessianShift,
      this.#lambda,
      this.#minCount,
      random.drawSeed(),
      result.byteOffset,
    );
    if (!(gain > 0)) return undefined;
    const column = this.#columnsByLane[result[0]];
    // Every threshold in a run of empty bins makes the same split, and the middle one is the safest.
    const lowWords = (histogram >>> 2) + 2 * column.firstEntry;
    let low = result[1];
    let high = low;
    while (this.#heap[lowWords + 2 * LANE_COUNT * low] === 0) low--;
    while (this.#heap[lowWords + 2 * LANE_COUNT * (high + 1)] === 0) high++;
    let lowWordSum = 0;
    for (let bin = 0; bin <= low; bin++)
      lowWordSum = (lowWordSum + this.#heap[lowWords + 2 * LANE_COUNT * bin]) | 0;
    const leftCount = lowWordSum & ((1 << this.#hessianShift) - 1);
    return { column, bin: (low + high) >> 1, gain, leftCount };
  }

  /** Moves those of the `count` rows at `rows` that go left to the front, and returns their count. */
  partitionRows({ column, bin }: HistogramSplit, rows: number, count: number): number {
    if (column.rows && column !== this.#expandedColumn) {
      const expanded = this.#expandedBins.fill(column.defaultBin);
      for (let i = 0; i < column.rows.length; i++) expanded[column.rows[i]] = column.bins[i];
      this.#expandedColumn = column;
    }
    const bins = this.#binAddressesByLane[column.lane];
    return this.#simd.partitionByBin(rows, count, bins, bin, this.scratchAddress);
  }

  #sampleColumns(random: Random): void {
    const lanes = this.#lanes;
    const masks = this.#laneMasks.fill(0);
    for (let k = 0; k < this.#maxFeatures; k++) {
      const drawnIndex = k + random.drawInteger(lanes.length - k);
      const lane = lanes[drawnIndex];
      lanes[drawnIndex] = lanes[k];
      lanes[k] = lane;
      masks[lane] = -1;
    }
  }
}
