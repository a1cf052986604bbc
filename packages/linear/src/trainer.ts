import {
  CrossVal,
  getRefitTolerance,
  runGlobalSearch,
  type SearchResult,
  type ValueCriterion,
} from "@tunekit/criteria";
import { computeDotProduct, type Matrix, normalizeWeights, take } from "@tunekit/linalg";
import {
  type ClassificationData,
  type FitContext,
  type Fold,
  planFolds,
  type RegressionData,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import { runAsync } from "@tunekit/parallel";
import {
  type Alpha,
  type Convergence,
  type Datafit,
  type GroupRidge,
  type Problem,
  type ProblemOptions,
  type Solution,
  solveSteps,
} from "@tunekit/solvers";
import {
  type LinearState,
  type Params,
  summarizeAlpha,
  type Tuning,
  type TuningStep,
} from "./linear-state.js";
import type { PenalizedSettings } from "./options.js";

/** Training data for a regressor or a classifier. */
export type LinearData = RegressionData | ClassificationData;

/** A problem and the hyperparameters at which to solve it. */
export interface Candidate {
  problem: Problem;
  alpha: Alpha;
  params: Params;
  /** `alpha`, if it is a vector that `params` does not determine. */
  alphas?: Float64Array;
  /** The criterion's value and the search's status, if anything was tuned. */
  outcome?: Pick<Tuning, "value" | "innerValue" | "status">;
  /** The fit on all rows, if a search has computed it. */
  fit?: SearchResult;
}

/** Defines a linear model: its objective, and how its hyperparameters are selected. */
export interface ModelSpec extends Pick<ProblemOptions, "penalty"> {
  /** `Problem.fromValidatedMatrix`, or `createLassoProblem`, which adds less code to a bundle. */
  createProblem: typeof Problem.fromValidatedMatrix;
  /** Default: the squared loss. */
  datafit?: Datafit;
  /** Converts the training data's y to the datafit's targets. Default: unchanged. */
  encodeTargets?(y: LinearData["y"]): LinearData["y"];
  /** Speeds up the search for group alphas, if the penalty may be a ridge. */
  groupDualForm?: typeof GroupRidge;
  selectCandidate(trainer: Trainer): Promise<Candidate>;
}

/**
 * Tuning does not reduce the total validation log loss below this. On separable classes that loss
 * falls to 0 with alpha, but n rows without an error only bound the error rate by log(100)/n, at 99%
 * confidence, so they cannot justify more extreme probabilities.
 */
const MIN_TOTAL_LOG_LOSS = /* @__PURE__ */ Math.log(100);
/** Added to the row count, so that the resulting mean loss is below log 2 on any sample. */
const PRIOR_ROW_COUNT = 6;

/** The mean of column j, for `weights` that sum to 1. */
function computeColumnMean(X: Matrix, j: number, weights: Float64Array): number {
  const { values, rowIndices } = X.getColumnEntries(j);
  return computeDotProduct(values, rowIndices ? take(weights, rowIndices) : weights);
}

/** Holds the problem, the criterion and the tuning history of one fit. */
export class Trainer {
  readonly problem: Problem;
  readonly settings: PenalizedSettings;
  readonly context: FitContext;
  readonly data: LinearData;
  readonly history: TuningStep[] = [];
  #crossVal?: CrossVal;

  constructor(data: LinearData, spec: ModelSpec, settings: PenalizedSettings, context: FitContext) {
    const { fitIntercept, nonNegative, standardize, penaltyFactors, cv, criterion } = settings;
    for (const [name, value] of Object.entries({ cv, groups: data.groups })) {
      if (criterion && value !== undefined) {
        const expected = "left out when a criterion is given, which has its own folds";
        rule.throwInvalidOption(`${context.caller}: ${name}`, expected, value);
      }
    }
    const y = spec.encodeTargets?.(data.y) ?? data.y;
    spec.datafit?.checkTargets?.(Float64Array.from(y), `${context.caller}: y`);
    this.settings = settings;
    this.context = context;
    this.data = data;
    this.problem = spec.createProblem({
      X: data.X,
      y,
      sampleWeight: data.weights,
      datafit: spec.datafit,
      penalty: spec.penalty,
      fitIntercept,
      nonNegative,
      standardize,
      penaltyFactors,
    });
  }

  /** The `criterion` option, or else cross-validation. */
  get criterion(): ValueCriterion {
    return this.settings.criterion ?? this.crossVal;
  }

  /** Cross-validation over the model's folds, or over its criterion's. Folds are planned on first use. */
  get crossVal(): CrossVal {
    const { cv, seed, criterion } = this.settings;
    this.#crossVal ??= this.createCrossVal(
      (criterion as Partial<CrossVal>)?.folds ??
        planFolds(this.context.caller, this.data, { cv, seed }).folds,
    );
    return this.#crossVal;
  }

  /** Cross-validation of the model's own loss. */
  createCrossVal(folds: readonly Fold[]): CrossVal {
    return new CrossVal({
      folds,
      base: this.problem.datafit.isQuadratic ? "held_out_mse" : "held_out_loss",
      weightFolds: true,
      // planFolds has rejected any overlap that the splitter does not declare.
      allowOverlap: true,
    });
  }

  /** Appends one evaluation of the criterion to the history, and reports progress. */
  recordTrial(params: Params, result: Omit<TuningStep, "alpha" | "params">): void {
    const { value, standardError, gradNorm, dualGap } = result;
    const trial: TuningStep = { alpha: params.alpha, params, value, gradNorm, dualGap };
    if (standardError !== undefined) trial.standardError = standardError;
    const step = this.history.push(trial);
    this.context.onProgress?.({ stage: "search", step, params: { ...params }, score: value });
  }

  /** Searches for the best alpha of `problem`. `toParams` converts an alpha to named hyperparameters. A vector alpha needs the full `search`. */
  async searchAlpha(
    problem: Problem,
    toParams: (alpha: Alpha) => Params,
    { select = this.settings.select, search = runGlobalSearch } = {},
  ): Promise<Candidate> {
    const { threads, signal } = this.context;
    const { criterion } = this;
    const fit = await search(problem, {
      criterion,
      select,
      targetValue: this.getMinLogLoss(),
      threads,
      signal,
      onIteration: (step) => this.recordTrial(toParams(step.alpha), step),
    });
    const { alpha, value, status } = fit;
    return { problem, alpha, params: toParams(alpha), outcome: { value, status }, fit };
  }

  /** Uses the `alpha` option if it is given, and searches otherwise. */
  async resolveAlpha(
    problem: Problem,
    fixedParams: Params = {},
    search = runGlobalSearch,
  ): Promise<Candidate> {
    const toParams = (alpha: Alpha): Params => ({ alpha: summarizeAlpha(alpha), ...fixedParams });
    const { alpha: given } = this.settings;
    const where = `${this.context.caller}: alpha`;
    const candidate =
      given === undefined
        ? await this.searchAlpha(problem, toParams, { search })
        : { problem, alpha: problem.toAlpha(given, where), params: toParams(given) };
    const { alpha } = candidate;
    return { ...candidate, alphas: typeof alpha === "number" ? undefined : alpha };
  }

  /** Solves with the model's `tol` and `maxIter`. */
  solve(problem: Problem, alpha: Alpha, x0?: Float64Array): Promise<Solution> {
    const { tol = getRefitTolerance(problem), maxIter } = this.settings;
    return runAsync(solveSteps(problem, alpha, { x0, tol, maxIter }), this.context.signal);
  }

  /** Builds the fitted state. It reuses a search's fit, unless the model sets `tol` or `maxIter`. */
  async buildState(candidate: Candidate): Promise<LinearState> {
    const { problem, alpha, alphas, params, outcome, fit } = candidate;
    const hasLimits = (this.settings.tol ?? this.settings.maxIter) !== undefined;
    const solution =
      fit && !hasLimits
        ? { ...fit, ...(fit.convergence as Convergence) }
        : await this.solve(problem, alpha, fit?.coef);
    const { coef, activeSet, intercept, status, dualGap, tolerance, iterations } = solution;
    const history = this.history;
    const { X, weights } = this.data;
    const rowWeights = normalizeWeights(X.rows, weights);
    return {
      coefIndices: activeSet,
      coefValues: take(coef, activeSet),
      columnMeans: Float64Array.from(activeSet, (index) =>
        computeColumnMean(X, index % X.columns, rowWeights),
      ),
      intercepts: solution.intercepts ?? Float64Array.of(intercept),
      params,
      alphas,
      convergence: { status, dualGap, tolerance, iterations },
      tuning: outcome && { ...outcome, evaluations: history.length, history },
    };
  }

  /** The smallest mean log loss that the folds can verify, if the criterion is a cross-validated log loss. */
  getMinLogLoss(): number | undefined {
    if (this.settings.criterion || !this.problem.datafit.isLogLoss) return undefined;
    const validatedCount = this.crossVal.folds.reduce((sum, { val }) => sum + val.length, 0);
    return MIN_TOTAL_LOG_LOSS / (Math.min(validatedCount, this.problem.rows) + PRIOR_ROW_COUNT);
  }
}
