import type { Block } from "@tunekit/linalg";
import type { MatrixData } from "../distances/distance-evaluator.js";
import { type SmoothingSimd, smoothingModule } from "../generated/smoothing.js";
import type { ReferenceSet } from "../smoothing/reference-set.js";
import type { Sample } from "../smoothing/smoother.js";

/** The distance histograms of a group of queries. Each bin acts as one point at its mean distance. */
export interface Histograms {
  /** The number of non-empty bins of each query. */
  counts: Int32Array;
  /** A vector of distances per block, and then one per moment. Each has a segment per query. */
  values: Float64Array;
  /** The means that were subtracted from the targets. */
  targetMeans: Float64Array;
}

/**
 * The logarithmic bins of a distance minus the query's smallest, for one and for two blocks. `resolution`
 * is relative to the typical distance. Two blocks square the bin count, so their axes are coarser.
 */
const GRIDS = [
  { binsPerOctave: 8, octaves: 40, resolution: 2 ** -18 },
  { binsPerOctave: 3, octaves: 28, resolution: 2 ** -12 },
];

/** Queries are grouped up to about this many bins: few SIMD calls, on vectors that fit the cache. */
const GROUP_SIZE = 2048;

function getBinCount(blockCount: number): number {
  const { binsPerOctave, octaves } = GRIDS[blockCount - 1];
  return (binsPerOctave * octaves) ** blockCount;
}

/**
 * Bins each query's reference points by distance, after which any kernel at any bandwidth costs only
 * the bins. Near neighbors and discrete distances get bins of their own, and so stay exact.
 */
export class DistanceBinner {
  readonly #references: ReferenceSet;
  readonly #simd: SmoothingSimd;
  readonly #grid: (typeof GRIDS)[number];
  /** The absolute resolution in each block. */
  readonly #resolutions: number[];
  readonly #isExact: boolean;
  readonly #momentCount: number;
  /** `#momentCount`, rounded up to whole SIMD vectors. */
  readonly #recordLength: number;
  readonly #distances: Block;
  /** The reference points' moments, row-major. */
  readonly #records: Block;
  readonly #histogram: Block;
  /** The vectors of the current group, `#groupStride` values apart. */
  readonly #group: Block;
  readonly #groupStride: number;
  readonly #binByPoint: Block<Int32Array>;
  readonly #usedBins: Block<Int32Array>;

  /** The approximate number of values that the constructor allocates. */
  static estimateSize({ points, blocks, targets }: Sample): number {
    return (2 * points.rows + getBinCount(blocks.length) + GROUP_SIZE) * (targets.columns + 5);
  }

  /** With `isExact`, every reference point is its own bin. */
  constructor(references: ReferenceSet, typicalDistances: readonly number[], isExact: boolean) {
    const { workspace, moments } = references;
    const { capacity } = references.distanceEvaluator;
    const blockCount = typicalDistances.length;
    const binCount = getBinCount(blockCount);
    this.#references = references;
    this.#simd = workspace.instantiate(smoothingModule);
    this.#grid = GRIDS[blockCount - 1];
    this.#resolutions = typicalDistances.map((distance) => distance * this.#grid.resolution);
    this.#isExact = isExact;
    this.#momentCount = moments.length / capacity;
    this.#recordLength = this.#momentCount + (this.#momentCount % 2);
    this.#distances = workspace.allocateFloat64(capacity * blockCount);
    this.#records = workspace.allocateFloat64(capacity * this.#recordLength);
    this.#histogram = workspace.allocateFloat64(binCount * (this.#recordLength + 2));
    this.#groupStride = GROUP_SIZE + (isExact ? capacity : Math.min(binCount, capacity));
    this.#group = workspace.allocateFloat64(this.#groupStride * (this.#recordLength + 2));
    this.#binByPoint = workspace.allocateInt32(capacity + 3);
    this.#usedBins = workspace.allocateInt32(binCount);
  }

  /** Copies the reference points' moments. Call it after each `selectRows`. */
  loadMoments(): void {
    const { count, distanceEvaluator } = this.#references;
    const moments = this.#references.moments.values;
    const records = this.#records.values;
    for (let k = 0, start = 0; k < this.#momentCount; k++, start += distanceEvaluator.capacity) {
      for (let i = 0; i < count; i++) records[i * this.#recordLength + k] = moments[start + i];
    }
  }

  /** The histograms of the given `rows` of `queries`, in groups. */
  computeHistograms(queries: MatrixData, rows: Int32Array): Histograms[] {
    const { distanceEvaluator, count } = this.#references;
    const groups: Histograms[] = [];
    const counts = new Int32Array(rows.length);
    for (let i = 0, start = 0, length = 0; i < rows.length; i++) {
      distanceEvaluator.setQuery(queries, rows[i]);
      distanceEvaluator.computeDistances(0, count, this.#distances.address, count);
      counts[i] = this.#isExact ? this.#appendPoints(length) : this.#appendBins(length);
      length += counts[i];
      if (length < GROUP_SIZE && i < rows.length - 1) continue;
      groups.push(this.#copyGroup(counts.slice(start, i + 1), length));
      start = i + 1;
      length = 0;
    }
    return groups;
  }

  #copyGroup(counts: Int32Array, length: number): Histograms {
    const vectorCount = this.#resolutions.length + this.#momentCount;
    const values = new Float64Array(vectorCount * length);
    for (let k = 0, at = 0; k < vectorCount; k++, at += this.#groupStride) {
      values.set(this.#group.values.subarray(at, at + length), k * length);
    }
    return { counts, values, targetMeans: this.#references.targetMeans };
  }

  /** Writes every reference point to the group from `offset`, and returns their count. */
  #appendPoints(offset: number): number {
    const { distanceEvaluator, count, moments } = this.#references;
    const blockCount = this.#resolutions.length;
    for (let k = 0; k < blockCount + this.#momentCount; k++) {
      const source =
        k < blockCount
          ? this.#distances.getAddress(k * count)
          : moments.getAddress((k - blockCount) * distanceEvaluator.capacity);
      this.#simd.shiftScale(
        source,
        0,
        1,
        this.#group.getAddress(k * this.#groupStride + offset),
        count,
      );
    }
    return count;
  }

  /** Writes the non-empty bins to the group from `offset`, and returns their count. */
  #appendBins(offset: number): number {
    const simd = this.#simd;
    const { count } = this.#references;
    const { binsPerOctave, octaves } = this.#grid;
    const binsPerAxis = binsPerOctave * octaves;
    const blockCount = this.#resolutions.length;
    const bins = this.#binByPoint.address;
    this.#binByPoint.values.fill(0, 0, count);
    for (let b = 0; b < blockCount; b++) {
      const x = this.#distances.getAddress(b * count);
      const shift = -simd.findMinimum(x, count);
      simd.assignLogBins(x, shift, this.#resolutions[b], binsPerOctave, binsPerAxis, bins, count);
    }
    const usedCount = simd.addToBins(
      bins,
      this.#records.address,
      this.#recordLength,
      this.#distances.address,
      this.#distances.getAddress((blockCount - 1) * count),
      this.#histogram.address,
      this.#usedBins.address,
      count,
    );
    simd.flushBins(
      this.#histogram.address,
      this.#recordLength,
      this.#usedBins.address,
      usedCount,
      blockCount,
      this.#momentCount,
      this.#group.getAddress(offset),
      this.#groupStride,
    );
    return usedCount;
  }
}
