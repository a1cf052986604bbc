import { type Block, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { KernelEvaluator } from "../smoothing/kernel-evaluator.js";
import type { Parts } from "../smoothing/smoother.js";
import { type Averages, createAverages } from "../smoothing/weighted-sum-accumulator.js";
import type { Histograms } from "./distance-binner.js";

/** {@link Histograms} in Wasm memory. */
interface Group {
  counts: Block<Int32Array>;
  values: Block;
  targetMeans: Float64Array;
}

/** Computes kernel averages at any parameters from the queries' distance histograms. */
export class BinnedAverages {
  readonly workspace: Workspace;
  readonly #groups: Group[];
  readonly #evaluator: KernelEvaluator;
  /** For a group's queries: Σ kernel·moment for each moment, then its derivative in each parameter. */
  readonly #sums: Block;
  readonly #blockCount: number;
  readonly #momentCount: number;
  readonly #queryCount: number;

  constructor(groups: readonly Histograms[], parts: Parts, blockCount: number) {
    const momentCount = groups[0].targetMeans.length + 1;
    let [bytes, maxBins, maxQueries] = [0, 0, 0];
    for (const { counts, values } of groups) {
      bytes += counts.byteLength + values.byteLength + 128;
      maxBins = Math.max(maxBins, values.length / (blockCount + momentCount));
      maxQueries = Math.max(maxQueries, counts.length);
    }
    const sumCount = maxQueries * momentCount * (blockCount + 1);
    const workspace = Workspace.borrow(bytes + 32 * maxBins + 8 * sumCount);
    this.workspace = workspace;
    this.#evaluator = new KernelEvaluator(workspace, parts, blockCount, maxBins);
    this.#sums = workspace.allocateFloat64(sumCount);
    this.#groups = groups.map(({ counts, values, targetMeans }) => ({
      counts: workspace.allocateInt32(counts),
      values: workspace.allocateFloat64(values),
      targetMeans,
    }));
    this.#blockCount = blockCount;
    this.#momentCount = momentCount;
    this.#queryCount = groups.reduce((sum, { counts }) => sum + counts.length, 0);
  }

  /** A copy of the histograms, for another thread. */
  copyHistograms(): Histograms[] {
    return this.#groups.map(({ counts, values, targetMeans }) => ({
      counts: counts.values.slice(),
      values: values.values.slice(),
      targetMeans,
    }));
  }

  *computeAverages(params: Float64Array, withGradients: boolean): Steps<Averages> {
    const gradientCount = withGradients ? this.#blockCount : 0;
    const out = createAverages(this.#queryCount, this.#momentCount - 1, gradientCount);
    let row = 0;
    for (const group of this.#groups) {
      this.#computeSums(group, params, gradientCount);
      this.#writeRatios(group, out, row);
      row += group.counts.length;
      yield;
    }
    return out;
  }

  #computeSums({ counts, values }: Group, params: Float64Array, gradientCount: number): void {
    const { simd, u, weights, derivatives } = this.#evaluator.buffers;
    const n = values.length / (this.#blockCount + this.#momentCount);
    this.#evaluator.computeSegmentWeights(params, values.address, n, counts, gradientCount > 0);
    for (let b = 0, at = 0; b <= gradientCount; b++) {
      // The derivative of a weight in a block's parameter is kernel′(u) times that block's distance.
      if (b > 0) simd.multiply(derivatives, values.getAddress((b - 1) * n), u, n);
      const factors = b > 0 ? u : weights;
      for (let k = 0; k < this.#momentCount; k++, at += counts.length) {
        const moment = values.getAddress((this.#blockCount + k) * n);
        simd.computeSegmentDots(
          factors,
          moment,
          counts.address,
          counts.length,
          this.#sums.getAddress(at),
        );
      }
    }
  }

  /** Writes a group's averages, and their derivatives by the quotient rule, from row `firstRow`. */
  #writeRatios({ counts: { length }, targetMeans }: Group, out: Averages, firstRow: number): void {
    const { values, gradients, empty } = out;
    const sums = this.#sums.values;
    for (let i = 0; i < length; i++) {
      const weightSum = sums[i];
      if (weightSum === 0) empty[firstRow + i] = 1;
      for (let k = 1, at = firstRow + i; k < this.#momentCount; k++, at += empty.length) {
        const ratio = weightSum === 0 ? 0 : sums[k * length + i] / weightSum;
        values[at] = targetMeans[k - 1] + ratio;
        for (let b = 0; b < gradients.length && weightSum > 0; b++) {
          const start = (b + 1) * this.#momentCount * length + i;
          gradients[b][at] = (sums[start + k * length] - ratio * sums[start]) / weightSum;
        }
      }
    }
  }
}
