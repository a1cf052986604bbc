import { type Block, Cholesky, createMatrixView, Workspace } from "@tunekit/linalg";
import {
  type MarginalLikelihoodSimd,
  marginalLikelihoodModule,
} from "../generated/marginal-likelihood.js";
import { type MaternSimd, maternModule } from "../generated/matern.js";
import { createColumnWriter } from "./covariance-matrix.js";
import type { LikelihoodParams } from "./marginal-likelihood.js";
import { getRadialKernel, type KernelVectors } from "./radial-kernels.js";

/** A floor on the posterior variance relative to the prior's, below which rounding error dominates. */
const MIN_VARIANCE = 1e-14;

/**
 * The posterior of a Gaussian process whose points form one group, so that `groupVariance` is the
 * variance of its constant mean (Rasmussen and Williams, 2006, algorithm 2.1). It has no trend or warp.
 */
export class Posterior {
  readonly #workspace: Workspace;
  readonly #simd: MaternSimd & MarginalLikelihoodSimd;
  readonly #params: LikelihoodParams;
  readonly #size: number;
  /** Column-major, divided by the length scales. */
  readonly #points: Block;
  readonly #query: Block;
  readonly #factor: Block;
  /** R⁻ᵀz, for the Cholesky factor R of the covariance matrix and the targets z. */
  readonly #whitenedTargets: Block;
  readonly #covariances: Block;
  readonly #vectors: KernelVectors;
  readonly #signalDeviation: number;

  /** `pendingPoints` have no targets yet: they lower the variance near them, and leave the mean as it is. */
  constructor(
    observedPoints: Float64Array[],
    targets: Float64Array,
    params: LikelihoodParams,
    pendingPoints: Float64Array[] = [],
  ) {
    const points = [...observedPoints, ...pendingPoints];
    const [size, dimension] = [points.length, points[0].length];
    const workspace = Workspace.borrow(8 * (size + 1) * (size + dimension + 8));
    const simd = {
      ...workspace.instantiate(maternModule),
      ...workspace.instantiate(marginalLikelihoodModule),
    };
    this.#workspace = workspace;
    this.#simd = simd;
    this.#params = params;
    this.#size = size;
    this.#points = workspace.allocateFloat64(size * dimension);
    this.#query = workspace.allocateFloat64(dimension);
    this.#factor = workspace.allocateFloat64(size * size);
    this.#whitenedTargets = workspace.allocateFloat64(size);
    this.#covariances = workspace.allocateFloat64(size);
    const [squaredDistances, scratch, exponentials] = [0, 1, 2].map(() =>
      workspace.allocateBytes(8 * size),
    );
    this.#vectors = { squaredDistances, scratch, exponentials, values: this.#covariances.address };

    const observations = {
      targets,
      weights: new Float64Array(size).fill(1),
      groups: new Int32Array(size),
    };
    const writeColumn = createColumnWriter(
      workspace,
      observations,
      params,
      workspace.allocateFloat64(size),
    );
    for (const [j, point] of points.entries()) {
      this.#computeDistances(point, j);
      for (let c = 0; c < dimension; c++) this.#points.values[c * size + j] = this.#query.values[c];
      writeColumn(j, { ...this.#vectors, values: this.#factor.getAddress(j * size) });
    }
    new Cholesky(simd, createMatrixView(this.#factor.address, size));
    // The entries of the pending points stay 0, which is to observe the posterior mean there.
    const { address, values } = this.#whitenedTargets;
    values.set(targets);
    simd.solveTransposed(this.#factor.address, size, address, size, targets.length, 1);
    this.#signalDeviation = Math.sqrt(simd.dot(address, address, size) / targets.length);
  }

  /** The posterior mean less `width` standard deviations at `point`. `gradient` receives its derivatives. */
  computeLowerBound(point: Float64Array, width: number, gradient?: Float64Array): number {
    const [simd, size, vectors, R] = [this.#simd, this.#size, this.#vectors, this.#factor.address];
    const { kernel, smoothness, groupVariance, lengthScale } = this.#params;
    const [k, z] = [vectors.values, this.#whitenedTargets.address];
    this.#computeDistances(point, size);
    getRadialKernel(kernel).evaluate(simd, smoothness, vectors, size);
    simd.shiftScale(k, groupVariance, 1, k, size);
    simd.solveTransposed(R, size, k, size, size, 1);
    const deviation = Math.sqrt(Math.max(1 + groupVariance - simd.dot(k, k, size), MIN_VARIANCE));
    const value = simd.dot(k, z, size) - width * this.#signalDeviation * deviation;
    if (!gradient) return value;

    // The gradient in the covariances k is R⁻¹(R⁻ᵀz + width·σ·R⁻ᵀk / deviation).
    simd.shiftScale(k, 0, (width * this.#signalDeviation) / deviation, k, size);
    simd.axpy(1, z, k, size);
    simd.backSubstitute(R, size, k, size);
    getRadialKernel(kernel).backpropagate(simd, smoothness, vectors, size);
    const sum = this.#covariances.values.reduce((total, entry) => total + entry);
    for (const [c, u] of this.#query.values.entries()) {
      gradient[c] =
        (2 * (sum * u - simd.dot(k, this.#points.getAddress(c * size), size))) / lengthScale[c];
    }
    return value;
  }

  /** Releases the workspace. No other method may be called afterwards. */
  release(): void {
    this.#workspace.release();
  }

  /** Computes the squared distances from `point` to the first `count` points. */
  #computeDistances(point: Float64Array, count: number): void {
    const { address, values } = this.#query;
    for (let c = 0; c < values.length; c++) values[c] = point[c] / this.#params.lengthScale[c];
    const out = this.#vectors.squaredDistances;
    this.#simd.computeSquaredDistances(
      this.#points.address,
      this.#size,
      values.length,
      address,
      out,
      count,
    );
  }
}
