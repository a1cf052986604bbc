import type { GradientMethod } from "@tunekit/gradients";
import {
  type Calls,
  clampToBox,
  type Evaluation,
  GradientEstimator,
  NOISE_MULTIPLE,
} from "@tunekit/gradients/calls";
import { findNonFiniteIndex, norm } from "@tunekit/linalg";
import type { GradientSettings } from "./gradient-options.js";
import type { Run } from "./run.js";
import { areEqual, getLinspaceEntry, projectVector } from "./vectors.js";

/** A point at which the objective and its gradient are finite. */
export interface Point {
  x: Float64Array;
  score: number;
  grad: Float64Array;
  /** The projected gradient: `grad`, with zeros where a bound prevents descent. */
  projected: Float64Array;
  /** The norm of `projected`. */
  gradNorm: number;
}

/** A non-finite point is replaced by this multiple of the previous point, as in kfc-procedure. */
const REPAIR_FACTOR = 0.95;
/** A run ends after this many consecutive repairs. */
export const MAX_REPAIRS = 20;
/** kfc-procedure's range of starting points. */
const DEFAULT_INIT_RANGE = [1e-4, 3] as const;
/** The cache's capacity in coordinates: 32 MB of points, and as much of gradients. */
const MAX_CACHED_COORDINATES = 2 ** 22;
/** The memory of a cache entry besides its vectors, in coordinates. */
const ENTRY_OVERHEAD = 32;
/** An SPSA gradient below this fraction of the score may come from a direction along a contour. */
const MIN_SPSA_GRADIENT = 1e-7;

