import { type Block, type DenseMatrix, Workspace } from "@tunekit/linalg";
import { type NeighborsSimd, neighborsModule } from "../generated/neighbors.js";
import type { NeighborHeap } from "./neighbor-heap.js";

/** The largest norm of a quantized point. The square of twice this still fits in an i32. */
const MAX_NORM = 16_000;

/** Added to the quantization error, to cover ties and the rounding of the bounds themselves. */
const ERROR_MARGIN = 0.01;

/** Points are interleaved in groups of this many, one per lane of four vectors. */
const GROUP_SIZE = 16;

const MAX_INT32 = 2 ** 31 - 1;

/** radius², saturated to an i32. */
function toSquaredLimit(radius: number): number {
  return radius * radius < MAX_INT32 ? (radius * radius) | 0 : MAX_INT32;
}

/**
 * Exact neighbor search in blocks of points. Distances between 16-bit quantized copies, widened by
 * their error bound, exclude all but a few points, and only those get an exact distance.
 */
export class QuantizedPoints {
  readonly #simd: NeighborsSimd;
  /** The number of coordinate pairs per point. An odd last coordinate is padded with 0. */
  readonly #pairCount: number;
  readonly #blocks: readonly Int32Array[];
  /** The index of each block's first point: a multiple of `GROUP_SIZE`. */
  readonly #blockStarts: Int32Array;
  /** The exact points in row-major order, followed by the query slots. */
  readonly #exact: Block;
  readonly #firstQuery: number;
  /** From exact to quantized coordinates. */
  readonly #scale: number;
  /** Bounds on the quantization error of any point, and of each query slot's distances. */
  readonly #pointError: number;
  readonly #distanceErrors: Float64Array;
  /** (index in block, quantized squared distance) pairs. */
  readonly #matches: Int32Array;
  readonly #matchesAddress: number;
  readonly #quantizedAddress: number;

