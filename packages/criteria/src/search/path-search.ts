// Global minimization of a criterion along a regularization path. A warm-started descent in log alpha
// samples the path until the fit overfits. Refinement then bisects every interval that may hold a
// lower value. The survey in apps/bench measures the effect of each constant in this file.
import type { Problem } from "@tunekit/solvers";
import { interpolateMinimum, type Knot } from "./interpolation.js";
import type { CriterionSample, SearchState } from "./search-state.js";

/** A sample on the path. `logAlpha` is relative to the origin, and `value` to the first sample. */
interface PathPoint extends Knot {
  /** NaN if the criterion reports none. */
  trainingLoss: number;
  /** log(validation loss / training loss). */
  optimism: number;
  activeCount: number;
}

// Step lengths are in log alpha, in multiples of the state's `stepUnit`.
/** Divides an L1 alpha by 4, which rarely skips a minimum without leaving a trace in the slopes. */
const BASE_STEP = 1.4;
/** The shortest and longest steps once solves are expensive, so that little work is overshoot. */
const MIN_CAUTIOUS_STEP = 0.35;
const MAX_CAUTIOUS_STEP = 1.05;
/** A cautious step is this multiple of the distance to the predicted minimum, in order to bracket it. */
const OVERSHOOT = 1.5;
/** The factor by which steps grow on a plateau, so that any plateau takes few evaluations. */
const STEP_GROWTH = 3;
/** A step is extended to the lower bound if that is within this multiple of it. */
const MAX_STEP_EXTENSION = 2.4;
/** On a plateau, the criterion falls and the optimism grows by less than these per unit of log alpha. */
const PLATEAU_SLOPE = 0.02;
const PLATEAU_OPTIMISM_RATE = 0.08;

/** With a training loss 30 times below the validation loss, the fit has nearly interpolated. */
const SATURATED_OPTIMISM = Math.log(30);
/** It has also with this many non-zeros per row, since five-fold training sets have 0.8 of the rows. */
const SATURATED_ACTIVE_FRACTION = 0.7;
/** At twice the loss of the empty model, the scores are diverging, and each solve is slower than the last. */
const MAX_NULL_LOSS_RATIO = 2;
/** Without a noise bound, the descent passes a minimum only while `estimateDescentCost` is below this. */
const DESCENT_BUDGET = 4e6;
/** Steps become cautious at this cost, which is at about half of the budget's degrees of freedom. */
const CAUTIOUS_COST = DESCENT_BUDGET / 10;
/** Steps are not cautious while the noise bound permits less than this fraction of the best value. */
const DISTANT_MINIMUM_RATIO = 0.5;

/** The depth by which the criterion may lie below a cubic interpolant, per unit of its roughness. */
const ROUGHNESS_WEIGHT = 0.15;
/** An interval of this width may hide all of the gain that its training losses permit. */
const HIDDEN_MINIMUM_WIDTH = 2.5;
/** A relative gain that the interpolant does not predict must exceed this to justify an evaluation. */
const MIN_SPECULATIVE_GAIN = 4e-3;
/** A new sample keeps this fraction of the interval from each end, so that intervals shrink. */
const MIN_SPLIT_FRACTION = 0.2;
/** Narrower intervals, in log alpha, are not split: alpha is then known to 2%. */
const MIN_INTERVAL_WIDTH = 0.02;

/**
 * The cost of descending below a fit with df degrees of freedom: df³ for a factorization, times the
 * number of coefficients per row, which measures how quickly df can still grow.
 */
function estimateDescentCost(problem: Problem, degreesOfFreedom: number): number {
  const { rows, features, storedValues, datafit, penalty } = problem;
  // A tall least-squares ridge solves any alpha for less than its Gram matrix has already cost.
  if (penalty.isRidge && datafit.isQuadratic && 2 * features ** 2 <= storedValues) return 0;
  const coefCount = features * (datafit.outputs ?? 1);
  return (Math.min(degreesOfFreedom, rows, coefCount) ** 3 * coefCount) / rows;
}

/**
 * Whether the non-zeros measure a fit's size better than its optimism does. A few extreme rows can
 * dominate a robust or log-link loss, and most of Cox's loss is beyond any fit.
 */
function countsCoefficients({ datafit, penalty }: Problem): boolean {
  return !datafit.isQuadratic && !datafit.isLogLoss && penalty.hasL2 === false;
}

/** Searches the alphas exp(origin + t) for t ≤ 0, clamped to the bounds. */
export class PathSearch {
  readonly #state: SearchState;
  readonly #origin: Float64Array;
  /** Sorted by decreasing alpha. */
  readonly #points: PathPoint[] = [];
  /** Divides values and slopes, so that their squares cannot overflow. */
  #valueUnit = 0;

