import { type Rules, readOptions, rule } from "@tunekit/options";
import { runAsync } from "@tunekit/parallel";
import {
  type Alpha,
  type AlphaInput,
  type Convergence,
  PathSolver,
  type Problem,
  type SparseFit,
} from "@tunekit/solvers";
import { toEntries } from "../alphas.js";
import {
  type CriterionSession,
  checkProblem,
  RUN_RULES,
  type RunOptions,
  type RunSettings,
  type ValueCriterion,
} from "../criterion.js";
import { createDefaultCriterion } from "../default-criterion.js";
import { type CriterionInput, createCriterionRule } from "../registry.js";
import { withSession } from "../session.js";
import {
  type CriterionSample,
  type LogBounds,
  SearchState,
  type SearchStep,
  toLogBounds,
} from "./search-state.js";
import { getRefitTolerance } from "./tolerances.js";

/** The options of every search. */
export interface SharedSearchOptions extends RunOptions {
  /** By default, five-fold cross-validation of the problem's own loss. */
  criterion?: CriterionInput;
  /** An initial alpha, which is clamped to the bounds. */
  start?: AlphaInput;
  /** By default, the problem's `alphaRange`. */
  bounds?: { lower?: AlphaInput; upper?: AlphaInput };
  /** The maximum number of evaluations of the criterion. */
  maxIter?: number;
  /** The solver's tolerance. The default is tight on small problems, and looser on large ones. */
  innerTol?: number;
  onIteration?: (step: SearchStep) => void;
}

/**
 * Why a search stopped. With "lower_bound" and "upper_bound" the best alpha is at that end of its
 * range. "inexact" means that a solve or a hypergradient at that alpha missed its tolerance.
 */
export type SearchStatus =
  "converged" | "lower_bound" | "upper_bound" | "max_iterations" | "inexact";

/** The selected alpha, and the fit on all rows at that alpha. */
export interface SearchResult extends SparseFit {
  alpha: Alpha;
  value: number;
  status: SearchStatus;
  /** Every evaluation, in order. */
  history: SearchStep[];
  evaluations: number;
  /** The convergence of the fit on all rows. */
  convergence: Pick<Convergence, "status" | "dualGap"> & Partial<Convergence>;
}

/** Validated {@link SharedSearchOptions}. */
export type SearchSettings = RunSettings &
  Omit<SharedSearchOptions, keyof RunSettings> & { criterion?: ValueCriterion; maxIter: number };

/** The rules for {@link SharedSearchOptions}. */
export function createSearchRules(maxIter: number): Rules<SearchSettings> {
  return {
    criterion: rule.optional(createCriterionRule()),
    start: rule.unchecked(),
    bounds: rule.optional((value, where) =>
      readOptions<NonNullable<SearchSettings["bounds"]>>(where, value, {
        lower: rule.unchecked(),
        upper: rule.unchecked(),
      }),
    ),
    maxIter: rule.optional(rule.integer({ min: 1 }), maxIter),
    innerTol: rule.optional(rule.number({ min: 0 })),
    onIteration: rule.optional(rule.callback()),
    ...RUN_RULES,
  };
}

function resolveBounds(
  caller: string,
  problem: Problem,
  { bounds = {} }: SearchSettings,
): LogBounds {
  const range = problem.alphaRange;
  const [lower, upper] = (["lower", "upper"] as const).map((end) => {
    const where = `${caller}: bounds.${end}`;
    const given = bounds[end];
    if (given === undefined) return undefined;
    return toEntries(problem.toAlpha(given, where)).map((value) =>
      rule.number({ above: 0 })(value, where),
    );
  });
  const maxAlpha = upper ?? range.upper.map((value, i) => Math.max(value, lower?.[i] ?? 0));
  const minAlpha = lower ?? range.lower.map((value, i) => Math.min(value, maxAlpha[i]));
  for (const [i, value] of minAlpha.entries())
    rule.number({ max: maxAlpha[i] })(value, `${caller}: bounds.lower`);
  return toLogBounds({ lower: minAlpha, upper: maxAlpha });
}

function getSearchStatus(
  { lower, upper }: LogBounds,
  { logAlpha, status = "converged" }: CriterionSample,
): SearchStatus {
  if (status !== "converged") return "inexact";
  if (logAlpha.every((entry, i) => entry <= lower[i])) return "lower_bound";
  return logAlpha.every((entry, i) => entry >= upper[i]) ? "upper_bound" : "converged";
}

/** A search algorithm. `isFinished` is false if evaluations ran out. `selected` defaults to the best sample. */
export type SearchStrategy = (
  state: SearchState,
  start?: Float64Array,
) => Promise<{ isFinished: boolean; selected?: CriterionSample }>;

/** Runs `strategy` on the criterion, and refits on all rows at the selected alpha. */
export async function runSearch(
  caller: string,
  problem: Problem,
  settings: SearchSettings,
  getDefaultTolerance: (problem: Problem) => number,
  strategy: SearchStrategy,
): Promise<SearchResult> {
  checkProblem(caller, problem);
  const { solver, hypergrad, threads, signal, maxIter, onIteration } = settings;
  const run = { solver, hypergrad, threads, signal };
  signal?.throwIfAborted();
  const start =
    settings.start === undefined
      ? undefined
      : toEntries(problem.toAlpha(settings.start, `${caller}: start`)).map(Math.log);
  const innerTol = settings.innerTol ?? getDefaultTolerance(problem);
  const criterion = settings.criterion ?? createDefaultCriterion(caller, problem);

  const tol = Math.min(getRefitTolerance(problem), innerTol / 100);

  async function searchAndRefit(session: CriterionSession): Promise<SearchResult> {
    await runAsync(session.problem.prepare(), signal);
    const bounds = resolveBounds(caller, session.problem, settings);
    const state = new SearchState(session, { bounds, innerTol, maxIter, onIteration, signal });
    const { isFinished, selected = state.best } = await strategy(
      state,
      start && state.clamp(start),
    );

    const { alpha, value } = selected.step;
    const solver = new PathSolver(session.problem, false);
    const refit = await solver.fit({ alpha, x0: state.bestCoef, tol }, run);
    const { coef, intercept, intercepts, activeSet, status, dualGap, tolerance, iterations } =
      refit;
    return {
      alpha,
      value,
      coef,
      intercept,
      ...(intercepts && { intercepts }),
      activeSet,
      status: isFinished ? getSearchStatus(bounds, selected) : "max_iterations",
      history: state.samples.map(({ step }) => step),
      evaluations: state.samples.length,
      convergence: { status, dualGap, tolerance, iterations },
    };
  }
  return withSession(criterion, problem, run, searchAndRefit, tol);
}
