import { TunekitError } from "@tunekit/linalg";

/** The rows that a datafit is evaluated on. With several outputs, arrays are column-major: rows × outputs. */
export interface DatafitRows {
  /** Never modified, so a datafit may cache what it derives from this array. */
  readonly y: Float64Array;
  /** Positive, and summing to 1. */
  readonly weights: Float64Array;
  /** The scores z, such as Xw + b. */
  readonly scores: Float64Array;
  /** Output: each row's dloss/dz, unweighted. */
  readonly slopes: Float64Array;
  /** Output: each row's d²loss/dz², unweighted. */
  readonly curvatures: Float64Array;
  /** Output, with several scores per row: u, such that a row's Hessian is diag(curvatures) − uuᵀ. */
  readonly couplings: Float64Array;
  /** The caller ignores the returned loss, so `evaluate` may skip the work that only that needs. */
  readonly derivativesOnly?: boolean;
}

/** A convex, smooth loss of each row's target and score. */
export interface Datafit {
  readonly name?: string;
  /** Scores per row. Default 1. */
  readonly outputs?: number;
  /** Declares that the loss is exactly (y − z)²/2, so that solvers may work from Gram matrices. */
  readonly isQuadratic?: boolean;
  /** Declares that targets are classes, and that the loss is −log(probability of the target). */
  readonly isLogLoss?: boolean;
  /** Declares that the loss depends only on y − z, so that solvers may center the targets. */
  readonly isResidualLoss?: boolean;
  /** Declares that adding a constant to every score changes nothing, so no intercept is fitted. */
  readonly ignoresIntercept?: boolean;
  /** Throws unless the targets are in the loss's domain. `where` names them in the message. */
  checkTargets?(y: Float64Array, where: string): void;
  /** Fills in the derivatives, and returns the weighted mean loss. */
  evaluate(rows: DatafitRows): number;
  /**
   * The weighted mean of the loss's convex conjugate at `scale` × slope, for a scale in [0, 1].
   * Without it, the duality gap treats the loss as if it were quadratic.
   */
  conjugate?(rows: DatafitRows, scale: number): number;
  /**
   * For a loss of one output that is not a sum over rows. Its Hessian in the scores is
   * diag(weights·curvatures) − C. Returns the function that writes C·vector to `out`.
   */
  createCouplingProduct?(rows: DatafitRows): (vector: Float64Array, out: Float64Array) => void;
  /** The constant score of least loss, for each output. `weights` need not sum to 1. */
  initialScore?(y: Float64Array, weights: Float64Array): Float64Array;
  /** Replaces scores by the means or probabilities that they predict. Default: the identity. */
  inverseLink?(scores: Float64Array): void;
}

/** A built-in datafit, which always has its initial score and inverse link. */
export type BuiltInDatafit = Datafit & Required<Pick<Datafit, "initialScore" | "inverseLink">>;

/**
 * Adds `capabilities` to `part` as non-enumerable properties. A copy such as
 * `{ ...squaredLoss(), evaluate }` computes something else, and must not inherit them.
 */
export function declareCapabilities<Part extends object>(
  part: Part,
  capabilities: Partial<Part>,
): Part {
  for (const [key, value] of Object.entries(capabilities))
    Object.defineProperty(part, key, { value });
  return part;
}

/** A `checkTargets` that rejects the first target that fails `isValid`. `expected` describes a valid one. */
export function createTargetCheck(
  expected: string,
  isValid: (target: number) => boolean,
): NonNullable<Datafit["checkTargets"]> {
  return (y, where) => {
    const row = y.findIndex((target) => !isValid(target));
    if (row < 0) return;
    const message = `${where}[${row}] is ${y[row]}; expected ${expected}.`;
    const invalidTarget = { row, value: y[row], expected };
    throw Object.assign(new TunekitError("invalid_input", message), { invalidTarget });
  };
}
