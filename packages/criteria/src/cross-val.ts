import { moments, normalizeWeights } from "@tunekit/linalg";
import { type Fold, type FoldInput, type KFoldOptions, kFold } from "@tunekit/model";
import { builtIn, type Rule, readOptions, rule } from "@tunekit/options";
import { getWorstStatus, type Problem } from "@tunekit/solvers";
import { sumHypergrads } from "./alphas.js";
import {
  BuiltInCriterion,
  type CriterionResult,
  type CriterionSession,
  createSession,
  type Evaluator,
  HYPERGRAD_METHODS,
  type RunSettings,
  type ValueCriterion,
} from "./criterion.js";
import {
  createHeldOutEvaluator,
  HELD_OUT_CRITERIA,
  type HeldOutName,
  readFold,
} from "./held-out.js";
import { localProblems } from "./jobs.js";
import { pool } from "./pool.js";
import { createCustomEvaluator } from "./session.js";
import { chooseFoldThreads, computeGramsInParallel } from "./threads.js";

/** The tightest solver tolerance that Gram matrices from single-precision products support. */
const SINGLE_PRECISION_TOL = 5e-8;

type CriterionFactory = (new (fold: Fold) => ValueCriterion) | ((fold: Fold) => ValueCriterion);

/** The options of {@link CrossVal}. */
export interface CrossValOptions {
  folds: readonly FoldInput[];
  /** Creates each fold's criterion: a class, a function or a name. Default `HeldOutMSE`. */
  base?: CriterionFactory | HeldOutName;
  /** Starts each fold's solve from its earlier solutions. Default false; searches always do. */
  warmStart?: boolean;
  /** Allows a row in both `train` and `val` of a fold, which biases the value. Default false. */
  allowOverlap?: boolean;
  /** Weights each fold by the total weight of its validation rows. Default false: folds count equally. */
  weightFolds?: boolean;
}

function findKey<T extends object>(table: T, value: unknown): keyof T | undefined {
  return (Object.keys(table) as (keyof T)[]).find((key) => table[key] === value);
}

const baseRule: Rule<CriterionFactory | HeldOutName> = (value, where) =>
  typeof value === "function"
    ? (findKey(HELD_OUT_CRITERIA, value) ?? (value as CriterionFactory))
    : rule.oneOf(Object.keys(HELD_OUT_CRITERIA) as HeldOutName[])(value, where);

/** The weighted mean of the folds' results. `weights` sum to 1. */
function averageResults(
  results: readonly CriterionResult[],
  weights: Float64Array,
): CriterionResult {
  const foldCount = results.length;
  const hypergrads = results.map(({ hypergrad }) => hypergrad);
  const foldValues = Float64Array.from(results, ({ value }) => value);
  const { mean, deviation } = moments(foldValues, weights);
  const trainingLoss = results.reduce(
    (sum, result, i) => sum + weights[i] * (result.trainingLoss ?? Number.NaN),
    0,
  );
  const { coef, activeSet } = results[foldCount - 1];
  return {
    value: mean,
    hypergrad: sumHypergrads(hypergrads, weights),
    coef,
    activeSet,
    innerDualGap: results.reduce((max, { innerDualGap }) => Math.max(max, innerDualGap), 0),
    status: getWorstStatus(results.map(({ status }) => status)),
    trainingLoss: Number.isNaN(trainingLoss) ? undefined : trainingLoss,
    foldValues,
    standardError: foldCount > 1 ? deviation / Math.sqrt(foldCount - 1) : undefined,
  };
}

/** The mean over folds of a held-out criterion. It ignores `x0`. */
export class CrossVal extends BuiltInCriterion {
  readonly folds: readonly Fold[];
  readonly #base: CriterionFactory | HeldOutName;
  readonly #weightFolds: boolean;

  constructor(given: CrossValOptions) {
    const options = readOptions("CrossVal", given, {
      folds: rule.list((fold, where) =>
        readFold(where, fold as FoldInput, given.allowOverlap === true),
      ),
      base: rule.optional(baseRule, "held_out_mse"),
      warmStart: rule.optional(rule.boolean(), false),
      allowOverlap: rule.optional(rule.boolean(), false),
      weightFolds: rule.optional(rule.boolean(), false),
    });
    super("CrossVal", options.warmStart);
    this.folds = options.folds;
    this.#base = options.base;
    this.#weightFolds = options.weightFolds;
    if (new.target === CrossVal) builtIn("cross_val", options, this);
  }

