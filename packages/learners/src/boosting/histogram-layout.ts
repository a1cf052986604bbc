// Arranges binned columns as assembly/boosting/histograms.ts reads them.
import type { Steps } from "@tunekit/parallel";
import type { BinnedColumn } from "./bin-columns.js";

/** The columns of a group, which one SIMD instruction scans. */
export const LANE_COUNT = 4;

/** The entries of a dense block: 24 kB, which stays in the L1 cache while rows are added. */
const MAX_DENSE_ENTRIES = 3072;
/** The entries of a sparse block, whose indices have 16 bits. */
const MAX_SPARSE_ENTRIES = 2 ** 16;

/** A column and its position in a histogram. Bin b is entry `firstEntry + LANE_COUNT · b`. */
export interface PlacedColumn extends BinnedColumn {
  lane: number;
  firstEntry: number;
}

/** Columns that one pass over a node's rows adds to a histogram: all dense, or all sparse. */
export interface ColumnBlock {
  firstEntry: number;
  isSparse: boolean;
  columns: PlacedColumn[];
}

export interface HistogramLayout {
  blocks: ColumnBlock[];
  /** The bin count of each group: that of its first column, which has the most. */
  groupBinCounts: number[];
  /** The entries of a histogram. The first is the node's total. */
  entryCount: number;
}

const countBins = ({ thresholds }: BinnedColumn): number => thresholds.length + 1;

/** Groups columns of the same storage and, within a factor of 2, the same bin count. */
export function planHistogramLayout(columns: readonly BinnedColumn[]): HistogramLayout {
  const sorted = columns.toSorted((a, b) => +!!a.rows - +!!b.rows || countBins(b) - countBins(a));
  const blocks: ColumnBlock[] = [];
  const groupBinCounts: number[] = [];
  let entryCount = LANE_COUNT;
  for (let next = 0; next < sorted.length; ) {
    const binCount = countBins(sorted[next]);
    const isSparse = !!sorted[next].rows;
    const end = entryCount + LANE_COUNT * binCount;
    const maxEntries = isSparse ? MAX_SPARSE_ENTRIES : MAX_DENSE_ENTRIES;
    let block = blocks.at(-1);
    if (block?.isSparse !== isSparse || end - block.firstEntry > maxEntries) {
      block = { firstEntry: entryCount, isSparse, columns: [] };
      blocks.push(block);
    }
    for (let k = 0; k < LANE_COUNT && next < sorted.length; k++, next++) {
      const column = sorted[next];
      if (!!column.rows !== isSparse || 2 * countBins(column) < binCount) break;
      const lane = LANE_COUNT * groupBinCounts.length + k;
      block.columns.push({ ...column, lane, firstEntry: entryCount + k });
    }
    groupBinCounts.push(binCount);
    entryCount = end;
  }
  return { blocks, groupBinCounts, entryCount };
}

/** Dense rows are transposed this many at a time, so that their entries stay in the cache. */
const TILE_ROW_COUNT = 1024;

/**
 * Writes the entry of each of a block's values to `indices`, row by row. For a sparse block, each
 * row's start is written to `rowStarts`, which holds two zeros more than there are rows.
 */
export function* writeRowMajorEntries(
  { firstEntry, columns }: ColumnBlock,
  indices: Uint16Array,
  rowStarts?: Int32Array,
): Steps<void> {
  if (!rowStarts) {
    for (let start = 0; start < columns[0].bins.length; start += TILE_ROW_COUNT) {
      transposeTile(columns, firstEntry, start, indices);
      yield;
    }
    return;
  }
  for (const { rows = [] } of columns)
    for (let i = 0; i < rows.length; i++) rowStarts[rows[i] + 2]++;
  for (let row = 2; row < rowStarts.length; row++) rowStarts[row] += rowStarts[row - 1];
  for (const column of columns) {
    const { rows = [], bins } = column;
    const offset = column.firstEntry - firstEntry;
    for (let i = 0; i < rows.length; i++)
      indices[rowStarts[rows[i] + 1]++] = offset + LANE_COUNT * bins[i];
    if (rows.length > TILE_ROW_COUNT) yield;
  }
}

function transposeTile(
  columns: PlacedColumn[],
  firstEntry: number,
  start: number,
  indices: Uint16Array,
): void {
  const width = columns.length;
  for (let c = 0; c < width; c++) {
    const { bins } = columns[c];
    const offset = columns[c].firstEntry - firstEntry;
    const end = Math.min(bins.length, start + TILE_ROW_COUNT);
    for (let row = start; row < end; row++)
      indices[row * width + c] = offset + LANE_COUNT * bins[row];
  }
}
