import { type Block, type DenseMatrix, type SimdFunctions, Workspace } from "@tunekit/linalg";
import { CHUNK_SIZE, DistanceEvaluator } from "../distances/distance-evaluator.js";
import type { SimdDistance } from "../distances/simd-distance.js";
import { LeafTraversal } from "./leaf-traversal.js";

/** Rows per k-d leaf: the unit of pruning. */
const LEAF_SIZE = 128;

/** The pruned rows' total weight is at most this fraction of the ridge plus the near rows' weight. */
const PRUNING_TOLERANCE = 5e-6;

/** Leaves within this squared distance are summed first, to determine the pruning radius. */
const NEAR_DISTANCE = 2;

const SQUARED_EUCLIDEAN: SimdDistance = {
  compute({ simd, stride, query }, points, out, n) {
    simd.computeSquaredDistances(points, stride, query.length, query.address, out, n);
  },
};

/** Weighted residuals at points, in coordinates in which the kernel is exp(−distance²). */
export interface ResidualPoints {
  points: DenseMatrix;
  residuals: Float64Array;
  weights: Float64Array;
}

/** Computes Gaussian kernel sums of residuals, pruning leaves by their bounding boxes. */
export class GaussianSums {
  /** The points must be in `kdOrder` for this leaf size. */
  static readonly leafSize = LEAF_SIZE;

  readonly #residuals: Float64Array;
  readonly #ridge: number;
  readonly #totalWeight: number;
  readonly #simd: SimdFunctions;
  readonly #evaluator: DistanceEvaluator;
  readonly #traversal: LeafTraversal;
  /** Column-major: the weights, and then weight·residual. */
  readonly #moments: Block;
  /** A chunk's squared distances, and then its kernel values. */
  readonly #chunk: Block;

  constructor({ points, residuals, weights }: ResidualPoints, ridge: number) {
    const { rows, columns } = points;
    const leafCount = Math.ceil(rows / LEAF_SIZE);
    const workspace = new Workspace(
      8 * (rows + 3 * leafCount + 8) * (columns + 2) + 32 * CHUNK_SIZE,
    );
    this.#residuals = residuals;
    this.#ridge = ridge;
    this.#totalWeight = weights.reduce((a, b) => a + b);
    this.#simd = workspace.simd;
    this.#evaluator = new DistanceEvaluator(workspace, SQUARED_EUCLIDEAN, [columns], rows);
    this.#evaluator.points.values.set(points.values);
    this.#traversal = new LeafTraversal(workspace, this.#evaluator, LEAF_SIZE);
    this.#moments = workspace.allocateFloat64(2 * rows);
    this.#chunk = workspace.allocateFloat64(2 * CHUNK_SIZE);
    for (let i = 0; i < rows; i++) this.setWeight(i, weights[i]);
  }

  /** Sets the weight of one point. A weight of 0 excludes it. */
  setWeight(index: number, weight: number): void {
    this.#moments.values[index] = weight;
    this.#moments.values[this.#residuals.length + index] = weight * this.#residuals[index];
  }

  /** Returns the pair Σw, Σwr at one query for each kernel exp(−factor · distance²), factor ≥ 1. */
  computeSums(queries: DenseMatrix, row: number, factors: readonly number[]): Float64Array {
    const sums = new Float64Array(2 * factors.length);
    const bounds = this.#traversal.computeLowerBounds(queries, row).values;
    const addLeaves = (lower: number, upper: number): void => {
      for (let leaf = 0; leaf < bounds.length; leaf++) {
        if (bounds[leaf] > lower && bounds[leaf] <= upper) this.#traversal.scheduleLeaf(leaf, 0);
      }
      this.#traversal.visitLeaves(CHUNK_SIZE / LEAF_SIZE, (start, end) =>
        this.#addRange(start, end, factors, sums),
      );
    };
    this.#evaluator.setQuery(queries, row);
    addLeaves(-1, NEAR_DISTANCE);
    const cutoffs = factors.map((factor, f) => {
      const negligibleWeight = PRUNING_TOLERANCE * (sums[2 * f] + this.#ridge);
      return Math.log(this.#totalWeight / negligibleWeight) / factor;
    });
    addLeaves(NEAR_DISTANCE, Math.max(...cutoffs));
    return sums;
  }

  #addRange(start: number, end: number, factors: readonly number[], sums: Float64Array): void {
    const rows = this.#residuals.length;
    const n = Math.min(end, rows) - start;
    const distances = this.#chunk.address;
    const kernel = this.#chunk.getAddress(CHUNK_SIZE);
    this.#evaluator.computeDistances(start, n, distances, n);
    for (let f = 0; f < factors.length; f++) {
      this.#simd.exp(distances, -factors[f], kernel, n);
      sums[2 * f] += this.#simd.dot(kernel, this.#moments.getAddress(start), n);
      sums[2 * f + 1] += this.#simd.dot(kernel, this.#moments.getAddress(rows + start), n);
    }
  }
}