  constructor(state: SearchState, origin: Float64Array) {
    this.#state = state;
    this.#origin = origin;
  }

  /** Adds a sample that lies on this path. */
  addSample(sample: CriterionSample, logAlpha = sample.logAlpha[0] - this.#origin[0]): PathPoint {
    const { value, gradient, trainingLoss = Number.NaN, activeCount } = sample;
    const { lower } = this.#state.bounds;
    this.#valueUnit ||= Math.abs(value) || 1;
    // An entry of alpha that is clamped to its lower bound does not move along the path.
    const slope = gradient.reduce(
      (sum, entry, i) => (logAlpha < lower[i] - this.#origin[i] ? sum : sum + entry),
      0,
    );
    const point = {
      logAlpha,
      value: value / this.#valueUnit,
      slope: slope / this.#valueUnit,
      trainingLoss: trainingLoss / this.#valueUnit,
      optimism: Math.log(value / trainingLoss),
      activeCount,
    };
    this.#points.push(point);
    this.#points.sort((a, b) => b.logAlpha - a.logAlpha);
    return point;
  }

  /** Samples decreasing alphas until one reaches `targetValue`. Returns false if evaluations run out. */
  async sampleDescending(tol: number, targetValue: number): Promise<boolean> {
    const state = this.#state;
    const { lower } = state.bounds;
    const end = this.#origin.reduce((min, entry, i) => Math.min(min, lower[i] - entry), 0);
    let previous: PathPoint | undefined;
    for (let logAlpha = 0; state.remainingEvaluations > 0; ) {
      const point = await this.#evaluate(logAlpha);
      if (logAlpha === end || state.best.value <= targetValue) return true;
      if (previous && (await this.#isOverfitted(point, tol))) return true;
      const step = previous
        ? this.#chooseStep(point, previous, end)
        : BASE_STEP * this.#state.stepUnit;
      logAlpha = Math.max(end, logAlpha - step);
      previous = point;
    }
    return false;
  }

  /**
   * Splits the interval with the lowest lower bound, until none promises a relative gain of `tol`.
   * Returns false if evaluations run out.
   */
  async refine(tol: number): Promise<boolean> {
    for (;;) {
      let threshold = this.#bestValue - tol * this.#scale;
      let next: number | undefined;
      for (const [i, low] of this.#points.slice(1).entries()) {
        const high = this.#points[i];
        if (high.logAlpha - low.logAlpha < MIN_INTERVAL_WIDTH) continue;
        const { logAlpha, lowerBound } = this.#estimateMinimum(low, high);
        if (lowerBound < threshold) [threshold, next] = [lowerBound, logAlpha];
      }
      if (next === undefined) return true;
      if (this.#state.remainingEvaluations <= 0) return false;
      await this.#evaluate(next);
    }
  }

  get #bestValue(): number {
    return this.#state.best.value / this.#valueUnit;
  }

  get #scale(): number {
    return this.#state.scale / this.#valueUnit;
  }

  async #evaluate(logAlpha: number): Promise<PathPoint> {
    const { lower } = this.#state.bounds;
    // The comparison avoids the rounding in origin + logAlpha, so that the bound is reached exactly.
    const entries = this.#origin.map((entry, i) =>
      logAlpha <= lower[i] - entry ? lower[i] : entry + logAlpha,
    );
    return this.addSample(await this.#state.evaluate(entries), logAlpha);
  }

  /**
   * The effective degrees of freedom df, from the GCV relation: validation loss = training loss /
   * (1 − df/rows)² (Craven and Wahba, 1979). Without a training loss, the number of non-zeros.
   */
  #estimateDegreesOfFreedom({ optimism, activeCount }: PathPoint): number {
    // The optimism of the first, empty model comes from differences between folds, not from fitting.
    const addedOptimism = Math.max(0, optimism - this.#points[0].optimism);
    if (Number.isNaN(addedOptimism) || countsCoefficients(this.#state.problem)) return activeCount;
    return -this.#state.problem.rows * Math.expm1(-addedOptimism / 2);
  }

  /** The lowest criterion that is possible below `point`: by the GCV relation, noise × exp(optimism / 2). */
  #estimateBestCase({ optimism }: PathPoint): number {
    return this.#state.noiseBound * Math.exp(Math.max(0, optimism - this.#points[0].optimism) / 2);
  }

  /** The stopping rule. A rise alone is not enough: correlated columns often give a second minimum. */
  async #isOverfitted(point: PathPoint, tol: number): Promise<boolean> {
    const state = this.#state;
    const { value, slope, optimism } = point;
    // Near interpolation the criterion is about linear in alpha, so it can fall by about its slope.
    const isInterpolating = countsCoefficients(state.problem)
      ? point.activeCount > SATURATED_ACTIVE_FRACTION * state.problem.rows
      : optimism - this.#points[0].optimism > SATURATED_OPTIMISM;
    const isSaturated =
      isInterpolating && value - 2 * Math.max(0, slope) > this.#bestValue - tol * this.#scale;
    if (slope >= 0 && !isSaturated) return false;
    const isDiverging = !state.problem.datafit.isQuadratic && value > MAX_NULL_LOSS_RATIO;
    if (isDiverging) return true;
    const { problem } = state;
    const { isLogLoss } = problem.datafit;
    // Classes may be separable, so they get a bound only if the descent would go that far anyway.
    if (!isLogLoss || (!isSaturated && estimateDescentCost(problem, Infinity) <= DESCENT_BUDGET))
      await state.boundNoise();
    if (this.#estimateBestCase(point) > state.best.value - MIN_SPECULATIVE_GAIN * state.scale)
      return true;
    if (!isLogLoss && state.noiseBound >= 0) return false;
    const cost = estimateDescentCost(problem, this.#estimateDegreesOfFreedom(point));
    return isSaturated || cost > DESCENT_BUDGET;
  }

  #chooseStep(point: PathPoint, previous: PathPoint, end: number): number {
    const unit = this.#state.stepUnit;
    const lastStep = previous.logAlpha - point.logAlpha;
    const isPlateau =
      point.slope < PLATEAU_SLOPE * this.#scale &&
      point.optimism - previous.optimism < PLATEAU_OPTIMISM_RATE * lastStep;
    const { problem } = this.#state;
    // A long step from the sparse into the dense part of the path is expensive, so a minimum is
    // first bracketed. Past it, a noise bound soon ends the descent.
    const isNearMinimum =
      previous.slope >= PLATEAU_SLOPE * this.#scale ||
      (point.slope < 0 && this.#state.noiseBound >= 0);
    const isDense = 2 * point.activeCount > problem.features * (problem.datafit.outputs ?? 1);
    const isLongStepCheap = (isDense && !countsCoefficients(problem)) || !isNearMinimum;
    if (isLongStepCheap && estimateDescentCost(problem, Infinity) <= DESCENT_BUDGET) {
      // Even the unpenalized fit is within the budget, so a step that is too long costs little.
      const step = isPlateau ? STEP_GROWTH * lastStep : BASE_STEP * unit;
      return point.logAlpha - end < MAX_STEP_EXTENSION * step ? Infinity : step;
    }
    const cost = estimateDescentCost(problem, this.#estimateDegreesOfFreedom(point));
    const isDistant =
      this.#estimateBestCase(point) < DISTANT_MINIMUM_RATIO * this.#state.best.value;
    if (isPlateau || isDistant || cost < CAUTIOUS_COST) return BASE_STEP * unit;
    const curvature = (previous.slope - point.slope) / lastStep;
    const secantStep = curvature > 0 ? (OVERSHOOT * point.slope) / curvature : Infinity;
    return Math.max(MIN_CAUTIOUS_STEP * unit, Math.min(MAX_CAUTIOUS_STEP * unit, secantStep));
  }

  /** Where to split an interval, and a heuristic lower bound on the criterion in it. */
  #estimateMinimum(low: PathPoint, high: PathPoint): { logAlpha: number; lowerBound: number } {
    const unit = this.#state.stepUnit;
    const width = high.logAlpha - low.logAlpha;
    const { fraction, value, roughness } = interpolateMinimum(low, high);
    // By the GCV relation, √(validation loss × training loss) estimates the noise that a fit leaves
    // unexplained. The best case has the noise of `low` and the optimism of `high`.
    const bestCase = low.value * Math.exp((high.optimism - low.optimism) / 2);
    const hiddenGain = Math.max(0, Math.min(low.value, high.value) - bestCase) || 0;
    const uncertainty =
      (ROUGHNESS_WEIGHT * roughness) / unit ** 2 +
      hiddenGain * (width / (HIDDEN_MINIMUM_WIDTH * unit)) ** 3;
    const split = Math.max(MIN_SPLIT_FRACTION, Math.min(1 - MIN_SPLIT_FRACTION, fraction || 0.5));
    const speculativeGain = Math.max(0, uncertainty - MIN_SPECULATIVE_GAIN * this.#scale);
    // A validation loss is not negative, and is not expected below the interval's lowest training loss.
    const floor =
      low.trainingLoss >= 0 ? Math.max(0, Math.min(value, low.trainingLoss)) : -Infinity;
    const lowerBound = Math.max(floor, value - speculativeGain);
    return { logAlpha: low.logAlpha + split * width, lowerBound };
  }
}
