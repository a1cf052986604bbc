import type { Block, Workspace } from "@tunekit/linalg";
import { DistanceEvaluator, type MatrixData } from "../distances/distance-evaluator.js";
import { type SmoothingSimd, smoothingModule } from "../generated/smoothing.js";

/** Boxes are widened by this factor, so that rounding cannot leave a point outside its box. */
const BOX_MARGIN = 1 + 1e-12;

/**
 * The traversal of a pruned kernel sum, over points in `kdOrder` for `leafSize`. It bounds a query's
 * distance to each leaf, and visits the leaves that the caller's pruning rule then schedules.
 */
export class LeafTraversal {
  readonly leafCount: number;
  readonly #leafSize: number;
  readonly #simd: SmoothingSimd;
  /** The bounding boxes: column-major, with a row per leaf. */
  readonly #centers: Block;
  readonly #halfWidths: Block;
  /** Its points are a query's offsets from the boxes, and its query is the origin. */
  readonly #boxDistances: DistanceEvaluator;
  readonly #lowerBounds: Block;
  /** For each leaf, a bit per query slot that is to visit it. */
  readonly #masks: Int32Array;

  constructor(workspace: Workspace, evaluator: DistanceEvaluator, leafSize: number) {
    const { capacity: rowCount, distance, blockWidths, points } = evaluator;
    const leafCount = Math.ceil(rowCount / leafSize);
    this.leafCount = leafCount;
    this.#leafSize = leafSize;
    this.#simd = workspace.instantiate(smoothingModule);
    this.#boxDistances = new DistanceEvaluator(workspace, distance, blockWidths, leafCount);
    this.#centers = workspace.allocateFloat64(this.#boxDistances.points.length);
    this.#halfWidths = workspace.allocateFloat64(this.#centers.length);
    this.#lowerBounds = workspace.allocateFloat64(leafCount * blockWidths.length);
    this.#masks = new Int32Array(leafCount);
    const { values } = points;
    for (let end = rowCount, box = 0; end <= values.length; end += rowCount) {
      for (let start = end - rowCount; start < end; start += leafSize, box++) {
        let [min, max] = [Infinity, -Infinity];
        for (let i = start; i < Math.min(end, start + leafSize); i++) {
          min = Math.min(min, values[i]);
          max = Math.max(max, values[i]);
        }
        const center = min / 2 + max / 2;
        this.#centers.values[box] = center;
        this.#halfWidths.values[box] = Math.max(center - min, max - center) * BOX_MARGIN;
      }
    }
  }

  /** The distance from one row of `queries` to each leaf's box: a vector per block of columns. */
  computeLowerBounds({ rows, columns, values }: MatrixData, row: number): Block {
    const simd = this.#simd;
    const { leafCount } = this;
    const offsets = this.#boxDistances.points;
    for (let j = 0, at = 0; j < columns; j++, at += leafCount) {
      const query = values[j * rows + row];
      simd.computeAbsoluteDifferences(
        this.#centers.getAddress(at),
        query,
        offsets.getAddress(at),
        leafCount,
      );
    }
    simd.axpy(-1, this.#halfWidths.address, offsets.address, offsets.length);
    simd.clampBelow(offsets.address, 0, offsets.address, offsets.length);
    this.#boxDistances.computeDistances(0, leafCount, this.#lowerBounds.address, leafCount);
    return this.#lowerBounds;
  }

  /** Schedules a visit to `leaf` for the query in `slot`, from 0 to 31. */
  scheduleLeaf(leaf: number, slot: number): void {
    this.#masks[leaf] |= 1 << slot;
  }

  /**
   * Calls `visit` with each scheduled range of points in memory order, and clears the schedule. Up to
   * `maxRunLength` consecutive leaves of the same slots form one range. The last may exceed the points.
   */
  visitLeaves(
    maxRunLength: number,
    visit: (start: number, end: number, slot: number) => void,
  ): void {
    const masks = this.#masks;
    for (let first = 0, end = 1; first < masks.length; first = end++) {
      let mask = masks[first];
      while (end < masks.length && end - first < maxRunLength && masks[end] === mask) end++;
      while (mask !== 0) {
        const slot = 31 - Math.clz32(mask);
        mask ^= 1 << slot;
        visit(first * this.#leafSize, end * this.#leafSize, slot);
      }
    }
    masks.fill(0);
  }
}
