import { norm } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import type { AlphaOf, Problem, ProblemOptions } from "@tunekit/solvers";
import {
  createSearchRules,
  runSearch,
  type SearchResult,
  type SharedSearchOptions,
} from "./run-search.js";
import type { CriterionSample, SearchState } from "./search-state.js";
import { interpolateTolerance } from "./tolerances.js";

/** The options of {@link gradSearch} and {@link hoagSearch}. */
export interface LocalSearchOptions extends SharedSearchOptions {
  /** The length of the first step, in log alpha. Default 1. */
  learningRate?: number;
  /** Stops when a step in log alpha would be shorter than this. Default 1e-4. */
  tol?: number;
}

/** The parameters that distinguish the gradient searches. */
interface StepPolicy {
  /** Returns the solver's tolerance at `iteration`, given the final tolerance. */
  getTolerance(iteration: number, finalTol: number): number;
  /** The Armijo constant: the fraction of the predicted decrease that a step must achieve. */
  sufficientDecrease: number;
}

/** The longest step in log alpha. The gradient says little about the criterion beyond that. */
const MAX_STEP = 2;
/** The Lipschitz estimate is multiplied by one of these, according to the outcome of a step. */
const LIPSCHITZ_FACTORS = { accepted: 0.5, overshot: 1.5, rejected: 3 };
/** After the solver's tolerance is tightened, the next step is this multiple of `tol`. */
const RESTART_STEP_FACTOR = 100;
/** The default start is this fraction of the range below the upper bound: alphaMax / 10 for a Lasso. */
const START_FRACTION = 1 / 6;
/** HOAG's first solver tolerance. It halves at each iteration, so the errors are summable. */
const HOAG_INITIAL_TOL = 1e-3;

/** Returns the gradient, with zeros for the entries that point out of the bounds. */
function projectGradient(
  { bounds }: SearchState,
  { logAlpha, gradient }: CriterionSample,
): Float64Array {
  return gradient.map((slope, i) =>
    (slope > 0 ? logAlpha[i] <= bounds.lower[i] : logAlpha[i] >= bounds.upper[i]) ? 0 : slope,
  );
}

/** Halves alpha until the criterion has a gradient. It has none while every coefficient is zero. */
async function findNonFlatStart(
  state: SearchState,
  start: Float64Array,
  tol: number,
): Promise<CriterionSample> {
  let sample = await state.evaluate(start, tol);
  const { lower, upper } = state.bounds;
  while (state.remainingEvaluations > 0) {
    const { logAlpha, step } = sample;
    const isFlat = step.gradNorm === 0 || logAlpha.every((value, i) => value >= upper[i]);
    if (!isFlat || logAlpha.every((value, i) => value <= lower[i])) break;
    const halved = logAlpha.map((value) => value - Math.LN2);
    sample = await state.evaluate(halved, tol);
  }
  return sample;
}

/**
 * Takes steps of −gradient / L in log alpha, where L estimates the gradient's Lipschitz constant. L
 * decreases after an accepted step, and increases after a rejected one. Returns false if
 * evaluations run out.
 */
async function runGradientDescent(
  state: SearchState,
  start: Float64Array,
  policy: StepPolicy,
  options: { learningRate: number; tol: number },
): Promise<boolean> {
  const { innerTol } = state;
  let currentTol = policy.getTolerance(0, innerTol);
  let current = await findNonFlatStart(state, start, currentTol);
  let lipschitz = norm(projectGradient(state, current)) / options.learningRate;
  for (let iteration = 1; state.remainingEvaluations > 0; iteration++) {
    const gradient = projectGradient(state, current);
    const gradNorm = norm(gradient);
    lipschitz = Math.max(lipschitz, gradNorm / MAX_STEP);
    if (!(gradNorm / lipschitz > options.tol)) {
      if (currentTol === innerTol) return true;
      // An inexact gradient may have caused the stop, so confirm it at the final tolerance.
      currentTol = innerTol;
      current = await state.evaluate(current.logAlpha, currentTol);
      lipschitz = norm(projectGradient(state, current)) / (RESTART_STEP_FACTOR * options.tol);
      continue;
    }
    const tol = Math.min(currentTol, policy.getTolerance(iteration, innerTol));
    const origin = current.logAlpha;
    const trial = origin.map((value, i) => value - gradient[i] / lipschitz);
    const next = await state.evaluate(trial, tol);
    const predictedDecrease = gradient.reduce(
      (sum, slope, i) => sum + slope * (origin[i] - next.logAlpha[i]),
      0,
    );
    const slack = (currentTol + tol - 2 * innerTol) * Math.abs(current.value);
    if (
      next.value <= current.value - policy.sufficientDecrease * predictedDecrease + slack &&
      next.step.gradNorm > 0
    ) {
      const hasOvershot =
        next.gradient.reduce((sum, slope, i) => sum + slope * (gradient[i] / gradNorm), 0) < 0;
      lipschitz *= LIPSCHITZ_FACTORS[hasOvershot ? "overshot" : "accepted"];
      current = next;
      currentTol = tol;
    } else lipschitz *= LIPSCHITZ_FACTORS.rejected;
  }
  return false;
}

function createLocalSearch(
  caller: string,
  policy: StepPolicy,
): <Options extends ProblemOptions>(
  problem: Problem<Options>,
  options?: LocalSearchOptions,
) => Promise<SearchResult & { alpha: AlphaOf<Options> }>;
function createLocalSearch(
  caller: string,
  policy: StepPolicy,
): (problem: Problem, options?: LocalSearchOptions) => Promise<SearchResult> {
  return async (problem, options) => {
    const { learningRate, tol, ...settings } = readOptions(caller, options, {
      ...createSearchRules(200),
      learningRate: rule.optional(rule.number({ above: 0 }), 1),
      tol: rule.optional(rule.number({ min: 0 }), 1e-4),
    });
    const getInnerTol = (): number => interpolateTolerance(problem, 1e-10, 1e-8);
    return runSearch(caller, problem, settings, getInnerTol, async (state, given) => {
      const { lower, upper } = state.bounds;
      const start = given ?? upper.map((entry, i) => entry + START_FRACTION * (lower[i] - entry));
      return { isFinished: await runGradientDescent(state, start, policy, { learningRate, tol }) };
    });
  };
}

/** Gradient descent on log alpha to a local minimum, with every solve at full accuracy. */
export const gradSearch = createLocalSearch("gradSearch", {
  getTolerance: (_, finalTol) => finalTol,
  sufficientDecrease: 0,
});

/**
 * HOAG (Pedregosa, 2016): gradient descent on log alpha with a decreasing solver tolerance. A step
 * is accepted if it satisfies the Armijo condition, up to the error that the tolerances allow.
 */
export const hoagSearch = createLocalSearch("hoagSearch", {
  getTolerance: (iteration, finalTol) => Math.max(finalTol, HOAG_INITIAL_TOL * 0.5 ** iteration),
  sufficientDecrease: 0.1,
});
