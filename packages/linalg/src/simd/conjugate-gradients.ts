import type { Block, Workspace } from "./workspace.js";

/** Writes a matrix's product with `vector` to `out`. Both are allocated in the solver's workspace. */
export type LinearOperator = (vector: Block, out: Block) => void;

/** Ax = rhs for a symmetric positive semi-definite A. */
interface LinearSystem {
  rhs: Float64Array;
  /** Applies A. */
  multiply: LinearOperator;
  /** Applies M⁻¹, for a positive definite M that approximates A. */
  precondition: LinearOperator;
}

/** A search direction p is treated as a null vector of A if pᵀAp is below this fraction of rᵀM⁻¹r. */
const MIN_RELATIVE_CURVATURE = 1e-13;

/**
 * Preconditioned conjugate gradients (Hestenes and Stiefel, 1952), starting from x = 0. The caller
 * runs the loop and applies the stopping rule. It allocates four vectors in the workspace.
 */
export class ConjugateGradients {
  /** The current iterate x. */
  readonly solution: Block;
  /** r = rhs − Ax. */
  readonly residual: Block;
  /** rᵀM⁻¹r, the squared norm of the preconditioned residual. */
  squaredResidualNorm: number;
  readonly #workspace: Workspace;
  readonly #system: LinearSystem;
  readonly #direction: Block;
  /** Holds M⁻¹r between iterations, and Ap during one. */
  readonly #product: Block;
  /** The weight β of the previous search direction in the next. */
  #directionWeight = 0;

  constructor(workspace: Workspace, system: LinearSystem) {
    const size = system.rhs.length;
    this.#workspace = workspace;
    this.#system = system;
    this.residual = workspace.allocateFloat64(system.rhs);
    this.solution = workspace.allocateFloat64(size);
    this.#direction = workspace.allocateFloat64(size);
    this.#product = workspace.allocateFloat64(size);
    this.squaredResidualNorm = this.#preconditionResidual();
  }

  /**
   * Runs one iteration, with a step length of at most `getMaxStepLength(direction)`. Iteration must
   * end after "truncated", where that limit applied, and after "singular", where x is unchanged.
   */
  iterate(getMaxStepLength?: (direction: Block) => number): "complete" | "truncated" | "singular" {
    const { simd } = this.#workspace;
    const { address: direction, length: size } = this.#direction;
    const product = this.#product.address;
    const previousNorm = this.squaredResidualNorm;
    simd.shiftScale(direction, 0, this.#directionWeight, direction, size);
    simd.axpy(1, product, direction, size);
    this.#system.multiply(this.#direction, this.#product);
    const curvature = simd.dot(direction, product, size);
    if (!(curvature > MIN_RELATIVE_CURVATURE * previousNorm)) return "singular";
    const exactLength = previousNorm / curvature;
    const stepLength = Math.min(exactLength, getMaxStepLength?.(this.#direction) ?? Infinity);
    simd.axpy(stepLength, direction, this.solution.address, size);
    if (stepLength < exactLength) return "truncated";
    simd.axpy(-stepLength, product, this.residual.address, size);
    this.squaredResidualNorm = this.#preconditionResidual();
    this.#directionWeight = this.squaredResidualNorm / previousNorm;
    return "complete";
  }

  /** Writes M⁻¹r to the product vector, and returns rᵀM⁻¹r. */
  #preconditionResidual(): number {
    const { address, length } = this.residual;
    this.#system.precondition(this.residual, this.#product);
    return this.#workspace.simd.dot(address, this.#product.address, length);
  }
}
