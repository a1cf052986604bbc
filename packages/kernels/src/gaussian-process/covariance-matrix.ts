import { type Block, computeDotProduct, type Matrix, type Workspace } from "@tunekit/linalg";
import { maternModule } from "../generated/matern.js";
import { type Covariance, getRadialKernel, type KernelVectors } from "./radial-kernels.js";

/** The rows of one Gaussian-process regression, apart from their points. */
export interface Observations {
  /** Standardized. */
  targets: Float64Array;
  weights: Float64Array;
  groups?: Int32Array;
}

/** ‖x − origin‖² for each row x of `points`. `origin` is 0 in every centered column. */
export function computeSquaredNorms(points: Matrix, origin: Float64Array): Float64Array {
  const norms = new Float64Array(points.rows).fill(computeDotProduct(origin, origin));
  for (let j = 0; j < points.columns; j++) {
    const { values, rowIndices } = points.getColumnEntries(j);
    for (let k = 0; k < values.length; k++) {
      norms[rowIndices ? rowIndices[k] : k] += values[k] * (values[k] - 2 * origin[j]);
    }
  }
  return norms;
}

/**
 * Returns a function that writes column j of the covariance matrix A, down to its diagonal, to
 * `vectors.values`. The trend uses u·u′ = (‖u‖² + ‖u′‖² − ‖u − u′‖²) / 2, so it needs no products.
 */
export function createColumnWriter(
  workspace: Workspace,
  { weights, groups }: Observations,
  { kernel, smoothness, trendVariance, groupVariance, alpha }: Covariance,
  squaredNorms: Block,
): (j: number, vectors: KernelVectors) => void {
  const simd = workspace.instantiate(maternModule);
  const heap = new Float64Array(simd.memory.buffer);
  const radialKernel = getRadialKernel(kernel);
  return (j, vectors) => {
    const { squaredDistances, scratch, values } = vectors;
    const squaredNorm = squaredNorms.values[j];
    radialKernel.evaluate(simd, smoothness, vectors, j);
    if (trendVariance > 0) {
      simd.shiftScale(squaredNorms.address, squaredNorm, 1, scratch, j);
      simd.axpy(-1, squaredDistances, scratch, j);
      simd.axpy(trendVariance / 2, scratch, values, j);
    }
    const start = values / 8;
    heap[start + j] = 1 + trendVariance * squaredNorm + groupVariance + alpha / weights[j];
    if (!groups || groupVariance === 0) return;
    for (let i = 0; i < j; i++) if (groups[i] === groups[j]) heap[start + i] += groupVariance;
  };
}
