import type { VectorInput } from "@tunekit/linalg";
import { type Rule, type Rules, readOptions, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";
import {
  type Alpha,
  type AlphaInput,
  BaseProblem,
  backward,
  forward,
  type HypergradMethod,
  implicit,
  implicitForward,
  type Problem,
  type Solver,
  type SolveStatus,
} from "@tunekit/solvers";

/** The built-in hypergradient methods, by name. */
export const HYPERGRAD_METHODS = { implicit, implicit_forward: implicitForward, forward, backward };

/** Options that select the solver, the hypergradient method and the threads. */
export interface RunOptions {
  /** A solver, or its `solve` function. Default: the built-in solver. */
  solver?: Solver | Solver["solve"];
  /** Default `implicit`. */
  hypergrad?: HypergradMethod | keyof typeof HYPERGRAD_METHODS;
  /** The maximum number of threads for a search's folds. Default: chosen from the problem's size. */
  threads?: number;
  signal?: AbortSignal;
}

/** The options of one evaluation of a criterion. */
export interface EvaluateOptions extends RunOptions {
  /** Initial coefficients for the solver. */
  x0?: VectorInput;
  /** The solver's tolerance. */
  tol?: number;
}

/** A criterion and its derivative at one alpha. */
export interface CriterionResult {
  value: number;
  /** d value / d alpha, in alpha's shape. */
  hypergrad: Alpha;
  coef: Float64Array;
  activeSet: Int32Array;
  /** The largest duality gap among the solves of this evaluation. */
  innerDualGap: number;
  /** "converged", unless a solve or a hypergradient did not reach its tolerance. */
  status?: SolveStatus;
  /** For the built-in held-out criteria: the same loss as `value`, on the training rows. */
  trainingLoss?: number;
  /** For cross-validation: each fold's value, and the standard error of their mean. */
  foldValues?: Float64Array;
  standardError?: number;
}

/** A function of alpha to minimize, such as a validation loss, and its derivative. */
export interface Criterion {
  value(problem: Problem, alpha: AlphaInput, options?: EvaluateOptions): Promise<number>;
  valueAndHypergrad(
    problem: Problem,
    alpha: AlphaInput,
    options?: EvaluateOptions,
  ): Promise<CriterionResult>;
}

/** A criterion that may have only a value. `search` then scans, and a hypergradient is a finite difference. */
export interface ValueCriterion extends Partial<Pick<Criterion, "valueAndHypergrad">> {
  value(problem: Problem, alpha: AlphaInput, options?: EvaluateOptions): number | Promise<number>;
}

/** Validated {@link RunOptions}. */
export interface RunSettings extends RunOptions {
  solver?: Solver;
  hypergrad: HypergradMethod;
}

/** The arguments of one evaluation. If `differentiate` is false, the hypergradient is 0. */
export interface EvaluationRequest extends Pick<EvaluateOptions, "x0" | "tol"> {
  alpha: Alpha;
  differentiate: boolean;
  /** If false, as in a search, the result's `coef` may be empty. */
  needsCoef?: boolean;
}

/** A criterion that is bound to one problem, and warm-starts each evaluation from earlier ones. */
export interface CriterionSession {
  /** An equivalent problem that shares the criterion's cached Gram matrices. */
  readonly problem: Problem;
  /** Whether a hypergradient is a finite difference. */
  readonly isValueOnly?: boolean;
  evaluate(request: EvaluationRequest): Promise<CriterionResult>;
}

const solverRule: Rule<Solver> = (value, where) => {
  const solver = (typeof value === "function" ? { solve: value } : value) as Solver;
  return typeof solver?.solve === "function"
    ? solver
    : rule.throwInvalidOption(where, "a function, or an object with solve", value);
};

const methodRule: Rule<HypergradMethod> = (value, where) =>
  typeof value === "function"
    ? (value as HypergradMethod)
    : HYPERGRAD_METHODS[
        rule.oneOf(Object.keys(HYPERGRAD_METHODS))(value, where) as keyof typeof HYPERGRAD_METHODS
      ];

/** The rules for {@link RunOptions}. */
export const RUN_RULES: Rules<RunSettings> = {
  solver: rule.optional(solverRule),
  hypergrad: rule.optional(methodRule, "implicit"),
  threads: createThreadsRule(),
  signal: rule.optional(rule.signal()),
};

const EVALUATE_RULES: Rules<RunSettings & Pick<EvaluateOptions, "x0" | "tol">> = {
  ...RUN_RULES,
  x0: rule.unchecked(),
  tol: rule.optional(rule.number({ min: 0 })),
};

/** Throws unless `problem` is a `Problem`. */
export function checkProblem(caller: string, problem: Problem): void {
  if (!(problem instanceof BaseProblem))
    rule.throwInvalidOption(`${caller}: problem`, "a Problem", problem);
}

/** The base class of the built-in criteria. A subclass implements `bind`. */
export abstract class BuiltInCriterion implements Criterion {
  readonly #type: string;
  readonly #warmStart: boolean;
  /** One evaluator per problem, because slices and warm starts are valid only for that problem. */
  readonly #evaluators = new WeakMap<Problem, Evaluator>();

  protected constructor(type: string, warmStart: boolean) {
    this.#type = type;
    this.#warmStart = warmStart;
  }

  async value(problem: Problem, alpha: AlphaInput, options?: EvaluateOptions): Promise<number> {
    return (await this.#evaluate("value", problem, alpha, options)).value;
  }

  valueAndHypergrad(
    problem: Problem,
    alpha: AlphaInput,
    options?: EvaluateOptions,
  ): Promise<CriterionResult> {
    return this.#evaluate("valueAndHypergrad", problem, alpha, options);
  }

  /** @internal Runs `callback` with a session, which always uses warm starts. No solve is tighter than `minTol`. */
  runSession<T>(
    problem: Problem,
    run: RunSettings,
    callback: (session: CriterionSession) => Promise<T>,
    _minTol?: number,
  ): Promise<T> {
    return callback(createSession(this.bind(problem, true), run));
  }

  /** Creates the slices and solvers that evaluate this criterion on `problem`. */
  protected abstract bind(problem: Problem, warmStart: boolean): Evaluator;

  async #evaluate(
    method: string,
    problem: Problem,
    given: AlphaInput,
    options?: EvaluateOptions,
  ): Promise<CriterionResult> {
    const caller = `${this.#type}.${method}`;
    checkProblem(caller, problem);
    const { x0, tol, ...run } = readOptions(caller, options, EVALUATE_RULES);
    const alpha = problem.toAlpha(given, `${caller}: alpha`);
    const evaluator = this.#evaluators.getOrInsertComputed(problem, () =>
      this.bind(problem, this.#warmStart),
    );
    const request = { alpha, x0, tol, differentiate: method !== "value", needsCoef: true };
    return evaluator.evaluate(request, run);
  }
}

/** A built-in criterion that is bound to one problem. */
export interface Evaluator extends Omit<CriterionSession, "evaluate"> {
  evaluate(request: EvaluationRequest, run: RunSettings): Promise<CriterionResult>;
}

/** Binds an evaluator to the options of a run. */
export function createSession(evaluator: Evaluator, run: RunSettings): CriterionSession {
  return { ...evaluator, evaluate: (request) => evaluator.evaluate(request, run) };
}
