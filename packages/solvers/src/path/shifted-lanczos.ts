import type { Block, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";

/** A shift below this fraction of ‖A‖ is lost in the rounding error of A, and is raised to it. */
const MIN_RELATIVE_SHIFT = 4 * Number.EPSILON;

/** Returns A·`vector`. The argument is a workspace view, which an allocation may detach. */
type MatrixProduct = (vector: Float64Array) => Steps<Float64Array>;

/** A solution of (A + shift·I)x = b, in the coordinates of the orthonormal Lanczos basis. */
interface LanczosSolution {
  x: Float64Array;
  /** dx / d shift. */
  derivative: Float64Array;
  residualNorm: number;
}

/**
 * Solves (A + shift·I)x = b for any number of shifts (Lanczos, 1950). The Krylov basis does not
 * depend on the shift, so it is built once, and extended only when a smaller shift needs it.
 */
export class ShiftedLanczos {
  readonly #workspace: Workspace;
  readonly #multiply: MatrixProduct;
  readonly #size: number;
  /** The address of the basis vectors, column-major. */
  readonly #basis: number;
  readonly #coordinates: Block;
  /** The tridiagonal projection T of A. The last off-diagonal is the next vector's norm. */
  readonly #diagonal: number[] = [];
  readonly #offDiagonal: number[] = [];

  /** The workspace bytes that a system of `size` equations needs. */
  static countBytes(size: number): number {
    return 8 * size * (size + 2) + 128;
  }

  /** A is positive semi-definite with a trace of about 1, and ‖b‖ is 1 or 0. */
  constructor(workspace: Workspace, multiply: MatrixProduct, b: Float64Array) {
    this.#workspace = workspace;
    this.#multiply = multiply;
    this.#size = b.length;
    this.#coordinates = workspace.allocateFloat64(b.length);
    this.#basis = workspace.allocateBytes(8 * b.length * (b.length + 1));
    this.#getBasisVector(0).set(b);
  }

  /** Factors T + shift·I as LDLᵀ, row by row, until the residual norm is at most `maxResidual`. */
  *solve(shift: number, maxResidual: number): Steps<LanczosSolution> {
    const pivots: number[] = [];
    let residualNorm = 1;
    let safeShift = Math.max(shift, MIN_RELATIVE_SHIFT / this.#size);
    for (let k = 0; k < this.#size && residualNorm > maxResidual; k++) {
      if (k === this.#diagonal.length) yield* this.#extendBasis();
      safeShift = Math.max(safeShift, MIN_RELATIVE_SHIFT * this.#diagonal[k]);
      const eliminated = k === 0 ? 0 : this.#offDiagonal[k - 1] ** 2 / pivots[k - 1];
      pivots.push(Math.max(safeShift, this.#diagonal[k] + safeShift - eliminated));
      residualNorm *= this.#offDiagonal[k] / pivots[k];
    }
    const x = this.#solveTridiagonal(new Float64Array(pivots.length).fill(1, 0, 1), pivots);
    // dx / d shift = −(T + shift·I)⁻¹x, or 0 where the shift was raised.
    const rhs = x.map((value) => (shift < safeShift ? 0 : -value));
    return { x, derivative: this.#solveTridiagonal(rhs, pivots), residualNorm };
  }

  /** The vector that has the given coordinates in the basis. */
  expandCoordinates(coordinates: Float64Array): Float64Array {
    const workspace = this.#workspace;
    const { address, values } = this.#coordinates;
    const size = this.#size;
    values.set(coordinates);
    return workspace.withScratch(() => {
      const sum = workspace.allocateFloat64(size);
      workspace.simd.addColumns(1, this.#basis, size, 0, coordinates.length, address, sum.address);
      return sum.values.slice();
    });
  }

  #getBasisVector(k: number): Float64Array {
    const { buffer } = this.#workspace.simd.memory;
    return new Float64Array(buffer, this.#basis + 8 * k * this.#size, this.#size);
  }

  /** One Lanczos step, with full reorthogonalization, repeated if it halves the norm. */
  *#extendBasis(): Steps<void> {
    const { simd } = this.#workspace;
    const size = this.#size;
    const k = this.#diagonal.length;
    const product = yield* this.#multiply(this.#getBasisVector(k));
    this.#getBasisVector(k + 1).set(product);
    const last = this.#basis + 8 * k * size;
    const next = last + 8 * size;
    if (k > 0) simd.axpy(-this.#offDiagonal[k - 1], last - 8 * size, next, size);
    this.#diagonal.push(simd.dot(last, next, size));
    simd.axpy(-this.#diagonal[k], last, next, size);
    const initialNorm = Math.sqrt(simd.dot(next, next, size));
    let nextNorm = this.#orthogonalize(next, k + 1);
    if (nextNorm < initialNorm / 2) nextNorm = this.#orthogonalize(next, k + 1);
    this.#offDiagonal.push(nextNorm);
    if (nextNorm > 0) simd.shiftScale(next, 0, 1 / nextNorm, next, size);
  }

  /** Projects the first `count` basis vectors out of `vector`, and returns its remaining norm. */
  #orthogonalize(vector: number, count: number): number {
    const { simd } = this.#workspace;
    const size = this.#size;
    simd.dotColumns(this.#basis, size, 0, count, vector, this.#coordinates.address);
    simd.addColumns(-1, this.#basis, size, 0, count, this.#coordinates.address, vector);
    return Math.sqrt(simd.dot(vector, vector, size));
  }

  /** Overwrites `rhs` with (T + shift·I)⁻¹·rhs, given the diagonal D of its LDLᵀ factorization. */
  #solveTridiagonal(rhs: Float64Array, pivots: readonly number[]): Float64Array {
    const offDiagonal = this.#offDiagonal;
    const last = pivots.length - 1;
    for (let k = 0; k < last; k++) rhs[k + 1] -= (offDiagonal[k] / pivots[k]) * rhs[k];
    for (let k = last; k >= 0; k--)
      rhs[k] = (rhs[k] - (k < last ? offDiagonal[k] * rhs[k + 1] : 0)) / pivots[k];
    return rhs;
  }
}
