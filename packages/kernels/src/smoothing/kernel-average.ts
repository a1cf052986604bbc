import {
  type DenseMatrix,
  type MatrixInput,
  range,
  TunekitError,
  toMatrix,
  type VectorInput,
} from "@tunekit/linalg";
import { describePart, readOptions, rule } from "@tunekit/options";
import type { MatrixData } from "../distances/distance-evaluator.js";
import { toSimdDistance } from "../distances/simd-distance.js";
import { kdOrder } from "../spatial/kd-tree.js";
import { canPrune, LEAF_SIZE, PrunedAverages } from "./pruned-averages.js";
import { ReferenceSet } from "./reference-set.js";
import {
  createSmootherRules,
  type Smoother,
  type SmootherFields,
  type SmootherOptions,
  toParams,
  toSmoother,
} from "./smoother.js";
import type { WeightedAverages } from "./weighted-sum-accumulator.js";

/** The options of {@link KernelAverage}. */
export interface KernelAverageOptions extends SmootherOptions {
  /** The adapter's parameters: a bandwidth per block. A larger one is a narrower kernel. */
  params: VectorInput;
  /** The absolute error allowed in an average, so that distant points can be pruned. Default 0. */
  tolerance?: number;
}

/**
 * Beyond this many times the points' extent, rounding cancels the differences between a
 * query's distances, and its weights have converged to their limit in its direction.
 */
const MAX_RELATIVE_COORDINATE = 1e8;

/** Scales each block of each query towards the origin until its coordinates are within `limits`. */
function clampQueries(
  { rows, columns, values }: MatrixData,
  blocks: number[],
  limits: number[],
): MatrixData {
  let clamped = values;
  for (let b = 0, start = 0; b < limits.length; start += rows * blocks[b++]) {
    const end = start + rows * blocks[b];
    for (let first = start; first < start + rows; first++) {
      let magnitude = 0;
      for (let at = first; at < end; at += rows)
        magnitude = Math.max(magnitude, Math.abs(values[at]));
      if (magnitude <= limits[b]) continue;
      if (clamped === values) clamped = values.slice();
      for (let at = first; at < end; at += rows) clamped[at] = (values[at] / magnitude) * limits[b];
    }
  }
  return { rows, columns, values: clamped };
}

/** The largest magnitude of a query coordinate in each block, or none if queries must be exact. */
function computeCoordinateLimits({ sample, parts }: Smoother, params: Float64Array): number[] {
  if (!toSimdDistance(parts.distance).isNorm || !describePart(parts.adapter)) return [];
  const { rows, values } = sample.points;
  let at = 0;
  return sample.blocks.map((columns, b) => {
    let extent = params[b] > 0 ? 1 / params[b] : 1;
    for (const end = at + rows * columns; at < end; at++) {
      extent = Math.max(extent, Math.abs(values[at]));
    }
    return MAX_RELATIVE_COORDINATE * extent;
  });
}

/**
 * The Nadaraya–Watson estimator: each query gets the average of the targets, weighted by
 * kernel(bandwidth · distance). It copies its data, and needs memory only in proportion to it.
 */
export class KernelAverage {
  readonly #references: ReferenceSet;
  readonly #pruned?: PrunedAverages;
  readonly #params: Float64Array;
  readonly #tolerance: number;
  readonly #coordinateLimits: number[];
  readonly #blocks: number[];
  readonly #logWeightScale: number;

  constructor(options: KernelAverageOptions) {
    type Fields = SmootherFields & { params: VectorInput; tolerance: number };
    const fields = readOptions<Fields>("KernelAverage", options, {
      ...createSmootherRules(),
      params: rule.unchecked(),
      tolerance: rule.optional(rule.number({ min: 0 }), 0),
    });
    const smoother = toSmoother("KernelAverage", fields);
    const { points, blocks } = smoother.sample;
    const params = toParams("KernelAverage: params", fields.params, smoother);
    this.#params = params;
    this.#tolerance = fields.tolerance;
    this.#coordinateLimits = computeCoordinateLimits(smoother, params);
    this.#blocks = blocks;
    this.#logWeightScale = Math.log(smoother.sample.weightScale);
    this.#references = new ReferenceSet(smoother, (4 * points.values.length) / LEAF_SIZE);
    if (fields.tolerance > 0 && canPrune(smoother.parts)) {
      const scales = blocks.flatMap((width, b) => new Array<number>(width).fill(params[b]));
      this.#references.selectRows(kdOrder(points as DenseMatrix, LEAF_SIZE, scales));
      this.#pruned = new PrunedAverages(this.#references, smoother.parts);
    } else this.#references.selectRows(range(points.rows));
  }

  /** The average at each row of `queries`. */
  at(queries: MatrixInput): Omit<WeightedAverages, "gradients"> {
    const table = toMatrix("KernelAverage.at: queries", queries).toDense();
    const columnCount = this.#blocks.reduce((a, b) => a + b);
    if (table.columns !== columnCount) {
      const message = `KernelAverage.at: queries has ${table.columns} columns, but points has ${columnCount}.`;
      throw new TunekitError("invalid_input", message);
    }
    const clamped = clampQueries(table, this.#blocks, this.#coordinateLimits);
    const { values, empty, logWeightSums } =
      this.#pruned?.computeAverages(this.#params, this.#tolerance, clamped) ??
      this.#references.computeAverages(this.#params, clamped, range(clamped.rows));
    return { values, empty, logWeightSums: logWeightSums.map((sum) => sum + this.#logWeightScale) };
  }
}
