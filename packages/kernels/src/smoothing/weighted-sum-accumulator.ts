import type { KernelEvaluator } from "./kernel-evaluator.js";

/** Kernel-weighted averages for some queries. */
export interface Averages {
  /** Column-major, with a row per query and a column per target column. */
  values: Float64Array;
  /** The derivatives of `values` in each parameter, if requested. */
  gradients: Float64Array[];
  /** 1 for a query whose weights are all 0. Its value is the mean of the targets. */
  empty: Uint8Array;
}

/** {@link Averages} with their denominators. */
export interface WeightedAverages extends Averages {
  /** ln Σ weight·kernel for each query, or −∞ if it is `empty`. */
  logWeightSums: Float64Array;
}

/** Zeroed {@link Averages}. */
export function createAverages(rowCount: number, targetCount: number, gradientCount = 0): Averages {
  const createValues = (): Float64Array => new Float64Array(rowCount * targetCount);
  const gradients = Array.from({ length: gradientCount }, createValues);
  return { values: createValues(), gradients, empty: new Uint8Array(rowCount) };
}

/** Zeroed {@link WeightedAverages}. */
export function createWeightedAverages(rowCount: number, targetCount: number): WeightedAverages {
  return { ...createAverages(rowCount, targetCount), logWeightSums: new Float64Array(rowCount) };
}

/**
 * The running sums of one query's average, in streaming log-sum-exp form. A point's moments are its
 * weight, and its weight times each centered target.
 */
export class WeightedSumAccumulator {
  readonly #evaluator: KernelEvaluator;
  readonly #params: Float64Array;
  /** Σ kernel·moment for each moment, divided by exp(`#logScale`). */
  readonly #sums: Float64Array;
  /** The largest log scale of any chunk so far. */
  #logScale = -Infinity;

  constructor(evaluator: KernelEvaluator, params: Float64Array, targetCount: number) {
    this.#evaluator = evaluator;
    this.#params = params;
    this.#sums = new Float64Array(targetCount + 1);
  }

  /** Adds n points, from their distances per block and their moments. Strides count values. */
  addPoints(
    distances: number,
    stride: number,
    moments: number,
    momentStride: number,
    n: number,
  ): void {
    const { simd, weights } = this.#evaluator.buffers;
    const sums = this.#sums;
    const logScale = this.#evaluator.computeWeights(this.#params, distances, stride, n);
    let factor = 1;
    if (logScale > this.#logScale) {
      if (sums[0] > 0) {
        const rescaling = Math.exp(this.#logScale - logScale);
        for (let k = 0; k < sums.length; k++) sums[k] *= rescaling;
      }
      this.#logScale = logScale;
    } else if (logScale !== this.#logScale) factor = Math.exp(logScale - this.#logScale);
    for (let k = 0; k < sums.length; k++) {
      sums[k] += factor * simd.dot(weights, moments + 8 * k * momentStride, n);
    }
  }

  /**
   * Bounds the change in the average from further points whose kernel is at most exp(`logWeight`), given
   * their Σ weight and their Σ weight·|centered target|.
   */
  boundChange(logWeight: number, weightSum: number, deviationSum: number): number {
    const sums = this.#sums;
    let maxSum = 0;
    for (let k = 1; k < sums.length; k++) maxSum = Math.max(maxSum, Math.abs(sums[k]));
    const relativeWeight = Math.exp(logWeight - this.#logScale) / sums[0];
    return sums[0] > 0
      ? relativeWeight * (deviationSum + (weightSum * maxSum) / sums[0])
      : Infinity;
  }

  /** Writes the result to row `row` of `out`. `targetMeans` are added back to the centered targets. */
  writeAverage(out: WeightedAverages, row: number, targetMeans: Float64Array): void {
    const sums = this.#sums;
    out.empty[row] = Number(sums[0] === 0);
    out.logWeightSums[row] = this.#logScale + Math.log(sums[0]);
    for (let k = 1, at = row; k < sums.length; k++, at += out.empty.length) {
      out.values[at] = targetMeans[k - 1] + (sums[0] === 0 ? 0 : sums[k] / sums[0]);
    }
  }
}
