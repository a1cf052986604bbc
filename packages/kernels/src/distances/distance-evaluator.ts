import type { Block, DenseMatrix, Workspace } from "@tunekit/linalg";
import { createDistanceBuffers, type DistanceBuffers, type SimdDistance } from "./simd-distance.js";

/** A column-major matrix, which may have lost its class in a message to a worker. */
export type MatrixData = Pick<DenseMatrix, "rows" | "columns" | "values">;

/** Points processed at a time, so that their intermediate vectors stay in the L1 cache. */
export const CHUNK_SIZE = 512;

/** Computes one query's distances to points in a workspace, separately in each block of columns. */
export class DistanceEvaluator {
  /** Column-major, with `capacity` rows. */
  readonly points: Block;
  readonly capacity: number;
  readonly distance: SimdDistance;
  readonly blockWidths: number[];
  readonly #blocks: DistanceBuffers[];

  constructor(
    workspace: Workspace,
    distance: SimdDistance,
    blockWidths: number[],
    capacity: number,
  ) {
    this.capacity = capacity;
    this.distance = distance;
    this.blockWidths = blockWidths;
    this.points = workspace.allocateFloat64(capacity * blockWidths.reduce((a, b) => a + b));
    const maxPoints = Math.min(CHUNK_SIZE, capacity);
    this.#blocks = blockWidths.map((width) =>
      createDistanceBuffers(workspace, distance, width, capacity, maxPoints),
    );
  }

  /** Makes one row of a matrix the query. Until then, the query is the origin. */
  setQuery({ rows, values }: MatrixData, row: number): void {
    for (let b = 0, at = row; b < this.#blocks.length; b++) {
      const query = this.#blocks[b].query.values;
      for (let j = 0; j < query.length; j++, at += rows) query[j] = values[at];
    }
  }

  /** Writes the distances to `count` points from `start`: a vector per block, `stride` values apart. */
  computeDistances(start: number, count: number, out: number, stride: number): void {
    let points = this.points.address + 8 * start;
    for (let b = 0; b < this.#blocks.length; b++) {
      const block = this.#blocks[b];
      for (let i = 0; i < count; i += CHUNK_SIZE) {
        const n = Math.min(CHUNK_SIZE, count - i);
        this.distance.compute(block, points + 8 * i, out + 8 * (b * stride + i), n);
      }
      points += 8 * this.capacity * block.query.length;
    }
  }
}
