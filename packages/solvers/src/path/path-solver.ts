import { range, TunekitError, toVector, type VectorInput } from "@tunekit/linalg";
import type { DatafitInput } from "@tunekit/model";
import { runAsync, type Steps } from "@tunekit/parallel";
import type { Alpha } from "../alpha.js";
import type { BaseProblem } from "../base-problem.js";
import { getView } from "../base-problem.js";
import type { Fit, SparseFit } from "../fit.js";
import type { Hypergradient, HypergradMethod } from "../hypergrad/method.js";
import type { ProblemComponents } from "../options.js";
import type { SolveStatus } from "../prox-newton/prox-newton-solver.js";
import type { RowView } from "../row-view.js";
import { type Solution, type Solver, type SolverResult, solveSteps } from "../solve.js";
import { createValidationLoss } from "./validation-loss.js";

/** One point on a regularization path. */
export interface PathRequest {
  alpha: Alpha;
  x0?: VectorInput;
  tol?: number;
  /** If false, the hypergradient may be left at 0. */
  differentiate?: boolean;
  /** Requires coefficients on X's columns, which only the primal form always gives. */
  needsCoef?: boolean;
}

/** How the points of a path are computed. */
export interface PathMethods {
  /** By default, the built-in solver. */
  solver?: Solver;
  hypergrad: HypergradMethod;
  signal?: AbortSignal;
}

/** A solution by any solver. `dualGap` is infinite if the solver reports none. */
export type PathFit = Partial<Solution> &
  SparseFit &
  Pick<Solution, "dualGap" | "status" | "trainingLoss">;

/** A fit's validation loss, and its derivative in alpha. `coef` is empty in the dual form. */
export interface Validation
  extends Hypergradient,
    Pick<Solution, "coef" | "activeSet" | "dualGap" | "trainingLoss"> {
  loss: number;
  /** Whether the columns were standardized on all rows, instead of on the training rows. */
  isApproximate?: boolean;
}

/** Computes a {@link Validation} at any alpha. */
export type Validator = (request: PathRequest, methods: PathMethods) => Promise<Validation>;

/** The components that solve a ridge in its Gram or dual form. */
export interface RidgeComponents extends ProblemComponents {
  computeDualStart?(view: RowView, alpha: Alpha): Steps<Float64Array | undefined>;
  wrapValidator?(
    validatePrimal: Validator,
    train: BaseProblem,
    val: BaseProblem,
    datafit?: DatafitInput,
  ): Validator;
}

/** Enough for the best alpha of a descending search and the two steps past it. */
const WARM_START_COUNT = 3;
/** A warm start holds three vectors of coefficients and two of scores. With more of both, one is kept. */
const MAX_CACHED_VALUES = 250_000;

/** The first status that is not "converged", if there is one. */
export function getWorstStatus(statuses: readonly (SolveStatus | undefined)[]): SolveStatus {
  return statuses.find((status) => status && status !== "converged") ?? "converged";
}

/** Validates the result of a user's solver, and fills in the fields that it omits. */
function* completeResult(problem: BaseProblem, result: SolverResult): Steps<PathFit> {
  const size = problem.features * (problem.datafit.outputs ?? 1);
  const checkedCoef = toVector("The solver's result: coef", result?.coef, size);
  const { intercept = problem.fitIntercept ? Number.NaN : 0 } = result;
  if (!Number.isFinite(intercept)) {
    const message = `The solver's result needs a finite intercept, but has ${result.intercept}.`;
    throw new TunekitError("part_failed", message);
  }
  // The built-in solver caches its state by the identity of the array that it returned.
  const coef = result.coef instanceof Float64Array ? result.coef : checkedCoef;
  const { dualGap = Infinity, status = "converged" } = result;
  const activeSet = range(size).filter((j) => coef[j] !== 0);
  const fit = { ...result, coef, intercept, dualGap, status, activeSet };
  return { ...fit, trainingLoss: result.trainingLoss ?? (yield* problem.loss(fit)).value };
}

/**
 * Solves one problem at a sequence of alphas. Any problem has the primal form: proximal Newton with
 * warm starts. A plain ridge that `Problem.split` prepared may use its Gram or dual form instead.
 */
export class PathSolver {
  readonly #problem: BaseProblem;
  readonly #warmStart: boolean;
  #warmStarts: { logAlpha: number; coef: Float64Array }[] = [];

  /** With `warmStart`, a solve without `x0` starts from the recent solution of nearest alpha. */
  constructor(problem: BaseProblem, warmStart: boolean) {
    this.#problem = problem;
    this.#warmStart = warmStart;
  }

  /** The solution at one alpha. */
  async fit({ alpha, x0, tol }: PathRequest, { solver, signal }: PathMethods): Promise<PathFit> {
    const problem = this.#problem;
    const alphaSum = typeof alpha === "number" ? alpha : alpha.reduce((a, b) => a + b);
    const logAlpha = Math.log(alphaSum + Number.MIN_VALUE);
    const nearest = this.#warmStarts.toSorted(
      (a, b) => Math.abs(a.logAlpha - logAlpha) - Math.abs(b.logAlpha - logAlpha),
    );
    const options = { x0: x0 ?? nearest[0]?.coef, tol };
    signal?.throwIfAborted();
    const steps = solver
      ? completeResult(problem, await solver.solve(problem, alpha, options))
      : this.#solve(alpha, options);
    const fit = await runAsync(steps, signal);
    const scoreCount = problem.usesGram ? 0 : problem.rows * (problem.datafit.outputs ?? 1);
    const count = fit.coef.length + scoreCount > MAX_CACHED_VALUES ? 1 : WARM_START_COUNT;
    if (this.#warmStart)
      this.#warmStarts = [{ logAlpha, coef: fit.coef }, ...nearest.slice(0, count - 1)];
    return fit;
  }

  /** The derivative in alpha of a function of `fit`, if the request asks for it. */
  async differentiate(
    { alpha, tol, differentiate }: PathRequest,
    { hypergrad: method, signal }: PathMethods,
    fit: PathFit,
    computeGradient: () => Fit,
  ): Promise<Hypergradient> {
    if (!differentiate) return { hypergrad: 0, status: fit.status };
    const input = { fit, gradient: computeGradient(), tol };
    const { hypergrad, status } = method.steps
      ? await runAsync(method.steps(this.#problem, alpha, input), signal)
      : method(this.#problem, alpha, input);
    return { hypergrad, status: getWorstStatus([fit.status, status]) };
  }

  /** Validates fits on the other side of the fold, by `datafit` or else the problem's own. */
  createValidator(val: BaseProblem, datafit?: DatafitInput): Validator {
    const computeLoss = createValidationLoss(this.#problem, val, datafit);
    const validatePrimal: Validator = async (request, methods) => {
      const fit = await this.fit(request, methods);
      const { value, gradient } = await runAsync(computeLoss(fit), methods.signal);
      const hypergradient = await this.differentiate(request, methods, fit, gradient);
      return { ...fit, loss: value, ...hypergradient };
    };
    const { wrapValidator }: RidgeComponents = getView(this.#problem).data.components;
    return wrapValidator?.(validatePrimal, this.#problem, val, datafit) ?? validatePrimal;
  }

  *#solve(alpha: Alpha, { x0, tol }: Omit<PathRequest, "alpha">): Steps<PathFit> {
    const view = getView(this.#problem);
    const { computeDualStart }: RidgeComponents = view.data.components;
    const start = x0 ?? (computeDualStart && (yield* computeDualStart(view, alpha)));
    return yield* solveSteps(this.#problem, alpha, { x0: start, tol });
  }
}
