import { take } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import type { Design } from "../design/design.js";
import { areEqualLists, createExplicitHessian } from "./explicit-hessian.js";
import type {
  ColumnMoments,
  Hessian,
  HessianRequest,
  MeanLoss,
  PointLoss,
  SparseWeights,
} from "./mean-loss.js";

/** Extracting a Hessian of more variables takes milliseconds, so it is followed by a yield. */
const MIN_VARIABLES_TO_YIELD = 500;

/** out += factor·matrix·w for sparse weights w. Each pass over `out` adds four columns. */
function addColumns(
  matrix: Float64Array,
  { variables, values }: SparseWeights,
  factor: number,
  out: Float64Array,
): void {
  const size = out.length;
  const getStart = (k: number): number => (k < variables.length ? size * variables[k] : 0);
  const getWeight = (k: number): number => (k < values.length ? factor * values[k] : 0);
  for (let k = 0; k < variables.length; k += 4) {
    const a = getStart(k);
    const b = getStart(k + 1);
    const c = getStart(k + 2);
    const d = getStart(k + 3);
    const wa = getWeight(k);
    const wb = getWeight(k + 1);
    const wc = getWeight(k + 2);
    const wd = getWeight(k + 3);
    for (let j = 0; j < size; j++)
      out[j] += wa * matrix[a + j] + wb * matrix[b + j] + (wc * matrix[c + j] + wd * matrix[d + j]);
  }
}

/** The squared loss from a weighted Gram matrix, at a cost independent of the row count. */
export class GramLoss implements MeanLoss {
  readonly #design: Design;
  readonly #size: number;
  readonly #gram: Float64Array;
  /** Converts the Gram matrix's sums to means. */
  readonly #normalizer: number;

  constructor(design: Design, gram: Float64Array) {
    this.#design = design;
    this.#size = design.features + 2;
    this.#gram = gram;
    this.#normalizer = 1 / gram[design.features * (this.#size + 1)];
  }

  computeMoments(): ColumnMoments {
    const means = this.#computeMeanProducts(this.#size - 2, 1).subarray(0, -1);
    const squares = means.map((_, j) => this.#normalizer * this.#gram[j * (this.#size + 1)]);
    return { means, squares };
  }

  evaluate({ variables, values }: SparseWeights): PointLoss {
    const size = this.#size;
    // The mean product of each column, including y's, with the residual z − y.
    const gradient = this.#computeMeanProducts(size - 1, -1);
    addColumns(this.#gram, { variables, values }, this.#normalizer, gradient);
    let squares = -gradient[size - 1];
    for (let k = 0; k < variables.length; k++) squares += values[k] * gradient[variables[k]];
    const value = Math.max(0, squares / 2);
    return {
      value,
      computeGradient: (requested) => take(gradient, requested),
      computeFullGradient(scales, out) {
        for (let j = 0; j < out.length; j++) out[j] = scales[j] * gradient[j];
      },
      computeFenchelGap: (scale) => (1 - scale) ** 2 * value,
      computeHessian: (request) => this.#computeHessian(request),
    };
  }

  *#computeHessian({ variables, scales, previous }: HessianRequest): Steps<Hessian> {
    if (previous && areEqualLists(previous.variables, variables)) return previous;
    const hessian = this.#extractHessian(variables, scales);
    if (variables.length > MIN_VARIABLES_TO_YIELD) yield;
    return hessian;
  }

  /** The covariance matrix of the scaled columns. Centering decouples them from the intercept. */
  #extractHessian(variables: Int32Array, columnScales: Float64Array): Hessian {
    const { features: intercept, workspace } = this.#design;
    const gram = this.#gram;
    const normalizer = this.#normalizer;
    const n = variables.length;
    const index = variables.indexOf(intercept);
    const scales = take(columnScales, variables);
    const means = take(this.#computeMeanProducts(intercept, columnScales[intercept]), variables);
    if (index >= 0) means[index] = 0;
    const matrix = new Float64Array(n * n);
    for (let b = 0, cell = 0; b < n; b++) {
      const start = variables[b] * this.#size;
      const mean = means[b];
      const scale = scales[b];
      for (let a = 0; a < n; a++)
        matrix[cell++] =
          (normalizer * gram[start + variables[a]] - means[a] * mean) * scales[a] * scale;
    }
    for (let k = 0; index >= 0 && k < n; k++)
      if (k !== index) matrix[index * n + k] = matrix[k * n + index] = 0;
    const offsets = means.map((mean, k) => mean * scales[k]);
    return createExplicitHessian(workspace, { variables, offsets }, matrix);
  }

  /** Each column's mean product with column j, times `factor`. */
  #computeMeanProducts(j: number, factor: number): Float64Array {
    const products = this.#gram.slice(j * this.#size, (j + 1) * this.#size);
    for (let i = 0; i < products.length; i++) products[i] *= factor * this.#normalizer;
    return products;
  }
}
