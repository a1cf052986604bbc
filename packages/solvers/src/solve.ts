import type { VectorInput } from "@tunekit/linalg";
import { type Rules, readOptions, rule } from "@tunekit/options";
import { runSync, type Steps } from "@tunekit/parallel";
import { type Alpha, type AlphaInput, readAlpha } from "./alpha.js";
import type { BaseProblem } from "./base-problem.js";
import { getView } from "./base-problem.js";
import { getInitialState, type SparseFit, toFit } from "./fit.js";
import type { ProblemComponents } from "./options.js";
import { solveByContinuation } from "./prox-newton/continuation.js";
import type { solveNonConvex } from "./prox-newton/non-convex-path.js";
import { type Convergence, DEFAULT_LIMITS } from "./prox-newton/prox-newton-solver.js";

/** The component that a problem needs if its `penaltyRule` accepts a non-convex penalty. */
export interface NonConvexComponents extends ProblemComponents {
  readonly solveNonConvex?: typeof solveNonConvex;
}

/** The options of {@link solve}. */
export interface SolveOptions {
  /**
   * Coefficients to start from. An earlier solution's own `coef` also reuses its Hessian. A
   * non-convex penalty ignores them, and always follows its path from alphaMax.
   */
  x0?: VectorInput;
  /** Stops once the duality gap is below this fraction of the objective. Default 1e-12. */
  tol?: number;
  /** The maximum number of passes over the working set. Default 100,000. */
  maxIter?: number;
}

/** A minimizer, with its convergence report. */
export interface Solution extends SparseFit, Convergence {
  /** The mean loss plus the penalty. */
  objective: number;
  /** The weighted mean loss alone. */
  trainingLoss: number;
}

/** What a criterion needs from a solver. Only `coef` is required. */
export type SolverResult = { coef: VectorInput } & Partial<Omit<Solution, "coef">>;

/** Anything that minimizes a problem, such as `{ solve }`. */
export interface Solver {
  solve(
    problem: BaseProblem,
    alpha: Alpha,
    options: SolveOptions,
  ): SolverResult | Promise<SolverResult>;
}

const OPTION_RULES: Rules<SolveOptions & { tol: number; maxIter: number }> = {
  x0: rule.unchecked(),
  tol: rule.optional(rule.number({ min: 0 }), DEFAULT_LIMITS.tol),
  maxIter: rule.optional(rule.integer({ min: 1 }), DEFAULT_LIMITS.maxIter),
};

/** {@link solve} as a generator, so that `runAsync` can yield to the event loop and abort it. */
export function* solveSteps(
  problem: BaseProblem,
  alpha: AlphaInput,
  options?: SolveOptions,
): Steps<Solution> {
  const view = getView(problem, "solve");
  const { x0, ...limits } = readOptions("solve", options, OPTION_RULES);
  const alphaVector = readAlpha("solve: alpha", alpha, problem.alphaLength);
  const slice = yield* view.getSlice();
  const penalty = slice.createPenalty(alphaVector);
  const start = x0 === undefined ? slice.nullState : getInitialState(slice, penalty, x0);
  const { solveNonConvex }: NonConvexComponents = view.data.components;
  const { state, ...report } = yield* solveNonConvex && !penalty.isConvex
    ? solveNonConvex(slice, penalty, limits)
    : solveByContinuation(slice, penalty, start, limits);
  return { ...toFit(slice, state), trainingLoss: state.pointLoss.value, ...report };
}

/** Minimizes a problem at one alpha. */
export function solve(problem: BaseProblem, alpha: AlphaInput, options?: SolveOptions): Solution {
  return runSync(solveSteps(problem, alpha, options));
}
