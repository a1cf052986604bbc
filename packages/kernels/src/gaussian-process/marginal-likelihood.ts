import {
  type Block,
  Cholesky,
  computeDotProduct,
  createMatrixView,
  type Matrix,
  Workspace,
} from "@tunekit/linalg";
import {
  type MarginalLikelihoodSimd,
  marginalLikelihoodModule,
} from "../generated/marginal-likelihood.js";
import { type MaternSimd, maternModule } from "../generated/matern.js";
import { createPointSet, getPointSetBytes } from "../spatial/point-set.js";
import { BatchDistances } from "./batch-distances.js";
import { createColumnWriter, type Observations } from "./covariance-matrix.js";
import { type Covariance, getRadialKernel, type KernelVectors } from "./radial-kernels.js";
import { warpValue } from "./warp-value.js";

/** Rows that are modeled independently of all others. */
export interface Batch extends Observations {
  /** The standardized columns that have their own length scale, column-major, and their warp edges. */
  tunedColumns: Float64Array;
  edges: Float64Array;
  /** The other columns, if any, and the rows' squared distances from the trend's origin in them. */
  shared?: { points: Matrix; squaredNorms: Float64Array };
}

/** The arguments of the likelihood. */
export interface LikelihoodParams extends Covariance {
  /** One per tuned column, and then one that divides the shared points. */
  lengthScale: Float64Array;
  /** One per tuned column. */
  warp: Float64Array;
}

/** The derivative in each of {@link LikelihoodParams}. */
export type LikelihoodGradient = Omit<LikelihoodParams, "kernel">;

/** zᵀA⁻¹z and ln det A, for the targets z and their covariance matrix A. */
export interface LikelihoodTerms {
  quadraticForm: number;
  logDeterminant: number;
}

/** One batch's Gaussian-process marginal likelihood (Rasmussen and Williams, 2006, section 5.4.1). */
export class MarginalLikelihood {
  readonly #batch: Batch;
  readonly #size: number;
  readonly #workspace: Workspace;
  readonly #simd: MaternSimd & MarginalLikelihoodSimd;
  /** Square matrices, of which the upper triangles are used. `#matrix` holds A, and then A⁻¹. */
  readonly #matrix: Block;
  readonly #squaredDistances: Block;
  readonly #exponentials: Block;
  readonly #scratch: Block;
  /** The squared distances between the shared points. */
  readonly #sharedDistances?: Block;
  /** The tuned columns, warped and divided by their length scales. */
  readonly #coordinates: Float64Array[];
  readonly #distances: BatchDistances;
  readonly #squaredNorms: Block;
  /** A⁻¹z */
  readonly #coefficients: Block;
  /** The gradient in `#squaredNorms`. */
  readonly #normGradient: Block;
  readonly #vector: Block;

