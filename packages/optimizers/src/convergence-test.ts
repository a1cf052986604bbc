import {
  type Calls,
  clampToBox,
  getInitialStep,
  MAX_RELATIVE_STEP,
  MIN_STEP_AT_ZERO,
  STEP_RATIO,
} from "@tunekit/gradients/calls";
import type { CachedObjective, Point } from "./cached-objective.js";

/** With no `tol`, stationarity is tested below this multiple of min(1, initial gradient norm). */
export const GRADIENT_THRESHOLD = 1e-7;
/** After a failed test, the gradient norm must fall by this factor before the next test. */
const RETEST_FACTOR = 0.01;
/** A derivative that has not fallen below this fraction of its maximum may be a kink or noise. */
const MAX_RELATIVE_DERIVATIVE = 1e-3;
/** The gradient is perturbed at most this often; each round leaves fewer coordinates coupled. */
const MAX_PERTURBATIONS = 4;
/** Probe steps differ by this factor from finite-difference steps, so that they give new values. */
const PROBE_FACTOR = 1.5;
/** A second difference is resolved when it exceeds this multiple of the score tolerance. */
const MIN_CURVATURE_SIGNAL = 8;
/** A minimizer within this fraction of |x| is as near as central differences can locate it. */
const X_TOLERANCE = 2 ** -34;
/** A decrease below this fraction of the run's total is negligible. */
const SCORE_TOLERANCE = 1e-14;
/** A score lower than a stationary point by this fraction of the decrease is another basin. */
const BASIN_TOLERANCE = 1e-6;

/**
 * Decides whether a run has reached a stationary point. An explicit `tol` is compared with the
 * gradient norm. Otherwise a small norm only triggers a test of each coordinate, which is invariant
 * to the offset and scale of the objective and to the scale of each coordinate.
 */
export class ConvergenceTest {
  readonly #objective: CachedObjective;
  readonly #first: Point;
  #threshold: number;

  /** A gradient norm below `minRelativeNorm` times that of `first` also triggers the test. */
  constructor(objective: CachedObjective, first: Point, minRelativeNorm: number) {
    const { gradNorm } = first;
    this.#objective = objective;
    this.#first = first;
    this.#threshold =
      objective.settings.tol ??
      Math.max(GRADIENT_THRESHOLD * Math.min(1, gradNorm), minRelativeNorm * gradNorm);
  }

