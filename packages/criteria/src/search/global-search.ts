import { readOptions, rule } from "@tunekit/options";
import type { Problem } from "@tunekit/solvers";
import { addStandardError, findLargestAlpha } from "./one-standard-error.js";
import { PathScan } from "./path-scan.js";
import { PathSearch } from "./path-search.js";
import {
  createSearchRules,
  runSearch,
  type SearchResult,
  type SharedSearchOptions,
} from "./run-search.js";
import type { SearchState } from "./search-state.js";
import { getGainTolerance, getSearchTolerance, SEARCH_DEFAULTS } from "./tolerances.js";

/** The options of `search`. */
export interface SearchOptions extends SharedSearchOptions {
  /** Stops when the predicted relative gain in the criterion is below this. Default 5e-4, or up to 2e-3 with a loose `innerTol`. */
  tol?: number;
  /** Default "best". "one_standard_error" takes the largest alpha within one standard error of it. */
  select?: "best" | "one_standard_error";
  /** A value that is low enough. If the criterion reaches it, the largest such alpha is selected. */
  targetValue?: number;
  /** For one alpha per feature: the weight of ½·Σ (log αⱼ − log shared α)², which is added to the criterion divided by its best value. Default 30 / rows. */
  regularization?: number;
}

/** The steps that a vector alpha adds to the search. */
export interface VectorSearch {
  /** The log alphas from which paths descend. */
  findPathOrigins(state: SearchState): Float64Array[];
  /** Optimizes the entries of log alpha separately, from the best sample. Returns false if evaluations run out. */
  refine(state: SearchState, tol: number, regularization?: number): Promise<boolean>;
}

/** @internal `search` for a scalar alpha. It takes the vector steps as an argument, so that it imports no optimizer. */
export async function runGlobalSearch(
  problem: Problem,
  options?: SearchOptions,
  vectorSearch?: VectorSearch,
): Promise<SearchResult> {
  const settings = readOptions("search", options, {
    ...createSearchRules(SEARCH_DEFAULTS.maxIter),
    tol: rule.optional(rule.number({ min: 0 })),
    select: rule.optional(rule.oneOf(["best", "one_standard_error"]), "best"),
    targetValue: rule.optional(rule.number()),
    regularization: rule.optional(rule.number({ min: 0 })),
  });
  const { select, regularization, targetValue = -Infinity } = settings;
  return runSearch("search", problem, settings, getSearchTolerance, async (state, start) => {
    const { tol = getGainTolerance(state.innerTol) } = settings;
    const { alphaLength = 1 } = state.problem;
    const origins = vectorSearch?.findPathOrigins(state) ?? [state.bounds.upper];
    const Path = state.isValueOnly ? PathScan : PathSearch;
    const paths = origins.map((origin) => new Path(state, origin));
    let isFinished = true;
    for (const path of paths) isFinished &&= await path.sampleDescending(tol, targetValue);
    if (start && state.remainingEvaluations > 0) {
      const sample = await state.evaluate(start);
      if (alphaLength === 1) paths[0].addSample(sample);
    }
    if (state.best.value > targetValue) {
      for (const path of paths) isFinished &&= await path.refine(tol);
      if (vectorSearch && alphaLength > 1)
        isFinished &&= await vectorSearch.refine(state, tol, regularization);
    }
    const { step } = state.best;
    const maxValue = Math.max(targetValue, select === "best" ? step.value : addStandardError(step));
    const selected = maxValue > step.value ? await findLargestAlpha(state, maxValue) : state.best;
    return { isFinished, selected };
  });
}