function hashPoint(x: Float64Array): number {
  const words = new Int32Array(x.buffer, x.byteOffset, 2 * x.length);
  let hash = 0;
  for (let i = 0, n = words.length; i < n; i += 2) {
    hash = Math.imul(hash ^ words[i] ^ Math.imul(words[i + 1], 0x85ebca6b), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** One coordinate of candidate `k` of `nTries`, which are evenly spaced inside the bounds. */
function getCandidate(k: number, lower: number, upper: number, settings: GradientSettings): number {
  const { initRange, nTries } = settings;
  const [from, to] = initRange ?? DEFAULT_INIT_RANGE;
  const isOutside = to <= lower || from >= upper;
  // Midpoints of equal cells, because objectives are often singular on a bound.
  if (Number.isFinite(lower + upper) && (!initRange || isOutside))
    return lower + ((k + 0.5) / nTries) * (upper - lower);
  if (!isOutside) return getLinspaceEntry(Math.max(from, lower), Math.min(to, upper), nTries, k);
  // The range lies beyond a single bound, so it is moved to the other side of that bound.
  const [bound, sign] = to <= lower ? [lower, 1] : [upper, -1];
  const offset = getLinspaceEntry(...DEFAULT_INIT_RANGE, nTries, k);
  return bound + sign * offset * Math.max(1, Math.abs(bound));
}

/** An objective with its gradient, cached by point, for the gradient-based optimizers. */
export class CachedObjective {
  readonly run: Run;
  readonly settings: GradientSettings & { maxEvaluations?: number };
  readonly #estimator: GradientEstimator;
  readonly #cache = new Map<number, Evaluation & { x: Float64Array }>();
  #method: GradientMethod;
  /** Whether any gradient has come from the estimator. */
  #isEstimated = false;

  constructor(run: Run, settings: GradientSettings) {
    const { f, box } = run.problem;
    const { gradientMethod: method, eps, seed } = settings;
    this.run = run;
    this.settings = settings;
    this.#method = method;
    this.#estimator = new GradientEstimator(f, { method, eps, box, seed, allowsOneSided: true });
  }

  /** Whether gradients are finite differences, in which 0 may mean an unresolved slope. */
  get usesDifferences(): boolean {
    return this.#isEstimated && this.#method !== "complex";
  }

  /** Whether gradients are SPSA estimates, which differ from call to call. */
  get isStochastic(): boolean {
    return this.#isEstimated && this.#method === "spsa";
  }

  /** Whether noise beyond rounding error has been measured. */
  get isNoisy(): boolean {
    return this.#estimator.noise > 0;
  }

  /** Whether fewer than `maxEvaluations` calls have been made. */
  get hasBudget(): boolean {
    return this.run.problem.f.count < (this.settings.maxEvaluations ?? Infinity);
  }

  /** The largest difference between scores near `score` that rounding or noise can explain. */
  getNoise(score: number): number {
    return NOISE_MULTIPLE * Math.max(Number.EPSILON * Math.abs(score), this.#estimator.noise);
  }

  /** Replaces SPSA and forward differences with central differences for the rest of the run. */
  useCentralDifferences(): void {
    if (this.#method === "spsa" || this.#method === "forward") this.#method = "central";
  }

  /** The value at `x`, with the gradient if it is known. A probe cannot become the run's result. */
  *evaluate(x: Float64Array, isProbe = false): Calls<Evaluation> {
    if (findNonFiniteIndex(x) >= 0) return { value: Number.NaN };
    const key = hashPoint(x);
    let evaluation = this.#cache.get(key);
    if (!evaluation || !areEqual(evaluation.x, x)) {
      evaluation = { x, ...(yield* this.run.problem.f.evaluate(x)) };
      const size = this.#cache.size * (x.length + ENTRY_OVERHEAD);
      if (size > MAX_CACHED_COORDINATES) this.#cache.clear();
      this.#cache.set(key, evaluation);
    }
    if (!isProbe) this.run.updateBest(x, evaluation.value);
    return evaluation;
  }

  /** The value and gradient at `x`, or `undefined` if either is not finite. */
  *evaluatePoint(x: Float64Array, isProbe = false): Calls<Point | undefined> {
    const evaluation = yield* this.evaluate(x, isProbe);
    const { value } = evaluation;
    if (!Number.isFinite(value)) return undefined;
    const { f, gradient } = this.run.problem;
    if (gradient) evaluation.gradient ??= f.toGradient(yield gradient(x.slice()), x);
    if (!evaluation.gradient) {
      this.#isEstimated = true;
      if (this.isStochastic) {
        const point = this.#createPoint(x, value, yield* this.#estimator.estimate(x, value));
        const minNorm = Math.max(this.settings.tol ?? 0, MIN_SPSA_GRADIENT * Math.abs(value));
        if (!point || point.gradNorm > minNorm) return point;
      }
      const method = this.isStochastic ? "central" : this.#method;
      evaluation.gradient = yield* this.#estimator.estimate(x, value, method);
    }
    return this.#createPoint(x, value, evaluation.gradient);
  }

  /** Measures the noise at `point`, and estimates its gradient again. An exact gradient is kept. */
  *calibrate(point: Point): Calls<Point> {
    const { x, score } = point;
    if (!this.usesDifferences) return point;
    const gradient = yield* this.#estimator.calibrate(x, score);
    (yield* this.evaluate(x)).gradient = gradient;
    return this.#createPoint(x, score, gradient) ?? point;
  }

  /** The point to try after a step from `x` gave a non-finite result. */
  getRepairedPoint(x: Float64Array): Float64Array {
    const shrunk = x.map((coordinate) => REPAIR_FACTOR * coordinate);
    return clampToBox(shrunk, this.run.problem.box);
  }

  /** Evaluates the given start or finds the best candidate, and repairs it if it is not finite. */
  *findStart(): Calls<Point | undefined> {
    const { run, settings } = this;
    const { start, box } = run.problem;
    for (let k = 0; !start && k < settings.nTries; k++) {
      const x = box.lower.map((lower, i) => getCandidate(k, lower, box.upper[i], settings));
      if (run.best.score === Infinity) run.best = { x, score: Infinity };
      yield* this.evaluate(clampToBox(x, box));
    }
    let { x } = run.best;
    for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
      const point = yield* this.evaluatePoint(x);
      if (point) return point;
      x = this.getRepairedPoint(x);
    }
    return undefined;
  }

  #createPoint(x: Float64Array, score: number, grad: Float64Array): Point | undefined {
    const projected = grad.slice();
    projectVector(projected, -1, x, this.run.problem.box);
    const gradNorm = norm(projected);
    return Number.isFinite(gradNorm) ? { x, score, grad, projected, gradNorm } : undefined;
  }
}