  constructor(batch: Batch) {
    const { targets, tunedColumns, edges, shared } = batch;
    const size = targets.length;
    const workspace = Workspace.borrow(
      8 * (size + 1) * (5 * size + edges.length + 8) +
        (shared ? getPointSetBytes(shared.points) : 0),
    );
    this.#batch = batch;
    this.#size = size;
    this.#workspace = workspace;
    this.#simd = {
      ...workspace.instantiate(maternModule),
      ...workspace.instantiate(marginalLikelihoodModule),
    };
    this.#matrix = workspace.allocateFloat64(size * size);
    this.#squaredDistances = workspace.allocateFloat64(size * size);
    this.#exponentials = workspace.allocateFloat64(size * size);
    this.#scratch = workspace.allocateFloat64(size * size);
    this.#coordinates = Array.from(edges, (_, c) => tunedColumns.slice(c * size, (c + 1) * size));
    this.#distances = new BatchDistances(workspace, this.#coordinates, size);
    this.#squaredNorms = workspace.allocateFloat64(size);
    this.#coefficients = workspace.allocateFloat64(size);
    this.#normGradient = workspace.allocateFloat64(size);
    this.#vector = workspace.allocateFloat64(size);
    if (!shared) return;
    this.#sharedDistances = workspace.allocateFloat64(size * size);
    const points = createPointSet(workspace, shared.points);
    for (let j = 0; j < size; j++) {
      points.computeMemberDistances(
        points,
        j,
        this.#sharedDistances.getAddress(j * size),
        "triangular",
      );
    }
  }

  /** A⁻¹z at the last `evaluate`: half the gradient of its `quadraticForm` in the targets z. */
  get coefficients(): Float64Array {
    return this.#coefficients.values;
  }

  /** Computes the likelihood's terms, and prepares {@link computeGradient}. */
  evaluate(params: LikelihoodParams): LikelihoodTerms {
    const { targets } = this.#batch;
    const size = this.#size;
    this.#computeDistances(params);
    const writeColumn = createColumnWriter(
      this.#workspace,
      this.#batch,
      params,
      this.#squaredNorms,
    );
    for (let j = 0; j < size; j++) writeColumn(j, this.#getColumnVectors(j));
    const cholesky = new Cholesky(
      this.#workspace.simd,
      createMatrixView(this.#matrix.address, size),
    );
    let logDeterminant = 0;
    for (let i = 0; i < size; i++) {
      logDeterminant += 2 * Math.log(this.#matrix.values[i * (size + 1)]);
    }
    this.#coefficients.values.set(targets);
    cholesky.solve(this.#coefficients.address);
    cholesky.invertInPlace(createMatrixView(this.#scratch.address, size));
    return { quadraticForm: computeDotProduct(this.#coefficients.values, targets), logDeterminant };
  }

  /**
   * The gradient of (`precision`·zᵀA⁻¹z + ln det A) / 2, once after each `evaluate` at `params`. Its
   * derivative in A is W / 2, where W = A⁻¹ − precision·(A⁻¹z)(A⁻¹z)ᵀ.
   */
  computeGradient(params: LikelihoodParams, precision: number): LikelihoodGradient {
    const gradient = {
      lengthScale: new Float64Array(params.lengthScale.length),
      warp: new Float64Array(params.warp.length),
      smoothness: 0,
      trendVariance: 0,
      groupVariance: 0,
      alpha: 0,
    };
    const [simd, size, W] = [this.#simd, this.#size, this.#matrix];
    const { address, values: coefficients } = this.#coefficients;
    for (let j = 0; j < size; j++) {
      simd.axpy(-precision * coefficients[j], address, W.getAddress(j * size), j + 1);
    }
    const rowSums = this.#normGradient.address;
    this.#vector.values.fill(1);
    simd.multiplySymmetric(W.address, size, this.#vector.address, rowSums);
    gradient.trendVariance = simd.dot(rowSums, this.#squaredNorms.address, size) / 2;
    simd.shiftScale(rowSums, 0, params.trendVariance / 2, this.#normGradient.address, size);
    for (let j = 0; j < size; j++) this.#backpropagateToDistances(j, params, gradient);
    this.#backpropagateToColumns(params, gradient);

    const { shared } = this.#batch;
    if (shared && this.#sharedDistances) {
      let sum = computeDotProduct(this.#normGradient.values, shared.squaredNorms);
      for (let j = 0; j < size; j++) {
        sum += simd.dot(W.getAddress(j * size), this.#sharedDistances.getAddress(j * size), j);
      }
      const last = params.warp.length;
      gradient.lengthScale[last] = (-2 * sum) / params.lengthScale[last] ** 3;
    }
    return gradient;
  }

  /** Releases the workspace. No other method may be called afterwards. */
  release(): void {
    this.#workspace.release();
  }

  #getColumnVectors(j: number): KernelVectors {
    return {
      squaredDistances: this.#squaredDistances.getAddress(j * this.#size),
      scratch: this.#scratch.address,
      exponentials: this.#exponentials.getAddress(j * this.#size),
      values: this.#matrix.getAddress(j * this.#size),
    };
  }

  /** Computes the coordinates, their squared norms and their squared distances. */
  #computeDistances({ lengthScale, warp }: LikelihoodParams): void {
    const { tunedColumns, edges, shared } = this.#batch;
    const [size, out] = [this.#size, this.#squaredDistances];
    const sharedFactor = lengthScale[edges.length] ** -2;
    const norms = this.#squaredNorms.values;
    for (let i = 0; i < size; i++) norms[i] = shared ? sharedFactor * shared.squaredNorms[i] : 0;
    for (const [c, u] of this.#coordinates.entries()) {
      for (let i = 0; i < size; i++) {
        u[i] = warpValue(tunedColumns[c * size + i], edges[c], warp[c]) / lengthScale[c];
        norms[i] += u[i] * u[i];
      }
    }
    this.#distances.compute(this.#coordinates, out);
    for (let j = 0; this.#sharedDistances && j < size; j++) {
      this.#simd.axpy(
        sharedFactor,
        this.#sharedDistances.getAddress(j * size),
        out.getAddress(j * size),
        j,
      );
    }
  }

  /** Replaces column j of W, above the diagonal, with the gradient in its squared distances. */
  #backpropagateToDistances(j: number, params: Covariance, gradient: LikelihoodGradient): void {
    const { weights, groups } = this.#batch;
    const simd = this.#simd;
    const W = this.#matrix.values;
    const start = j * this.#size;
    gradient.alpha += W[start + j] / weights[j] / 2;
    gradient.groupVariance += W[start + j] / 2;
    for (let i = 0; groups && i < j; i++) {
      if (groups[i] === groups[j]) gradient.groupVariance += W[start + i];
    }
    const vectors = this.#getColumnVectors(j);
    const trendPart = this.#vector.address;
    gradient.trendVariance -= simd.dot(vectors.values, vectors.squaredDistances, j) / 2;
    simd.shiftScale(vectors.values, 0, -params.trendVariance / 2, trendPart, j);
    const kernel = getRadialKernel(params.kernel);
    gradient.smoothness += kernel.backpropagate(simd, params.smoothness, vectors, j);
    simd.axpy(1, trendPart, vectors.values, j);
  }

  /** Sets the derivatives in the length scale and the warp of each tuned column. */
  #backpropagateToColumns(params: LikelihoodParams, gradient: LikelihoodGradient): void {
    const { tunedColumns, edges } = this.#batch;
    const normGradient = this.#normGradient.values;
    this.#distances.backpropagate(this.#coordinates, this.#matrix).forEach((product, c) => {
      const [lengthScale, warp, edge] = [params.lengthScale[c], params.warp[c], edges[c]];
      const [u, z] = [this.#coordinates[c], tunedColumns.subarray(c * this.#size)];
      let [scaleSum, warpSum] = [0, 0];
      for (let i = 0; i < u.length; i++) {
        const coordinateGradient = 2 * (product[i] + normGradient[i] * u[i]);
        scaleSum += coordinateGradient * u[i];
        if (warp === 0 || edge === 0) continue;
        warpSum += coordinateGradient * (z[i] / (1 - (warp * z[i]) / edge) / lengthScale - u[i]);
      }
      gradient.lengthScale[c] = -scaleSum / lengthScale;
      gradient.warp[c] = warp && warpSum / warp;
    });
  }
}
