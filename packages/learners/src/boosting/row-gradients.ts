import type { Block, Workspace } from "@tunekit/linalg";
import { type BoostingSimd, boostingModule } from "../generated/boosting.js";
import { BLOCK_ROW_COUNT, type Reducer } from "./row-shards.js";

/** The weights of all rows, and the range of them that one thread holds. */
export interface ShardRows {
  weights: Float64Array;
  start: number;
  end: number;
}

/** The rows on which one tree chooses its splits. */
export interface RowSample extends PairSums {
  /** This shard's sampled rows, and their pairs divided by their sampling probabilities. */
  localCount: number;
  rowsAddress: number;
  pairsAddress: number;
  /** The index among all rows of this shard's first. */
  firstRow: number;
}

/** Sums over the rows of all shards. */
export interface PairSums {
  gradientSum: number;
  hessianSum: number;
  count: number;
}

/**
 * The share of a row's sampling probability that is proportional to its gradient (Ibragimov and
 * Gusev, 2019). The rest is uniform, which bounds the importance weights.
 */
const GRADIENT_SHARE = 0.7;

/** Pairs are summed in fixed point, in which all rows' absolute values add up to this. */
const FIXED_POINT_TOTAL = 2 ** 42;

/** A record of sums is four i64: G, H, the row count, and padding. */
const RECORD_BYTES = 32;

/** The weighted negative gradient G and Hessian H of each row, and their sums over sets of rows. */
export class RowGradients {
  /** The sampled rows, and then the others. */
  readonly order: Block<Int32Array>;
  readonly #simd: BoostingSimd;
  readonly #reduce: Reducer;
  readonly #firstRow: number;
  readonly #rowCount: number;
  readonly #weightedRowCount: number;
  readonly #weightsAddress: number;
  readonly #pairsAddress: number;
  readonly #samplesAddress: number;
  /** Σ|G| and ΣH of each block of all rows. */
  readonly #blockSums: Float64Array;
  /** The factors that convert G and H to fixed point. */
  readonly #scales: Float64Array;
  readonly #records: Int32Array;

  /** The workspace that an instance allocates. */
  static countBytes({ weights, start, end }: ShardRows, recordCount: number): number {
    return (
      44 * (end - start) + RECORD_BYTES * (recordCount + weights.length / BLOCK_ROW_COUNT) + 1024
    );
  }

  constructor(workspace: Workspace, rows: ShardRows, recordCount: number, reduce: Reducer) {
    const { weights, start, end } = rows;
    // Primitives that take two rows at a time may use one more.
    const capacity = end - start + 1;
    this.order = workspace.allocateInt32(capacity);
    this.#simd = workspace.instantiate(boostingModule);
    this.#reduce = reduce;
    this.#firstRow = start;
    this.#rowCount = end - start;
    this.#weightedRowCount = weights.reduce((count, weight) => count + +(weight > 0), 0);
    const ownWeights = workspace.allocateFloat64(capacity);
    ownWeights.values.set(weights.subarray(start, end));
    this.#weightsAddress = ownWeights.address;
    this.#pairsAddress = workspace.allocateBytes(16 * capacity);
    this.#samplesAddress = workspace.allocateBytes(16 * capacity);
    this.#blockSums = workspace.allocateFloat64(
      2 * Math.ceil(weights.length / BLOCK_ROW_COUNT),
    ).values;
    this.#scales = workspace.allocateFloat64(2).values;
    this.#records = workspace.allocateInt32((RECORD_BYTES / 4) * recordCount).values;
  }

  /** Weights the derivatives at the addresses `gradients` and `hessians`. */
  load(gradients: number, hessians: number): void {
    const blockSums = this.#blockSums.fill(0);
    for (let row = 0; row < this.#rowCount; row += BLOCK_ROW_COUNT) {
      this.#simd.computeGradientPairs(
        gradients + 8 * row,
        hessians + 8 * row,
        this.#weightsAddress + 8 * row,
        this.#pairsAddress + 16 * row,
        Math.min(BLOCK_ROW_COUNT, this.#rowCount - row),
        blockSums.byteOffset + (16 * (this.#firstRow + row)) / BLOCK_ROW_COUNT,
      );
    }
    // Only one shard has non-zero bits for a block, so the integer sum collects all blocks.
    this.#reduce(blockSums.byteOffset, blockSums.byteLength);
    for (let k = 0; k < 2; k++) {
      let total = 0;
      for (let i = k; i < blockSums.length; i += 2) total += blockSums[i];
      this.#scales[k] = FIXED_POINT_TOTAL / Math.max(total, 1e-200);
    }
  }

  /** Samples about the fraction `subsample` of the rows with weight. `scratch` has 4 bytes per row. */
  sampleRows(subsample: number, seed: number, scratch: number): RowSample {
    const gradientCount = GRADIENT_SHARE * subsample * this.#weightedRowCount;
    const [rowsAddress, pairsAddress, firstRow] = [
      this.order.address,
      this.#samplesAddress,
      this.#firstRow,
    ];
    const localCount = this.#simd.sampleRows(
      this.#pairsAddress,
      this.#weightsAddress,
      this.#rowCount,
      (gradientCount * this.#scales[0]) / FIXED_POINT_TOTAL,
      subsample < 1 ? (1 - GRADIENT_SHARE) * subsample : Number.MAX_VALUE,
      seed + firstRow,
      rowsAddress,
      scratch,
      pairsAddress,
      this.#scales.byteOffset,
      this.#records.byteOffset,
    );
    this.reduceRecords(1);
    const { gradientSum, hessianSum, count } = this.takeSums(0);
    return { gradientSum, hessianSum, count, localCount, rowsAddress, pairsAddress, firstRow };
  }

  /** Adds the rows `order[start..end)` to a record. */
  addToRecord(record: number, start: number, end: number): void {
    const sums = this.#records.byteOffset + RECORD_BYTES * record;
    const rows = this.order.getAddress(start);
    this.#simd.sumPairs(rows, end - start, this.#pairsAddress, this.#scales.byteOffset, sums);
  }

  /** Sums the first `count` records over all shards. */
  reduceRecords(count: number): void {
    this.#reduce(this.#records.byteOffset, RECORD_BYTES * count);
  }

  /** Returns a record's sums, and clears it. */
  takeSums(record: number): PairSums {
    const words = this.#records;
    const i = (RECORD_BYTES / 4) * record;
    const gradientSum = (words[i + 1] * 2 ** 32 + (words[i] >>> 0)) / this.#scales[0];
    const hessianSum = (words[i + 3] * 2 ** 32 + (words[i + 2] >>> 0)) / this.#scales[1];
    const count = words[i + 4];
    for (let k = 0; k < 5; k++) words[i + k] = 0;
    return { gradientSum, hessianSum, count };
  }
}
