/**
 * A separable penalty: a sum of terms, each a function φ of the magnitude t ≥ 0 of one coefficient,
 * or of the Euclidean norm of one group. φ(0) is 0. `alpha` is always a vector, and `term` is the
 * index of the feature or group.
 */
export interface Penalty {
  readonly name?: string;
  /** The features of the first terms. Every other feature, in order, is a term of its own. */
  readonly groups?: readonly ArrayLike<number>[];
  /** Declares that every term has the same φ, which saves a call per feature. */
  readonly isUniform?: boolean;
  /** Whether φ is convex. Default true. If not, `conjugate` is ignored. */
  readonly isConvex?: boolean;
  /** Whether φ has a quadratic (ridge) part. If it is not declared, it may have one. */
  readonly hasL2?: boolean;
  /** Declares that φ(t) = a·t + b·t²/2, so that a Newton step needs no backtracking where a = 0. */
  readonly isPiecewiseQuadratic?: boolean;
  /** Declares that φ(t) = alpha·t²/2 for every term, so that one Krylov basis serves all alphas. */
  readonly isRidge?: boolean;
  /** The length of alpha, if it is a vector. */
  alphaLength?(features: number): number;
  /** φ(t). */
  value(t: number, alpha: Float64Array, term: number): number;
  /** φ′(t). A coefficient stays at zero while the loss's gradient is no larger than φ′(0). */
  slope(t: number, alpha: Float64Array, term: number): number;
  /** φ″(t). */
  curvature(t: number, alpha: Float64Array, term: number): number;
  /** The proximal operator: the u ≥ 0 that minimizes (u − t)²/2 + step·φ(u). */
  prox(t: number, step: number, alpha: Float64Array, term: number): number;
  /** Adds `weight` × the derivative of φ′(t) in alpha to `out`. */
  addSlopeGradient(
    t: number,
    alpha: Float64Array,
    term: number,
    weight: number,
    out: Float64Array,
  ): void;
  /**
   * The convex conjugate: the supremum over t of dualNorm·t − φ(t), which may be infinite. Without
   * it, the solver measures the violation of stationarity instead of the duality gap.
   */
  conjugate?(dualNorm: number, alpha: Float64Array, term: number): number;
}

/** A penalty whose alpha is a number. */
export type ScalarPenalty = Penalty & { alphaLength?: undefined };

/** A penalty whose alpha is a vector. */
export type VectorPenalty = Penalty & Required<Pick<Penalty, "alphaLength">>;
