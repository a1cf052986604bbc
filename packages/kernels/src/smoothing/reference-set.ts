import { type Block, take, Workspace } from "@tunekit/linalg";
import { describePart } from "@tunekit/options";
import { checkOutput } from "../check-output.js";
import { CHUNK_SIZE, DistanceEvaluator, type MatrixData } from "../distances/distance-evaluator.js";
import { toSimdDistance } from "../distances/simd-distance.js";
import { KernelEvaluator } from "./kernel-evaluator.js";
import type { Smoother } from "./smoother.js";
import {
  type Averages,
  createWeightedAverages,
  type WeightedAverages,
  WeightedSumAccumulator,
} from "./weighted-sum-accumulator.js";

/** Queries that share each chunk of points while it is in the cache: one per bit of an i32 mask. */
const QUERY_BATCH_SIZE = 32;

/** Columns reserved for the weights and scratch vectors. Untouched pages use no memory. */
const RESERVED_COLUMNS = 16;

/** The rows of a sample that queries are averaged over, in Wasm memory. */
export class ReferenceSet {
  readonly workspace: Workspace;
  readonly distanceEvaluator: DistanceEvaluator;
  readonly kernelEvaluator: KernelEvaluator;
  /** Column-major: the weights, and then weight·(target − mean) for each target column. */
  readonly moments: Block;
  /** The weighted mean of each target column. */
  targetMeans: Float64Array = new Float64Array();
  count = 0;
  readonly #smoother: Smoother;
  readonly #distances: Block;
  /** A custom aggregator needs all of a query's weights at once, and the targets themselves. */
  readonly #hasCustomAggregator: boolean;
  readonly #chunkSize: number;
  #targets: Float64Array[] = [];

  /** `extraValues` reserves workspace for the caller's own blocks. */
  constructor(smoother: Smoother, extraValues = 0) {
    const { sample, parts } = smoother;
    const { points, targets, blocks } = sample;
    const { rows } = points;
    const width = points.columns + targets.columns + RESERVED_COLUMNS;
    const workspace = Workspace.borrow(8 * ((rows + 2 * CHUNK_SIZE) * width + extraValues));
    this.#smoother = smoother;
    this.#hasCustomAggregator = !describePart(parts.aggregator);
    this.#chunkSize = this.#hasCustomAggregator ? rows : Math.min(CHUNK_SIZE, rows);
    this.workspace = workspace;
    const distance = toSimdDistance(parts.distance);
    this.distanceEvaluator = new DistanceEvaluator(workspace, distance, blocks, rows);
    this.kernelEvaluator = new KernelEvaluator(workspace, parts, blocks.length, this.#chunkSize);
    this.moments = workspace.allocateFloat64(rows * (targets.columns + 1));
    this.#distances = workspace.allocateFloat64(this.#chunkSize * blocks.length);
  }

  /** Loads the given distinct rows of the sample, in order. */
  selectRows(rows: Int32Array): void {
    const { points, targets, weights } = this.#smoother.sample;
    const { workspace, moments } = this;
    const { simd } = workspace;
    const stride = points.rows;
    const count = rows.length;
    this.count = count;
    this.targetMeans = new Float64Array(targets.columns);
    this.#targets = this.#hasCustomAggregator
      ? Array.from(this.targetMeans, (_, c) => take(targets.values.subarray(c * stride), rows))
      : [];
    workspace.withScratch(() => {
      const indices = workspace.allocateInt32(rows).address;
      const column = workspace.allocateFloat64(stride);
      const ones = workspace.allocateFloat64(stride);
      const rowWeights = (weights ? workspace.allocateFloat64(weights) : ones).address;
      const loadColumn = ({ values }: MatrixData, j: number): void =>
        column.values.set(values.subarray(j * stride, (j + 1) * stride));
      ones.values.fill(1);
      for (let j = 0; j < points.columns; j++) {
        loadColumn(points, j);
        const out = this.distanceEvaluator.points.getAddress(j * stride);
        simd.gatherWeighted(column.address, indices, ones.address, out, count);
      }
      simd.gatherWeighted(rowWeights, indices, ones.address, moments.address, count);
      for (let c = 0; c < targets.columns; c++) {
        loadColumn(targets, c);
        this.targetMeans[c] = simd.computeIndexedMean(indices, count, column.address, rowWeights);
        simd.shiftScale(column.address, -this.targetMeans[c], 1, column.address, stride);
        const out = moments.getAddress((c + 1) * stride);
        simd.gatherWeighted(column.address, indices, moments.address, out, count);
      }
    });
  }

  /** An empty accumulator for each query of the next batch, out of `remainingCount` queries. */
  createAccumulators(params: Float64Array, remainingCount: number): WeightedSumAccumulator[] {
    // A custom aggregator reads a query's weights, which the next query overwrites.
    const size = Math.min(remainingCount, this.#hasCustomAggregator ? 1 : QUERY_BATCH_SIZE);
    const batch: WeightedSumAccumulator[] = [];
    while (batch.length < size) {
      batch.push(new WeightedSumAccumulator(this.kernelEvaluator, params, this.targetMeans.length));
    }
    return batch;
  }

  /** Adds the points in `[start, end)` to the accumulator of one row of `queries`. */
  addRange(
    start: number,
    end: number,
    queries: MatrixData,
    row: number,
    accumulator: WeightedSumAccumulator,
  ): void {
    const evaluator = this.distanceEvaluator;
    const distances = this.#distances.address;
    const moments = this.moments.address + 8 * start;
    const n = Math.min(this.count, end) - start;
    evaluator.setQuery(queries, row);
    evaluator.computeDistances(start, n, distances, this.#chunkSize);
    accumulator.addPoints(distances, this.#chunkSize, moments, evaluator.capacity, n);
  }

  /** The exact averages at the given `rows` of `queries`. */
  computeAverages(params: Float64Array, queries: MatrixData, rows: Int32Array): WeightedAverages {
    const out = createWeightedAverages(rows.length, this.targetMeans.length);
    for (let next = 0; next < rows.length; ) {
      const batch = this.createAccumulators(params, rows.length - next);
      for (let start = 0; start < this.count; start += this.#chunkSize) {
        for (let slot = 0; slot < batch.length; slot++) {
          this.addRange(start, start + this.#chunkSize, queries, rows[next + slot], batch[slot]);
        }
      }
      for (const accumulator of batch) accumulator.writeAverage(out, next++, this.targetMeans);
      if (this.#hasCustomAggregator && !out.empty[next - 1]) this.#applyAggregator(out, next - 1);
    }
    return out;
  }

  #applyAggregator({ values, empty }: Averages, row: number): void {
    const { aggregator } = this.#smoother.parts;
    const { address, values: buffer } = this.kernelEvaluator.weights;
    this.workspace.simd.multiply(address, this.moments.address, address, this.count);
    const weights = buffer.subarray(0, this.count);
    for (const [c, targets] of this.#targets.entries()) {
      const value = aggregator.aggregate(weights, targets);
      values[c * empty.length + row] = checkOutput("aggregator", aggregator, value, -Infinity);
    }
  }
}