  /** `blocks` lists the rows of each block. `slotCount` queries can be loaded at a time. */
  constructor(points: DenseMatrix, blocks: readonly Int32Array[], slotCount: number) {
    const pairCount = Math.ceil(points.columns / 2);
    let size = 0;
    this.#blockStarts = Int32Array.from(blocks, (rows) => {
      const start = size;
      size += GROUP_SIZE * Math.ceil(rows.length / GROUP_SIZE);
      return start;
    });
    const maxBlockSize = blocks.reduce((max, rows) => Math.max(max, rows.length), 0);
    const matchLength = 2 * (maxBlockSize + 2 * GROUP_SIZE);
    const capacity = size + slotCount;
    const workspace = new Workspace(capacity * (20 * pairCount + 4) + 4 * matchLength + 256);
    this.#simd = workspace.instantiate(neighborsModule);
    this.#pairCount = pairCount;
    this.#blocks = blocks;
    this.#exact = workspace.allocateFloat64(capacity * 2 * pairCount);
    this.#firstQuery = size;
    this.#distanceErrors = new Float64Array(slotCount);
    this.#quantizedAddress = workspace.allocateInt32(capacity * (pairCount + 1)).address;
    this.#matches = workspace.allocateInt32(matchLength).values;
    this.#matchesAddress = this.#matches.byteOffset;

    for (const [b, rows] of blocks.entries()) this.#copyRows(points, rows, this.#blockStarts[b]);
    // The positive start keeps the scale finite when every point is 0.
    let maxNorm = 1e-300;
    for (let i = 0; i < size; i++) maxNorm = Math.max(maxNorm, this.#computeNorm(i));
    this.#scale = MAX_NORM / maxNorm;
    let maxError = 0;
    for (let i = 0; i < size; i++) {
      const lane = i % GROUP_SIZE;
      const out = this.#getQuantizedAddress(i - lane) + 4 * lane;
      const point = this.#getExactAddress(i);
      const error = this.#simd.quantizePoint(point, pairCount, this.#scale, out, 4 * GROUP_SIZE);
      maxError = Math.max(maxError, error);
    }
    this.#pointError = maxError + ERROR_MARGIN;
  }

  /** Loads a query into `slot`. Returns whether it is in range, as {@link collectCandidates} requires. */
  loadQuery(slot: number, point: Float64Array): boolean {
    const i = this.#firstQuery + slot;
    this.#exact.values.set(point, 2 * this.#pairCount * i);
    // Projecting a query onto the ball that holds the points increases none of its distances.
    const scale = Math.min(this.#scale, MAX_NORM / this.#computeNorm(i));
    const out = this.#getQuantizedAddress(i);
    const error = this.#simd.quantizePoint(
      this.#getExactAddress(i),
      this.#pairCount,
      scale,
      out,
      4,
    );
    this.#distanceErrors[slot] = this.#pointError + error;
    return scale === this.#scale;
  }

  /**
   * Adds the indices and quantized distances of a block's possible neighbors to `candidates`. Unlike
   * {@link searchBlock}, it computes no exact distance for a point that a later one displaces.
   */
  collectCandidates(block: number, slot: number, candidates: NeighborHeap): void {
    const matches = this.#matches;
    const { length } = this.#blocks[block];
    let limit = this.#getCandidateLimit(slot, candidates);
    for (let m = 0, count = this.#findMatches(block, slot, limit); m < count; m++) {
      if (matches[2 * m + 1] > limit || matches[2 * m] >= length) continue;
      candidates.addCandidate(this.#blockStarts[block] + matches[2 * m], matches[2 * m + 1]);
      limit = this.#getCandidateLimit(slot, candidates);
    }
  }

  /** Adds the remaining `candidates` to `neighbors` by exact distance. Point indices must equal rows. */
  refineCandidates(slot: number, candidates: NeighborHeap, neighbors: NeighborHeap): void {
    const limit = this.#getCandidateLimit(slot, candidates);
    for (let c = 0; c < candidates.count; c++) {
      if (candidates.distances[c] > limit) continue;
      const distance = this.#computeDistance(candidates.rows[c], slot);
      if (distance <= neighbors.bound) neighbors.addCandidate(candidates.rows[c], distance);
    }
  }

  /** Adds each point of a block that is within `neighbors.bound` of the query in `slot`. */
  searchBlock(block: number, slot: number, neighbors: NeighborHeap): void {
    const matches = this.#matches;
    const rows = this.#blocks[block];
    let limit = this.#getLimit(slot, neighbors);
    for (let m = 0, count = this.#findMatches(block, slot, limit); m < count; m++) {
      const i = matches[2 * m];
      if (matches[2 * m + 1] > limit || i >= rows.length) continue;
      const distance = this.#computeDistance(this.#blockStarts[block] + i, slot);
      if (distance > neighbors.bound) continue;
      neighbors.addCandidate(rows[i], distance);
      limit = this.#getLimit(slot, neighbors);
    }
  }

  /** Fills `#matches` with a block's points within the quantized `limit`, and returns their count. */
  #findMatches(block: number, slot: number, limit: number): number {
    const points = this.#getQuantizedAddress(this.#blockStarts[block]);
    const groupCount = ((this.#blocks[block].length + GROUP_SIZE - 1) / GROUP_SIZE) | 0;
    const query = this.#getQuantizedAddress(this.#firstQuery + slot);
    const out = this.#matchesAddress;
    return this.#simd.findPointsWithin(points, groupCount, this.#pairCount, query, limit, out);
  }

  #computeDistance(i: number, slot: number): number {
    const query = this.#getExactAddress(this.#firstQuery + slot);
    return this.#simd.computeSquaredDistance(this.#getExactAddress(i), query, this.#pairCount);
  }

  /** The largest quantized squared distance of a point within the exact `bound`. */
  #getLimit(slot: number, { bound }: NeighborHeap): number {
    return toSquaredLimit(Math.sqrt(bound) * this.#scale + this.#distanceErrors[slot]);
  }

  /** The same for a quantized `bound`, which has an error of its own. */
  #getCandidateLimit(slot: number, { bound }: NeighborHeap): number {
    return toSquaredLimit(Math.sqrt(bound) + 2 * this.#distanceErrors[slot]);
  }

  #getExactAddress(i: number): number {
    return this.#exact.address + 16 * this.#pairCount * i;
  }

  #getQuantizedAddress(i: number): number {
    return this.#quantizedAddress + 4 * (this.#pairCount + 1) * i;
  }

  #computeNorm(i: number): number {
    const point = this.#getExactAddress(i);
    return Math.sqrt(this.#simd.dot(point, point, 2 * this.#pairCount));
  }

  #copyRows(
    { rows: rowCount, columns, values }: DenseMatrix,
    rows: Int32Array,
    start: number,
  ): void {
    const exact = this.#exact.values;
    const stride = 2 * this.#pairCount;
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < rows.length; i++) {
        exact[(start + i) * stride + j] = values[j * rowCount + rows[i]];
      }
    }
  }
}
