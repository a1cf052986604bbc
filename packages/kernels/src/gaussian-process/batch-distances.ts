import { type Block, range, type Workspace } from "@tunekit/linalg";
import {
  type MarginalLikelihoodSimd,
  marginalLikelihoodModule,
} from "../generated/marginal-likelihood.js";

/** A column that has one value, that of `modeRow`, in every row but those of `support`. */
interface SparseColumn {
  modeRow: number;
  support: Int32Array;
}

/** Above this share of the rows, a scalar loop over the support is slower than SIMD over all rows. */
const MAX_SUPPORT_SHARE = 0.4;

/** Describes a column that is nearly constant, as in a one-hot encoding. */
function findSparsity(column: Float64Array): SparseColumn | undefined {
  const median = column.toSorted()[column.length >> 1];
  const support = range(column.length).filter((i) => column[i] !== median);
  if (support.length < MAX_SUPPORT_SHARE * column.length)
    return { modeRow: column.indexOf(median), support };
}

/**
 * The squared distances between the rows of a batch, and their gradient in its coordinates. Distances
 * do not depend on a column's origin, so a sparse column costs only the pairs within its support.
 */
export class BatchDistances {
  readonly #simd: MarginalLikelihoodSimd;
  readonly #size: number;
  readonly #sparsity: (SparseColumn | undefined)[];
  readonly #denseColumns: Int32Array;
  readonly #denseCoordinates: Block;
  readonly #query: Block;
  readonly #vectors: Block[];

  /** The coordinates passed to the methods must be elementwise functions of `columns`. */
  constructor(workspace: Workspace, columns: Float64Array[], size: number) {
    this.#simd = workspace.instantiate(marginalLikelihoodModule);
    this.#size = size;
    this.#sparsity = columns.map(findSparsity);
    this.#denseColumns = range(columns.length).filter((c) => !this.#sparsity[c]);
    this.#denseCoordinates = workspace.allocateFloat64(this.#denseColumns.length * size);
    this.#query = workspace.allocateFloat64(this.#denseColumns.length);
    this.#vectors = [0, 1, 2].map(() => workspace.allocateFloat64(size));
  }

  /** Writes the squared distances to the strict upper triangle of `out`. */
  compute(coordinates: Float64Array[], out: Block): void {
    const [simd, size, dense, query] = [
      this.#simd,
      this.#size,
      this.#denseCoordinates,
      this.#query,
    ];
    for (const [k, c] of this.#denseColumns.entries()) dense.values.set(coordinates[c], k * size);
    for (let j = 0; j < size; j++) {
      for (let k = 0; k < query.length; k++) query.values[k] = dense.values[k * size + j];
      simd.computeSquaredDistances(
        dense.address,
        size,
        query.length,
        query.address,
        out.getAddress(j * size),
        j,
      );
    }
    if (query.length === coordinates.length) return;

    // The sparse columns add ‖v‖² + ‖v′‖² − 2v·v′, where v is the offset from the modes.
    const [norms, offsets] = this.#vectors;
    const [D, v, squaredNorms] = [out.values, offsets.values, norms.values.fill(0)];
    for (const [c, sparse] of this.#sparsity.entries()) {
      if (!sparse) continue;
      const { support, modeRow } = sparse;
      for (let k = 0; k < support.length; k++) {
        const j = support[k];
        v[k] = coordinates[c][j] - coordinates[c][modeRow];
        squaredNorms[j] += v[k] * v[k];
        const [start, factor] = [j * size, 2 * v[k]];
        for (let l = 0; l < k; l++) D[start + support[l]] -= factor * v[l];
      }
    }
    for (let j = 0; j < size; j++) {
      simd.shiftScale(norms.address, squaredNorms[j], 1, offsets.address, j);
      simd.axpy(1, offsets.address, out.getAddress(j * size), j);
      simd.clampBelow(out.getAddress(j * size), 0, out.getAddress(j * size), j);
    }
  }

  /**
   * Yields Σⱼ W[i, j]·(u[i] − u[j]) for each column u: half the gradient in u, if the upper triangle
   * of W is the gradient in the squared distances. `modeRow` gets the sum over all rows at the mode.
   */
  *backpropagate(coordinates: Float64Array[], W: Block): Generator<Float64Array> {
    const [simd, size, weights] = [this.#simd, this.#size, W.values];
    const [rowSums, column, out] = this.#vectors;
    const [v, product] = [column.values.fill(1), out.values];
    simd.multiplySymmetric(W.address, size, column.address, rowSums.address);
    for (const [c, u] of coordinates.entries()) {
      product.fill(0);
      const sparse = this.#sparsity[c];
      if (sparse) {
        const { support, modeRow } = sparse;
        for (let k = 0; k < support.length; k++) {
          const [j, start] = [support[k], support[k] * size];
          const offset = u[j] - u[modeRow];
          v[k] = offset;
          let sum = (rowSums.values[j] - weights[start + j]) * offset;
          for (let l = 0; l < k; l++) {
            const weight = weights[start + support[l]];
            sum -= weight * v[l];
            product[support[l]] -= weight * offset;
          }
          product[j] = sum;
        }
        for (const j of support) product[modeRow] -= product[j];
      } else {
        v.set(u);
        simd.addLaplacianProduct(column.address, W.address, out.address, size);
      }
      yield product;
    }
  }
}
