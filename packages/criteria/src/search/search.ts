import { lbfgs, minimizeWithGradient } from "@tunekit/optimizers";
import type { AlphaOf, Problem, ProblemOptions } from "@tunekit/solvers";
import { runGlobalSearch, type SearchOptions } from "./global-search.js";
import type { SearchResult } from "./run-search.js";
import type { CriterionSample, SearchState } from "./search-state.js";

/** The log l2 at which each elastic-net path starts, relative to its upper bound. The first is the Lasso. */
const L2_OFFSETS = [-Infinity, -8.5, -5];
/** With more features than this, the upper bound of l2 grows in proportion, but the paths must not. */
const L2_REFERENCE_FEATURE_COUNT = 100;
/** The default `regularization` times the row count: the criterion's noise falls as 1 / rows. */
const REGULARIZATION_PER_ROW = 30;
/** L-BFGS starts near a minimum, and further steps mostly fit the noise of the folds. */
const MAX_LBFGS_EVALUATIONS = 12;

/** One L-BFGS step gains only part of what remains, so its tolerance is this fraction of the search's. */
const LBFGS_TOL_FRACTION = 1 / 3;

/** Whether alpha is the elastic net's pair [l1, l2], and not one entry per feature. */
function isL1L2Pair({ alphaLength, penalty }: Problem): boolean {
  return alphaLength === 2 && penalty.hasL2 === true;
}

/** The log alphas from which paths descend: the upper bound, or several mixes of an [l1, l2] pair. */
function findPathOrigins({ problem, bounds: { lower, upper } }: SearchState): Float64Array[] {
  if (!isL1L2Pair(problem)) return [upper];
  const maxL2 = upper[1] - Math.log(Math.max(1, problem.features / L2_REFERENCE_FEATURE_COUNT));
  return L2_OFFSETS.map((offset) => Float64Array.of(upper[0], Math.max(lower[1], maxL2 + offset)));
}

/** Optimizes the entries of log alpha separately, from the best sample. Returns false if evaluations run out. */
async function refineWithLbfgs(
  state: SearchState,
  searchTol: number,
  regularization = isL1L2Pair(state.problem) ? 0 : REGULARIZATION_PER_ROW / state.problem.rows,
): Promise<boolean> {
  const { best, scale, remainingEvaluations, bounds } = state;
  if (remainingEvaluations <= 0) return false;
  let startSample: CriterionSample | undefined = best;
  const computeObjective = async (
    logAlpha: Float64Array,
  ): Promise<{ value: number; gradient: Float64Array }> => {
    const { value, gradient } = startSample ?? (await state.evaluate(logAlpha));
    startSample = undefined;
    const offsets = logAlpha.map((entry, i) => entry - best.logAlpha[i]);
    const squaredDistance = offsets.reduce((sum, offset) => sum + offset ** 2, 0);
    return {
      value: value / scale + (regularization / 2) * squaredDistance,
      gradient: gradient.map((slope, i) => slope / scale + regularization * offsets[i]),
    };
  };
  const tol = LBFGS_TOL_FRACTION * searchTol;
  const maxEvaluations = 1 + Math.min(remainingEvaluations, MAX_LBFGS_EVALUATIONS);
  const { status } = await minimizeWithGradient(computeObjective, {
    optimizer: lbfgs({ maxEvaluations, tol, scoreTol: tol, maxStep: 2, initialStep: 0.5 }),
    start: best.logAlpha,
    bounds,
  });
  return status !== "max_evaluations" || state.remainingEvaluations > 0;
}

/**
 * Finds the alpha that minimizes a criterion, and refits there. It descends from the upper bound in
 * warm-started steps, and refines by hypergradient every interval that may hold the lowest minimum.
 */
export function search<Options extends ProblemOptions>(
  problem: Problem<Options>,
  options?: SearchOptions,
): Promise<SearchResult & { alpha: AlphaOf<Options> }>;
export function search(problem: Problem, options?: SearchOptions): Promise<SearchResult> {
  return runGlobalSearch(problem, options, { findPathOrigins, refine: refineWithLbfgs });
}