  /** Creates k-fold cross-validation of `rows` rows. Default: 5 folds, shuffled with seed 0. */
  static kfold(
    rows: number,
    options?: KFoldOptions & Pick<CrossValOptions, "base" | "warmStart">,
  ): CrossVal {
    const { base, warmStart, ...splitterOptions } = readOptions<NonNullable<typeof options>>(
      "CrossVal.kfold",
      options,
      {
        k: rule.unchecked(),
        shuffle: rule.unchecked(),
        seed: rule.unchecked(),
        base: rule.unchecked(),
        warmStart: rule.unchecked(),
      },
    );
    return new CrossVal({ folds: kFold(splitterOptions).split(rows), base, warmStart });
  }

  /** @internal Distributes the folds, or the computation of their Gram matrices, over threads. */
  override async runSession<T>(
    problem: Problem,
    run: RunSettings,
    callback: (session: CriterionSession) => Promise<T>,
    minTol = 0,
  ): Promise<T> {
    const { folds } = this;
    const base = this.#base;
    if (typeof base !== "string") return super.runSession(problem, run, callback);
    const split = problem.split(folds, { allowsSinglePrecision: minTol >= SINGLE_PRECISION_TOL });
    await computeGramsInParallel(split, run);
    const method = findKey(HYPERGRAD_METHODS, run.hypergrad);
    const threads = chooseFoldThreads(problem, folds.length, run.threads);
    const options = threads > 1 && !run.solver && split.whole.toPortable();
    if (!options || !method) return callback(createSession(this.bind(problem, true, split), run));

    const weights = this.computeFoldWeights(problem);
    const input = { options, folds, base, method };
    localProblems.set(input, problem);
    return pool.withCrew("folds", input, { threads, signal: run.signal }, (workers) =>
      callback({
        problem,
        async evaluate({ x0: _, ...request }) {
          const tasks = folds.map((_, fold) => ({ fold, request }));
          return averageResults(await workers.map(tasks, { pinned: true }), weights);
        },
      }),
    );
  }

  /** The default `split` also validates the folds against the problem, if custom criteria slice it themselves. */
  protected bind(
    problem: Problem,
    warmStart: boolean,
    { whole, folds } = problem.split(this.folds),
  ): Evaluator {
    const base = this.#base;
    const evaluators: Evaluator[] = folds.map((sides, i) =>
      typeof base === "string"
        ? { problem, evaluate: createHeldOutEvaluator(base, sides, warmStart) }
        : createCustomFoldEvaluator(base, this.folds[i], problem, warmStart),
    );
    const weights = this.computeFoldWeights(problem);
    return {
      problem: typeof base === "string" ? whole : problem,
      isValueOnly: evaluators.some(({ isValueOnly }) => isValueOnly),
      async evaluate({ x0: _, ...request }, run) {
        const results: CriterionResult[] = [];
        for (const { evaluate } of evaluators) results.push(await evaluate(request, run));
        return averageResults(results, weights);
      },
    };
  }

  /** @internal The weight of each fold in the mean. */
  computeFoldWeights({ sampleWeight }: Problem): Float64Array {
    const totals = Float64Array.from(this.folds, ({ val }) =>
      this.#weightFolds ? val.reduce((sum, row) => sum + (sampleWeight?.[row] ?? 1), 0) : 1,
    );
    return normalizeWeights(totals.length, totals);
  }
}

function createCustomFoldEvaluator(
  factory: CriterionFactory,
  fold: Fold,
  problem: Problem,
  warmStart: boolean,
): Evaluator {
  const isClass = typeof factory.prototype?.value === "function";
  const criterion: ValueCriterion = isClass
    ? Reflect.construct(factory, [fold])
    : Reflect.apply(factory, undefined, [fold]);
  if (typeof criterion?.value !== "function")
    rule.throwInvalidOption("CrossVal: the result of base", "a criterion", criterion);
  const evaluator = createCustomEvaluator(criterion, problem, warmStart);
  // Only `valueAndHypergrad` returns the coefficients that a warm start needs.
  if (!warmStart || evaluator.isValueOnly) return evaluator;
  return {
    problem,
    evaluate: (request, run) => evaluator.evaluate({ ...request, differentiate: true }, run),
  };
}
