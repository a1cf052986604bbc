// The smooth term of the objective. A variable is one weight on a column of the design: output c's
// weight on column j is variable c·(features + 1) + j, and j = features is its intercept.
import type { Steps } from "@tunekit/parallel";

/** The non-zero weights on the design's columns. */
export interface SparseWeights {
  variables: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** Accumulates a step δ by coordinates, in scratch memory, and returns entries of H·δ. */
export interface HessianCursor {
  getProduct(k: number): number;
  /** δ[k] += amount */
  move(k: number, amount: number): void;
}

/** The Hessian of the loss with respect to some entries of theta. */
export interface Hessian {
  readonly variables: Int32Array;
  readonly diagonal: Float64Array;
  /** A unit step in variable k changes the intercept by −offsets[k], which decouples the two. */
  readonly offsets: Float64Array;
  /** The explicit matrix. Absent if products are computed by passes over X. */
  readonly matrix?: Float64Array;
  /** The estimated nanoseconds of one sweep of coordinate descent. */
  readonly sweepCost: number;
  /** Whether it is a BFGS approximation instead of the exact Hessian. */
  readonly isQuasiNewton?: boolean;
  /** An explicit approximation of a matrix-free Hessian. */
  readonly preconditioner?: Hessian;
  createCursor(): HessianCursor;
}

/** A secant pair: a step in the Hessian's variables, and the resulting change in the gradient. */
export interface Secant {
  step: Float64Array;
  gradientChange: Float64Array;
}

/** The variables of a Hessian, and the hints that decide its representation. */
export interface HessianRequest {
  variables: Int32Array;
  /** The `scales` of the column statistics, for every column of the design. */
  scales: Float64Array;
  /** An earlier Hessian, reused if the curvature changed by at most `maxCurvatureChange`. */
  previous?: Hessian;
  maxCurvatureChange?: number;
  /** The most passes that an earlier matrix-free subproblem took. */
  passes?: number;
  /** The penalty is smooth on these variables, and the tolerance is loose. */
  isLooseAndSmooth?: boolean;
  /** Allows a BFGS update of `previous`. A slow iteration is one that barely reduced the gap. */
  quasiNewton?: { secant?: Secant; slowIterationCount: number };
  /** Allows a matrix-free Hessian with `previous`, rescaled, as its preconditioner. */
  allowsPreconditioner?: boolean;
  /** From 0 to 1: raises the curvature of rows that have a large gradient and a flat loss. */
  damping?: number;
}

/** A loss evaluated at one point. */
export interface PointLoss {
  readonly value: number;
  /** The partial derivatives in the weights of `variables`. */
  computeGradient(variables: ArrayLike<number>): Float64Array;
  /** Writes the gradient in theta, for every variable, to `out`. */
  computeFullGradient(scales: Float64Array, out: Float64Array): void;
  /** Writes upper bounds on the magnitudes of that gradient, at a lower cost. */
  computeGradientBounds?(scales: Float64Array, out: Float64Array): void;
  /** The loss's term of the duality gap, F(z) + F*(u) − uᵀz, at u = `scale`·∇F(z). */
  computeFenchelGap(scale: number): number;
  computeHessian(request: HessianRequest): Steps<Hessian>;
}

/** The weighted mean of each column and of its square. */
export interface ColumnMoments {
  means: Float64Array;
  squares: Float64Array;
}

/** The mean loss over some rows. It is immutable, so any number of solves can share it. */
export interface MeanLoss {
  computeMoments(): ColumnMoments;
  evaluate(point: SparseWeights): PointLoss;
}
