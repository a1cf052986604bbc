// The dual form of a least-squares ridge with one alpha per group of columns. With Kᵍ the kernel
// matrix of group g and K = Σ Kᵍ/αᵍ, the fit solves (K + W⁻¹)a + b·1 = y and 1ᵀa = 0.
import {
  addCrossProducts,
  addScaled,
  type Block,
  Cholesky,
  computeColumnMoments,
  computeDotProduct,
  createMatrixView,
  getSubmatrixView,
  normalizeWeights,
  range,
  take,
  Workspace,
} from "@tunekit/linalg";
import type { Fold } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { areEqualLists } from "../loss/explicit-hessian.js";
import type { AlphaGroups } from "../penalties/per-group.js";
import { isPlainRidge, type ProblemData } from "../problem-data.js";

/** The most values in the kernel matrices and the dense copy of X: 240 MB. */
const MAX_VALUES = 3e7;
/** The passes over X that conjugate gradients take for a fit and its hypergradient. */
const PRIMAL_PASSES = 200;
/** A Cholesky factorization of n rows costs as much as a pass over this multiple of n³ values. */
const FACTORING_VALUES = 1 / 16;

/** Zᵀ with its rows in the order of the groups, each Kᵍ, and K. Kernels hold their upper triangle. */
type KernelMemory = { workspace: Workspace } & Record<"transposed" | "kernels" | "sum", Block>;

const computeSum = (values: Float64Array): number => values.reduce((a, b) => a + b, 0);

/**
 * @internal Computes validation losses and hypergradients for a search. All folds share the kernel matrices, so
 * columns are standardized on all rows, and the losses are approximate.
 */
export class GroupRidge {
  readonly #data: ProblemData;
  /** The columns in the order of their groups, and the index in it at which each group starts. */
  readonly #order: Int32Array;
  readonly #starts: Int32Array;
  #memory?: KernelMemory;
  /** The alpha at which `sum` holds K. */
  #alpha: ArrayLike<number> = [];

  private constructor(data: ProblemData, { codes, groupCount }: AlphaGroups) {
    this.#data = data;
    this.#order = range(codes.length).sort((a, b) => codes[a] - codes[b]);
    this.#starts = new Int32Array(groupCount + 1);
    for (const code of codes) this.#starts[code + 1]++;
    for (let g = 0; g < groupCount; g++) this.#starts[g + 1] += this.#starts[g];
  }

  /** Returns nothing unless this form applies to the ungrouped `data`, and is faster than passes over X. */
  static create(data: ProblemData, groups: AlphaGroups): GroupRidge | undefined {
    const { rows, columns, values } = data.settings.X;
    const isFaster = FACTORING_VALUES * rows ** 3 < PRIMAL_PASSES * values.length;
    const isSmall = rows * (columns + rows * groups.groupCount) <= MAX_VALUES;
    return isPlainRidge(data) && data.isQuadratic && isFaster && isSmall
      ? new GroupRidge(data, groups)
      : undefined;
  }

