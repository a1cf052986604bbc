import type { Block } from "@tunekit/linalg";
import { describePart } from "@tunekit/options";
import type { MatrixData } from "../distances/distance-evaluator.js";
import { toSimdDistance } from "../distances/simd-distance.js";
import type { BuiltInKernel } from "../kernels/kernel.js";
import { isBuiltInKernel } from "../kernels/simd-kernel.js";
import { LeafTraversal } from "./leaf-traversal.js";
import type { ReferenceSet } from "./reference-set.js";
import type { Parts } from "./smoother.js";
import {
  createWeightedAverages,
  type WeightedAverages,
  type WeightedSumAccumulator,
} from "./weighted-sum-accumulator.js";

/** Rows per k-d leaf. Smaller leaves have tighter boxes, but each costs a bound and a sort entry. */
export const LEAF_SIZE = 256;

/** A sort key is a single-precision bound's bits times this, plus the leaf index: 53 bits in all. */
const MAX_LEAVES = 2 ** 21;
const floatValue = new Float32Array(1);
const floatBits = new Int32Array(floatValue.buffer);

/** Each round extends the number of leaves that a query may visit by this factor. */
const ROUND_GROWTH = 4;

/** The order in which one query visits the leaves. */
interface VisitOrder {
  /** The leaf indices, nearest first. */
  leaves: Float64Array;
  /** For each rank, the three arguments of `boundChange` for the leaves from that rank on. */
  tailBounds: Float64Array;
  /** The first rank that is not yet scheduled. */
  nextRank: number;
}

/** Whether a bounding box bounds its points' weights, which needs every part to be monotone. */
export function canPrune({ kernel, distance, adapter, aggregator }: Parts): boolean {
  const isMonotone = isBuiltInKernel(kernel) && toSimdDistance(distance).isMonotone;
  return Boolean(isMonotone && describePart(adapter) && describePart(aggregator));
}

/**
 * Averages over reference points in k-d order, nearest leaves first, until the remaining leaves cannot
 * change the result by more than a tolerance (Gray and Moore, 2003). A batch of queries advances in
 * rounds, so that each leaf is read from memory once per round.
 */
export class PrunedAverages {
  readonly #references: ReferenceSet;
  readonly #kernel: BuiltInKernel;
  readonly #traversal: LeafTraversal;
  /** Each leaf's Σ weight, and its Σ weight·|centered target|. */
  readonly #weightSums: Float64Array;
  readonly #deviationSums: Float64Array;
  readonly #visitOrders: VisitOrder[] = [];

  constructor(references: ReferenceSet, { kernel }: Parts) {
    const { workspace, count, distanceEvaluator } = references;
    this.#references = references;
    this.#kernel = kernel as BuiltInKernel;
    this.#traversal = new LeafTraversal(workspace, distanceEvaluator, LEAF_SIZE);
    const { leafCount } = this.#traversal;
    this.#weightSums = new Float64Array(leafCount);
    this.#deviationSums = new Float64Array(leafCount);

    const moments = references.moments.values;
    for (let i = 0; i < count; i++) {
      let maxDeviation = 0;
      for (let at = count + i; at < moments.length; at += count) {
        maxDeviation = Math.max(maxDeviation, Math.abs(moments[at]));
      }
      this.#weightSums[Math.floor(i / LEAF_SIZE)] += moments[i];
      this.#deviationSums[Math.floor(i / LEAF_SIZE)] += maxDeviation;
    }
  }

  /** The average at each of `queries`, within `tolerance`, and independent of the other queries. */
  computeAverages(params: Float64Array, tolerance: number, queries: MatrixData): WeightedAverages {
    const references = this.#references;
    const { kernelEvaluator, targetMeans } = references;
    const { leafCount } = this.#traversal;
    const out = createWeightedAverages(queries.rows, targetMeans.length);
    for (let row = 0; row < queries.rows; ) {
      const batch = references.createAccumulators(params, queries.rows - row);
      for (const slot of batch.keys()) {
        const bounds = this.#traversal.computeLowerBounds(queries, row + slot);
        kernelEvaluator.applyAdapter(params, bounds.address, leafCount, bounds.address, leafCount);
        this.#sortLeaves(slot, bounds);
      }
      for (let limit = 1; this.#scheduleLeaves(batch, limit, tolerance); limit *= ROUND_GROWTH) {
        // Runs of several leaves would make a query's rounding depend on the others in its batch.
        this.#traversal.visitLeaves(1, (start, end, slot) =>
          references.addRange(start, end, queries, row + slot, batch[slot]),
        );
      }
      for (const accumulator of batch) accumulator.writeAverage(out, row++, targetMeans);
    }
    return out;
  }

  /** Schedules the leaves below `rankLimit` that each query still needs. Returns whether any does. */
  #scheduleLeaves(batch: WeightedSumAccumulator[], rankLimit: number, tolerance: number): boolean {
    let isAnyScheduled = false;
    for (const [slot, accumulator] of batch.entries()) {
      const order = this.#visitOrders[slot];
      const { leaves, tailBounds: tails } = order;
      for (let k = order.nextRank; k < Math.min(rankLimit, leaves.length); k = ++order.nextRank) {
        if (tails[3 * k] === -Infinity) break;
        const change = accumulator.boundChange(tails[3 * k], tails[3 * k + 1], tails[3 * k + 2]);
        if (change <= tolerance) break;
        this.#traversal.scheduleLeaf(leaves[k], slot);
        isAnyScheduled = true;
      }
    }
    return isAnyScheduled;
  }

  /** Sets the visit order of `slot`, from the lower bound of the kernel's argument in each leaf. */
  #sortLeaves(slot: number, { address, values: bounds }: Block): void {
    const { leafCount } = this.#traversal;
    this.#visitOrders[slot] ??= {
      leaves: new Float64Array(leafCount),
      tailBounds: new Float64Array(3 * leafCount),
      nextRank: 0,
    };
    this.#visitOrders[slot].nextRank = 0;
    const { leaves, tailBounds } = this.#visitOrders[slot];
    const minBound = this.#references.kernelEvaluator.buffers.simd.findMinimum(address, leafCount);
    for (let leaf = 0; leaf < leafCount; leaf++) {
      floatValue[0] = bounds[leaf] - minBound;
      leaves[leaf] = floatBits[0] * MAX_LEAVES + leaf;
    }
    leaves.sort();
    let tailLogWeight = -Infinity;
    let weightSum = 0;
    let deviationSum = 0;
    for (let k = leafCount - 1; k >= 0; k--) {
      const leaf = leaves[k] - MAX_LEAVES * Math.floor(leaves[k] / MAX_LEAVES);
      // The keys are rounded, so a later leaf's weight bound can be slightly larger than this one's.
      const logWeight = Math.max(tailLogWeight, this.#kernel.logWeight(bounds[leaf]));
      const rescaling = tailLogWeight > -Infinity ? Math.exp(tailLogWeight - logWeight) : 0;
      weightSum = weightSum * rescaling + this.#weightSums[leaf];
      deviationSum = deviationSum * rescaling + this.#deviationSums[leaf];
      leaves[k] = leaf;
      tailBounds[3 * k] = tailLogWeight = logWeight;
      tailBounds[3 * k + 1] = weightSum;
      tailBounds[3 * k + 2] = deviationSum;
    }
  }
}
