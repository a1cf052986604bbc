import type { Steps } from "@tunekit/parallel";
import { type SvmSimd, svmModule } from "../generated/svm.js";
import type { KernelCache } from "./kernel-cache.js";
import type { SvmStatus } from "./modules.js";

/** Gradients, step lengths and gains this close are tied, so that rounding never selects a pair. */
const TIE_TOLERANCE = 1e-7;

/** A floor on the curvature along a step, which is 0 between duplicate points. */
const MIN_CURVATURE = 1e-9;

/** Iterations between yields. */
const ITERATIONS_PER_STEP = 32;

/**
 * Sequential minimal optimization of ½βᵀKβ − yᵀβ + ε‖β‖₁ subject to lower ≤ β ≤ upper and Σβ = 0: the
 * dual of both regression and classification. Each iteration updates the pair of coefficients that
 * second-order working set selection gives (Fan, Chen and Lin, 2005).
 */
export class SmoSolver {
  readonly beta: Float64Array;
  /** y − Kβ */
  readonly residuals: Float64Array;
  /** The bounds on β. After changing them, call `solve` again. */
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly #cache: KernelCache;
  readonly #simd: SvmSimd;
  readonly #heap: Float64Array;
  readonly #epsilon: number;
  /**
   * A residual plus its offset is the negative one-sided derivative of the objective, for increasing
   * and for decreasing that coefficient. An offset is infinite where a bound is active.
   */
  readonly #increaseOffsets: Float64Array;
  readonly #decreaseOffsets: Float64Array;
  /** The addresses of the residuals and of the two offset vectors. */
  readonly #addresses: number[];

  constructor(cache: KernelCache, y: Float64Array, epsilon: number) {
    this.beta = new Float64Array(y.length);
    this.lower = new Float64Array(y.length);
    this.upper = new Float64Array(y.length);
    this.#cache = cache;
    this.#simd = cache.workspace.instantiate(svmModule);
    this.#heap = new Float64Array(cache.workspace.simd.memory.buffer);
    this.#epsilon = epsilon;
    [this.residuals, this.#increaseOffsets, this.#decreaseOffsets] = cache.solverVectors.map(
      ({ values }) => values.subarray(0, y.length),
    );
    this.#addresses = cache.solverVectors.map(({ address }) => address);
    this.residuals.set(y);
  }

  /** The constant to add to Kβ: the midpoint of the interval that the KKT conditions allow. */
  computeIntercept(): number {
    const { residuals } = this;
    let low = -Infinity;
    let high = Infinity;
    for (let i = 0; i < residuals.length; i++) {
      const increase = residuals[i] + this.#increaseOffsets[i];
      const decrease = residuals[i] + this.#decreaseOffsets[i];
      if (increase > low) low = increase;
      if (decrease < high) high = decrease;
    }
    const ends = [low, high].filter(Number.isFinite);
    return ends.reduce((sum, end) => sum + end / ends.length, 0);
  }

  /** Sets β[i], and updates the residuals. The caller must restore Σβ = 0. */
  setCoefficient(i: number, value: number): void {
    const cache = this.#cache;
    const change = this.beta[i] - value;
    if (change === 0) return;
    cache.workspace.simd.axpy(change, cache.getRow(i), this.#addresses[0], cache.size);
    this.beta[i] = value;
    this.#updateOffsets(i);
  }

  /** Iterates from the current β until no pair violates the KKT conditions by over `tolerance`. */
  *solve(tolerance: number, maxIterations: number): Steps<SvmStatus> {
    for (let i = 0; i < this.beta.length; i++) this.#updateOffsets(i);
    for (let iteration = 1; this.#updateBestPair(tolerance); iteration++) {
      if (iteration >= maxIterations) return "max_iterations";
      if (iteration % ITERATIONS_PER_STEP === 0) yield;
    }
    return "converged";
  }

  #updateOffsets(i: number): void {
    const value = this.beta[i];
    const epsilon = this.#epsilon;
    this.#increaseOffsets[i] = value >= this.upper[i] ? -Infinity : value < 0 ? epsilon : -epsilon;
    this.#decreaseOffsets[i] = value <= this.lower[i] ? Infinity : value > 0 ? -epsilon : epsilon;
  }

  /** Increases one coefficient and decreases another. Returns false if no pair is in violation. */
  #updateBestPair(tolerance: number): boolean {
    const { beta, residuals } = this;
    const { size } = this.#cache;
    const [address, increaseAddress, decreaseAddress] = this.#addresses;
    const i = this.#simd.findMaxSum(address, increaseAddress, size, TIE_TOLERANCE);
    if (i < 0) return false;
    const row = this.#cache.getRow(i);
    const descent = residuals[i] + this.#increaseOffsets[i];
    // K has a constant diagonal, so the curvature along the pair (i, j) is 2·(diagonal − K[i, j]).
    const diagonal = this.#heap[(row >>> 3) + i] + MIN_CURVATURE;
    const j = this.#simd.findMaxGain(
      descent,
      address,
      decreaseAddress,
      diagonal,
      row,
      size,
      tolerance,
      1 + TIE_TOLERANCE,
    );
    if (j < 0) return false;

    // The derivative of ε‖β‖₁ changes where a coefficient crosses 0, so a step stops there.
    const max = beta[i] < 0 ? 0 : this.upper[i];
    const min = beta[j] > 0 ? 0 : this.lower[j];
    const curvature = 2 * (diagonal - this.#heap[(row >>> 3) + j]);
    const newtonStep = (descent - residuals[j] - this.#decreaseOffsets[j]) / curvature;
    const step = Math.min(newtonStep, max - beta[i], beta[j] - min);
    this.setCoefficient(i, step >= (max - beta[i]) * (1 - TIE_TOLERANCE) ? max : beta[i] + step);
    this.setCoefficient(j, step >= (beta[j] - min) * (1 - TIE_TOLERANCE) ? min : beta[j] - step);
    return true;
  }
}