  /** Whether the gradient at `point` is below `tol` or, with no `tol`, small and stationary. */
  *hasSmallGradient(point: Point): Calls<boolean> {
    if (!(point.gradNorm < this.#threshold)) return false;
    if (this.#objective.settings.tol !== undefined) return true;
    if (yield* this.isStationary(point)) return true;
    this.#threshold = RETEST_FACTOR * point.gradNorm;
    return false;
  }

  /** The decrease from `score` that is negligible: by `scoreTol`, or else whatever the offset. */
  getScoreTolerance(score: number, scoreTol?: number): number {
    if (scoreTol !== undefined) return scoreTol * Math.abs(score);
    return SCORE_TOLERANCE * Math.min(Math.abs(score), Math.abs(this.#first.score - score));
  }

  /**
   * Accepts the stationary `point` as the result, unless the run has seen a clearly lower score.
   * Then it returns the point with that score, from which the run must continue.
   */
  *findLowerPoint(point: Point): Calls<Point | undefined> {
    const objective = this.#objective;
    const { best } = objective.run;
    const excess = point.score - best.score - objective.getNoise(point.score);
    if (excess > BASIN_TOLERANCE * (this.#first.score - best.score)) {
      const lower = yield* objective.evaluatePoint(best.x);
      if (lower) return lower;
    } else if (excess > 0) return undefined;
    objective.run.best = point;
    return undefined;
  }

  /**
   * Whether each coordinate is within about 1e-6 of a stationary point, relative to its magnitude.
   * A derivative that has not become small during the run gets a stricter test, by values.
   */
  *isStationary(candidate: Point): Calls<boolean> {
    const objective = this.#objective;
    // Noise that was measured at a higher score may have been larger.
    const point = objective.isNoisy ? yield* objective.calibrate(candidate) : candidate;
    const { x, grad, projected } = point;
    const { box } = objective.run.problem;
    const rows = [this.#first, ...objective.run.history];
    // The maxima over the run mostly occur early, so iterates 0, 1, 2, 4, 8, … are sampled.
    const sample = rows.filter((_, t) => (t & (t - 1)) === 0);
    // Each coordinate's resolution, or 0 if its derivative has not become small.
    const radii = x.map((xi, i) => {
      let [maxDerivative, maxMagnitude] = [0, 0];
      for (const row of sample) {
        maxDerivative = Math.max(maxDerivative, Math.abs(row.grad[i]));
        maxMagnitude = Math.max(maxMagnitude, Math.abs(row.x[i]));
      }
      if (!(Math.abs(grad[i]) < MAX_RELATIVE_DERIVATIVE * maxDerivative)) return 0;
      // A minimizer at 0 has no magnitude of its own, so near 0 that of earlier iterates is used.
      const zeroRadius = getInitialStep(Math.min(1, maxMagnitude));
      return PROBE_FACTOR * (Math.abs(xi) < zeroRadius ? zeroRadius : getInitialStep(xi));
    });
    const tolerance = this.#getSignificantDecrease(point.score);
    const isExact = !objective.usesDifferences;
    let pending = [...x.keys()].filter(
      (i) => projected[i] !== 0 || objective.isStochastic || (grad[i] === 0 && !isExact),
    );

    // With an exact gradient, one evaluation tests many coordinates (a backward-error test).
    for (let round = 0; isExact && round < MAX_PERTURBATIONS && objective.hasBudget; round++) {
      const perturbed = x.slice();
      const maxRatio = STEP_RATIO ** round;
      for (const [k, i] of pending.entries()) {
        // A derivative that vanishes within tolerance / |g| leaves no significant decrease.
        const distance = Math.max(radii[i], tolerance / Math.abs(grad[i]));
        // Alternating signs keep the changes of coupled neighbors from canceling.
        const sign = (k + round) % 2 ? 1 : -1;
        if (radii[i]) perturbed[i] += sign * Math.min(distance, maxRatio * radii[i]);
      }
      const other = yield* objective.evaluatePoint(clampToBox(perturbed, box), true);
      if (!other) break;
      pending = pending.filter(
        (i) => !radii[i] || Math.abs(other.projected[i] - grad[i]) < Math.abs(grad[i]),
      );
    }
    for (const i of pending) {
      const [isMinimum] = yield* this.#probeCoordinate(point, i, radii[i]);
      if (!isMinimum) return false;
    }
    return true;
  }

  #getSignificantDecrease(score: number): number {
    return Math.max(this.#objective.getNoise(score), this.getScoreTolerance(score));
  }

  /** The scale of each coordinate at which the Hessian has a unit diagonal (Jacobi scaling). */
  *measureScales(point: Point): Calls<Float64Array> {
    const scales = new Float64Array(point.x.length);
    for (let i = 0; i < scales.length; i++) {
      [, scales[i]] = yield* this.#probeCoordinate(point, i);
    }
    return scales;
  }

  /**
   * Takes second differences along coordinate i, with increasing steps, until one is resolved. It
   * returns whether x is a minimum, and 1/√|∂²f/∂xᵢ²|. The first step is `radius`, or else the
   * smallest with a significant decrease. A `radius` of 0 rejects kinks; omit it to get the scale.
   */
  *#probeCoordinate(point: Point, i: number, radius?: number): Calls<[boolean, number]> {
    const objective = this.#objective;
    const { box } = objective.run.problem;
    const { score } = point;
    const [x, lower, upper] = [point.x[i], box.lower[i], box.upper[i]];
    const tolerance = this.#getSignificantDecrease(score);
    let hasDescent = false;
    /** The second difference over three points, which are shifted to lie inside the bounds. */
    function* evaluateStencil(step: number): Calls<[curvature: number, isResolved: boolean]> {
      const center = Math.min(Math.max(x, lower + step), upper - step);
      const values = [];
      for (const coordinate of [center - step, center, center + step]) {
        const probe = clampToBox(point.x.with(i, coordinate), box);
        const evaluation = objective.hasBudget ? yield* objective.evaluate(probe, true) : undefined;
        values.push(evaluation?.value ?? Number.NaN);
      }
      const [low, middle, high] = values;
      hasDescent ||= values.some((value) => value < score - tolerance);
      const noise = Math.max(tolerance, objective.getNoise(low), objective.getNoise(high));
      const curvature = Math.abs(high - middle + (low - middle));
      // Equal neighbors are a stair of a quantized objective, whose edge is not curvature.
      const isResolved =
        curvature > MIN_CURVATURE_SIGNAL * noise && low !== middle && high !== middle;
      return [Math.max(curvature, noise, Number.MIN_VALUE), isResolved];
    }

    const maxStep = Math.min((upper - lower) / 2, MAX_RELATIVE_STEP * Math.max(1, Math.abs(x)));
    const significantStep = (MIN_CURVATURE_SIGNAL * tolerance) / Math.abs(point.grad[i]);
    const minStep = Math.max(significantStep, X_TOLERANCE * Math.abs(x) || MIN_STEP_AT_ZERO);
    let step = radius || PROBE_FACTOR * getInitialStep(x);
    while (!radius && step > STEP_RATIO * minStep) step /= STEP_RATIO;
    for (step = Math.min(step, maxStep); ; step = Math.min(step * STEP_RATIO, maxStep)) {
      const [curvature, isResolved] = yield* evaluateStencil(step);
      if (!Number.isFinite(curvature) || step === 0) {
        // At the edge of the domain, a zero scale fixes the coordinate so that the others can move.
        const scale = hasDescent ? step / Math.sqrt(tolerance || 1) : Number.MIN_VALUE;
        return [step === 0, scale];
      }
      const isDecided = hasDescent && radius !== undefined;
      if (!isResolved && !isDecided && step < maxStep) continue;
      // Four times the step multiplies the second difference by 16, but by only 4 at a kink.
      const testsKink = radius === 0 && !hasDescent && 4 * step <= maxStep;
      const isSmooth = !testsKink || (yield* evaluateStencil(4 * step))[0] > 8 * curvature;
      return [isSmooth && !hasDescent, step / Math.sqrt(curvature)];
    }
  }
}
