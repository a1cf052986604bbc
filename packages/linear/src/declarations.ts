// The capabilities, diagnostics and cost estimate that all linear models share.
import type { SearchStatus } from "@tunekit/criteria";
import type { Diagnostics, ProblemSize } from "@tunekit/model";
import { describePart } from "@tunekit/options";
import type { LinearState } from "./linear-state.js";
import type { PenalizedOptions } from "./options.js";

/** Milliseconds of a tuned least-squares fit per stored value of X. */
const COST_PER_VALUE_MS = 2.5e-4;
/** The cost of the log loss per class, relative to least squares: its Hessian changes at every step. */
const COST_PER_CLASS = 4;
/** The cost of one solve relative to a search, which solves every fold at many alphas. */
const UNTUNED_COST = 0.2;

const SEARCH_WARNINGS: Record<SearchStatus, string[]> = {
  converged: [],
  lower_bound: ["The smallest alpha was the best: the data needs little or no penalty."],
  upper_bound: ["The largest alpha was the best: the features show no linear signal."],
  max_iterations: ["The search for alpha reached its evaluation limit before it converged."],
  inexact: ["A solve at the selected alpha did not reach its tolerance."],
};

const ONE_ALPHA_WARNING =
  "Separate alphas did not lower the loss on outer folds, so all groups share one.";

/** Builds the diagnostics of a fit. `defaultMetric` names the loss that applies without `criterion`. */
export function buildDiagnostics(
  { convergence: { status }, tuning, alphas }: LinearState,
  { criterion }: PenalizedOptions,
  defaultMetric: string,
): Partial<Diagnostics> {
  if (!tuning) return { status };
  const hasOuterFolds = tuning.innerValue !== undefined;
  const keepsOneAlpha = hasOuterFolds && new Set(alphas).size === 1;
  const metric =
    criterion && !hasOuterFolds
      ? (describePart(criterion as object)?.name ?? "criterion")
      : defaultMetric;
  return {
    status,
    validation: { metric, loss: tuning.value },
    trials: tuning.history.map(({ params, value, standardError, gradNorm }) => ({
      params,
      loss: value,
      standardError,
      gradNorm,
    })),
    warnings: [...SEARCH_WARNINGS[tuning.status], ...(keepsOneAlpha ? [ONE_ALPHA_WARNING] : [])],
  };
}

/** Estimates the milliseconds of a fit that runs `searchCount` searches for alpha. */
export function estimateLinearCost(size: ProblemSize, searchCount: number): number {
  const lossCost = COST_PER_CLASS * size.classCount || 1;
  const valueCount = size.rowCount * size.valuesPerRow;
  return COST_PER_VALUE_MS * valueCount * lossCost * (searchCount || UNTUNED_COST);
}