  /** The validation loss of a fold of the design's rows, and its gradient in alpha. */
  *validate(fold: Fold, alpha: Float64Array): Steps<{ loss: number; hypergrad: Float64Array }> {
    this.#memory ??= yield* this.#formKernels();
    const { workspace, transposed, kernels, sum } = this.#memory;
    const { simd } = workspace;
    const { weights, settings, scoreOffset } = this.#data;
    const { rows, columns } = settings.X;
    const [train, val] = [fold.train, fold.val].map((list) =>
      list.filter((row) => weights?.[row] !== 0).sort(),
    );
    const [trainWeights, valWeights] = [train, val].map((list) =>
      normalizeWeights(list.length, weights && take(weights, list)),
    );
    yield;
    return workspace.withScratch(() => {
      if (!areEqualLists(alpha, this.#alpha)) {
        const factors = workspace.allocateFloat64(alpha.map((entry) => 1 / entry));
        sum.values.fill(0);
        simd.addColumns(
          1,
          kernels.address,
          sum.length,
          0,
          alpha.length,
          factors.address,
          sum.address,
        );
        this.#alpha = alpha.slice();
      }
      const size = train.length;
      const system = createMatrixView(workspace.allocateBytes(8 * size * size), size);
      const [vector, product] = [rows, Math.max(rows, columns)].map((length) =>
        workspace.allocateFloat64(length),
      );
      gatherSystem(
        sum.values,
        rows,
        train,
        trainWeights,
        new Float64Array(simd.memory.buffer, system.address),
      );
      const cholesky = new Cholesky(simd, system);
      const solve = (rhs: Float64Array): Float64Array => {
        vector.values.set(rhs);
        cholesky.solve(vector.address);
        return vector.values.slice(0, size);
      };
      const ones = solve(new Float64Array(size).fill(1));
      /** Solves (K + W⁻¹)x + b·1 = rhs with 1ᵀx = total, and returns x and b. */
      const solveBordered = (rhs: Float64Array, total: number): [Float64Array, number] => {
        const x = solve(rhs);
        const intercept = settings.fitIntercept ? (computeSum(x) - total) / computeSum(ones) : 0;
        return [addScaled(x, -intercept, ones), intercept];
      };
      /** Multiplies K or Zᵀ by the vector that has the given values at `train` and `val`. */
      const multiply = (
        matrix: Block,
        atTrain?: Float64Array,
        atVal?: Float64Array,
      ): Float64Array => {
        const values = vector.values.fill(0);
        for (let i = 0; atTrain && i < size; i++) values[train[i]] = atTrain[i];
        for (let i = 0; atVal && i < val.length; i++) values[val[i]] += atVal[i];
        product.values.fill(0);
        if (matrix === sum)
          simd.multiplySymmetric(sum.address, rows, vector.address, product.address);
        else simd.addColumns(1, matrix.address, columns, 0, rows, vector.address, product.address);
        return product.values.slice();
      };

      const [dual, intercept] = solveBordered(
        take(settings.y, train).map((y) => y - scoreOffset),
        0,
      );
      const errors = take(multiply(sum, dual), val).map(
        (z, i) => z + intercept - (settings.y[val[i]] - scoreOffset),
      );
      const slopes = errors.map((error, i) => error * valWeights[i]);
      // With the adjoint λ, the loss changes by (slopes − λ)ᵀ·dK·a.
      const [adjoint] = solveBordered(
        take(multiply(sum, undefined, slopes), train),
        computeSum(slopes),
      );
      const left = multiply(
        transposed,
        adjoint.map((entry) => -entry),
        slopes,
      );
      const right = multiply(transposed, dual);
      const starts = this.#starts;
      return {
        loss: computeDotProduct(errors, slopes) / 2,
        hypergrad: alpha.map(
          (entry, g) => -computeDotProduct(left, right, starts[g], starts[g + 1]) / entry / entry,
        ),
      };
    });
  }

  *#formKernels(): Steps<KernelMemory> {
    const { settings, weights, borrowedWorkspaces } = this.#data;
    const { X, fitIntercept, standardize } = settings;
    const { rows, columns } = X;
    const groupCount = this.#starts.length - 1;
    const workspace = Workspace.borrow(8 * (rows + 2) * (columns + rows * (groupCount + 2)));
    borrowedWorkspaces.push(new WeakRef(workspace));
    const [transposed, kernels, sum] = [columns, rows * groupCount, rows].map((length) =>
      workspace.allocateFloat64(rows * length),
    );
    const { means, deviations } = computeColumnMoments(X, weights);
    const [cells, out] = [X.toDense().values, transposed.values];
    for (const [k, j] of this.#order.entries()) {
      const center = fitIntercept ? means[j] : 0;
      const deviation = Math.hypot(deviations[j], means[j] - center);
      const scale = deviation && (standardize ? 1 / deviation : 1);
      for (let i = 0; i < rows; i++)
        out[i * columns + k] = weights?.[i] === 0 ? 0 : (cells[j * rows + i] - center) * scale;
    }
    const all = createMatrixView(transposed.address, columns, rows);
    for (let g = 0; g < groupCount; g++) {
      const panel = getSubmatrixView(
        all,
        this.#starts[g],
        0,
        this.#starts[g + 1] - this.#starts[g],
        rows,
      );
      const kernel = createMatrixView(kernels.getAddress(g * rows * rows), rows);
      addCrossProducts(workspace.simd, panel, panel, kernel, { upper: true });
      yield;
    }
    return { workspace, transposed, kernels, sum };
  }
}

/** Writes the upper triangle of K + W⁻¹ on the ascending rows `train`. */
function gatherSystem(
  kernel: Float64Array,
  rows: number,
  train: Int32Array,
  weights: Float64Array,
  out: Float64Array,
): void {
  const size = train.length;
  for (let b = 0; b < size; b++) {
    const start = train[b] * rows;
    for (let a = 0; a <= b; a++) out[b * size + a] = kernel[start + train[a]];
    out[b * size + b] += 1 / weights[b];
  }
}
