import { runAsync } from "@tunekit/parallel";
import { computeLeverages, PathSolver, type Problem } from "@tunekit/solvers";
import type { RunSettings } from "./criterion.js";
import { createDefaultCriterion } from "./default-criterion.js";
import { PathSearch } from "./search/path-search.js";
import { SearchState, toLogBounds } from "./search/search-state.js";
import { getSearchTolerance, SEARCH_DEFAULTS } from "./search/tolerances.js";
import { withSession } from "./session.js";

/**
 * Estimates the noise's standard deviation: the residual sum of squares of a cross-validated fit,
 * over the row count less its degrees of freedom (Reid, Tibshirani and Friedman, 2016).
 */
export function estimateSigma(problem: Problem, run: RunSettings): Promise<number> {
  const { signal } = run;
  const { tol, maxIter } = SEARCH_DEFAULTS;
  return withSession(createDefaultCriterion("Sure", problem), problem, run, async (session) => {
    await runAsync(session.problem.prepare(), signal);
    const bounds = toLogBounds(session.problem.alphaRange);
    const innerTol = getSearchTolerance(problem);
    const state = new SearchState(session, { bounds, innerTol, maxIter, signal });
    const path = new PathSearch(state, bounds.upper);
    if (await path.sampleDescending(tol, -Infinity)) await path.refine(tol);
    const { alpha, value } = state.best.step;
    const fit = await new PathSolver(session.problem, false).fit({ alpha }, run);
    const { degreesOfFreedom } = await runAsync(
      computeLeverages(session.problem, alpha, fit),
      signal,
    );
    const residualCount = problem.rows - degreesOfFreedom;
    // A fit that interpolates leaves no residuals; its held-out error bounds the noise from above.
    return Math.sqrt(
      residualCount >= 1 ? (2 * fit.trainingLoss * problem.rows) / residualCount : value,
    );
  });
}
