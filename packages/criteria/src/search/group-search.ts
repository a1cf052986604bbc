// Tunes one alpha per group of columns, jointly. In log alpha the criterion is a sum of sigmoids, so
// the size of a partial derivative says little about the distance to the minimum. Each entry takes
// steps of its own length instead, as in Rprop (Riedmiller and Braun, 1993).
import { moments } from "@tunekit/linalg";
import { runAsync } from "@tunekit/parallel";
import { implicit, type Problem } from "@tunekit/solvers";
import type { RunOptions, ValueCriterion } from "../criterion.js";
import { withSession } from "../session.js";
import { addStandardError, findLargestAlpha } from "./one-standard-error.js";
import { SearchState, type SearchStep, toLogBounds } from "./search-state.js";
import { getSearchTolerance } from "./tolerances.js";

/** The options of {@link searchGroupAlphas}. */
export interface GroupSearchOptions extends Pick<RunOptions, "threads" | "signal"> {
  criterion: ValueCriterion;
  /** The initial alphas. A fit that interpolates is a poor start: it depends only on their ratios. */
  start: Float64Array;
  select: "best" | "one_standard_error";
  /** A value that is low enough. */
  targetValue?: number;
  onIteration?: (step: SearchStep) => void;
}

// Lengths are in log alpha, in multiples of the state's `stepUnit`.
const STEP = { initial: 0.75, growth: 1.5, max: 1.5 };
/** After a sign change, a step goes back to the secant's root, within these fractions of the last. */
const BACKTRACKING = { min: 0.15, max: 0.7 };
/** The first steps are always taken, since the start may be on a plateau. */
const STEP_COUNT = { min: 3, max: 12 };
/**
 * A prior on log alpha, in units of the criterion over the row count, which is what one parameter
 * gains on noise. `slope` favors larger alphas, and `precision` favors their mean.
 */
const PRIOR = { slope: 2, precision: 1.2 };
/** The last step is one whose first-order gain per group, in the same units, is below this. */
const MIN_GAIN_PER_GROUP = 1;
/** Enough for the steps, and for the bisection of the one-standard-error rule. */
const MAX_EVALUATIONS = 50;
/** The steps use little more than the signs of the hypergradient, so solves may be this loose. */
const MIN_INNER_TOL = 1e-3;

async function runSteps(
  state: SearchState,
  start: Float64Array,
  targetValue: number,
): Promise<Float64Array> {
  const { stepUnit, problem } = state;
  const precision = PRIOR.precision / stepUnit ** 2;
  const lengths = start.map(() => STEP.initial * stepUnit);
  const previousSlopes = start.map(() => 0);
  let point = start;
  for (let count = 1; count <= STEP_COUNT.max; count++) {
    const { logAlpha, gradient, value } = await state.evaluate(point);
    if (value <= targetValue) return logAlpha;
    const { mean } = moments(logAlpha);
    let gain = 0;
    point = logAlpha.map((entry, i) => {
      const lossSlope = (gradient[i] / state.scale) * problem.rows;
      const slope = lossSlope + precision * (entry - mean) - PRIOR.slope / stepUnit;
      const agreement = slope * previousSlopes[i];
      if (agreement > 0) lengths[i] = Math.min(STEP.max * stepUnit, STEP.growth * lengths[i]);
      if (agreement < 0) {
        const fraction = slope / (slope - previousSlopes[i]);
        lengths[i] *= Math.max(BACKTRACKING.min, Math.min(BACKTRACKING.max, fraction));
      }
      previousSlopes[i] = slope;
      const step = slope && slope / (Math.abs(slope) / lengths[i] + precision);
      lengths[i] = Math.abs(step);
      gain += lossSlope * step;
      return entry - step;
    });
    if (count >= STEP_COUNT.min && gain < MIN_GAIN_PER_GROUP * start.length) break;
  }
  return state.clamp(point);
}

/**
 * @internal Tunes every entry of a vector alpha by its hypergradient, under a weak prior. It
 * evaluates the criterion at the result only for the one-standard-error rule.
 */
export function searchGroupAlphas(
  problem: Problem,
  options: GroupSearchOptions,
): Promise<Float64Array> {
  const {
    criterion,
    start,
    select,
    targetValue = -Infinity,
    threads,
    signal,
    onIteration,
  } = options;
  return withSession(
    criterion,
    problem,
    { hypergrad: implicit, threads, signal },
    async (session) => {
      await runAsync(session.problem.prepare(), signal);
      const state = new SearchState(session, {
        bounds: toLogBounds(session.problem.alphaRange),
        innerTol: Math.max(MIN_INNER_TOL, getSearchTolerance(problem)),
        maxIter: MAX_EVALUATIONS,
        onIteration,
        signal,
      });
      const logAlpha = await runSteps(state, start.map(Math.log), targetValue);
      if (select === "best") return logAlpha.map(Math.exp);
      const sample = await state.evaluate(logAlpha);
      return (await findLargestAlpha(state, addStandardError(sample.step), sample)).logAlpha.map(
        Math.exp,
      );
    },
  );
}
