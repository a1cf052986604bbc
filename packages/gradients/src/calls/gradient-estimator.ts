import { addScaled, MersenneTwister, TunekitError } from "@tunekit/linalg";
import { type Rule, rule } from "@tunekit/options";
import { type Box, clampToBox } from "./bounds.js";
import type { Calls } from "./calls.js";
import { computeComplexStepGradient } from "./complex-step.js";
import type { Evaluator } from "./evaluator.js";
import {
  type Difference,
  getInitialStep,
  getRoundingError,
  getSlope,
  type StepContext,
  type StepSearch,
  selectStep,
} from "./step-selection.js";

const METHODS = ["central", "forward", "spsa", "complex", "parallel"] as const;

/** A method of estimating a gradient from values of the objective. */
export type GradientMethod = (typeof METHODS)[number];

/** The settings of a {@link GradientEstimator}. */
export interface EstimatorSettings {
  method: GradientMethod;
  /** A fixed step. If omitted, each coordinate's step is selected adaptively. */
  eps?: number;
  /** The objective is evaluated only inside this box. */
  box: Box;
  /** Seeds SPSA's directions. */
  seed?: number;
  /** Takes a one-sided difference where the objective is not finite on the other side. */
  allowsOneSided?: boolean;
}

/** A forward difference has first-order truncation error, so its initial step is smaller. */
const FORWARD_STEP_FACTOR = 1 / 8;
/** `eps` is raised to this fraction of |x|, a few units in the last place, so that x + eps ≠ x. */
const MIN_RELATIVE_EPS = 1e-15;
/** SPSA's variance is least with equal steps, so coordinates up to this magnitude share one. */
const SPSA_COMMON_MAGNITUDE = 16;
/** Second differences above this fraction of the first differences indicate noise or a kink. */
const MAX_NONLINEARITY = 2 ** -12;
/** The points at which noise is sampled: nine give five fourth differences. */
const NOISE_SAMPLE_COUNT = 9;
/** Variation below this multiple of the rounding error is not counted as noise. */
const MIN_NOISE_MULTIPLE = 8;

/** Creates the rule for an option that names a gradient method. */
export function createMethodRule(): Rule<GradientMethod> {
  return rule.optional(rule.oneOf(METHODS), "central");
}

/** Throws if the synchronous function `caller` is given the "parallel" method. */
export function checkSynchronousMethod(caller: string, method: unknown): void {
  if (method !== "parallel") return;
  const message = `${caller}: the "parallel" gradient method is asynchronous. Use ${caller}Async.`;
  throw new TunekitError("unsupported", message);
}

/** Whether the midpoints of central differences deviate from f(x), or from each other. */
function isNonlinear(differences: Difference[], value: number): boolean {
  const centered = differences.filter(({ isCentered }) => isCentered);
  const maxChange = centered.reduce((max, { low, high }) => Math.max(max, Math.abs(high - low)), 0);
  const sum = Number.isNaN(value) ? centered[0]?.low + centered[0]?.high : 2 * value;
  return centered.some((difference) => {
    const error = MIN_NOISE_MULTIPLE * getRoundingError(difference);
    return Math.abs(difference.low + difference.high - sum) > MAX_NONLINEARITY * maxChange + error;
  });
}

/** Estimates an objective's gradients, and keeps its steps and noise level between points. */
export class GradientEstimator {
  /** The objective's absolute noise beyond rounding, as last measured. */
  noise = 0;
  /** The difference that gave each coordinate of the last finite-difference gradient. */
  differences: Difference[] = [];
  readonly #f: Evaluator;
  readonly #settings: EstimatorSettings;
  #random?: MersenneTwister;
  #isCalibrated = false;

  constructor(f: Evaluator, settings: EstimatorSettings) {
    this.#f = f;
    this.#settings = settings;
  }

  /** The gradient at `x`, which may contain NaN or infinity. Pass `value` if f(x) is known. */
  *estimate(x: Float64Array, value = Number.NaN, override?: GradientMethod): Calls<Float64Array> {
    const method = override ?? this.#settings.method;
    const { eps, box } = this.#settings;
    if (method === "complex") return yield* computeComplexStepGradient(this.#f, x, box, eps);
    const context = { value, noise: this.noise, isCalibrated: this.#isCalibrated };
    if (method === "spsa") return yield* this.#computeSpsaGradient(x, context);

    const checksNoise = eps === undefined && !this.#isCalibrated && this.differences.length === 0;
    // A single difference has no other to be compared with, so the check needs f(x).
    if (checksNoise && x.length === 1) yield* this.#evaluateCenter(x, context);
    const factor = method === "forward" ? FORWARD_STEP_FACTOR : 1;
    const searches = Array.from(x, (xi, i) =>
      this.#searchStep(xi, factor * getInitialStep(xi), this.differences[i]?.step ?? 0, context),
    );
    const differences: Difference[] = [];
    let initial: Difference[] | undefined;
    // The searches advance in rounds, so that each round's points can be evaluated concurrently.
    let requests = searches.map((search, index) => ({ index, step: Number(search.next().value) }));
    while (requests.length > 0) {
      if (initial) yield* this.#evaluateCenter(x, context);
      const results = yield* this.#evaluateDifferences(x, requests, method, context);
      initial ??= results;
      requests = requests.flatMap(({ index }, k) => {
        const next = searches[index].next(results[k]);
        if (next.done) differences[index] = next.value;
        return next.done ? [] : { index, step: next.value };
      });
    }
    this.differences = differences;
    if (checksNoise && isNonlinear(initial ?? [], context.value)) {
      yield* this.#evaluateCenter(x, context);
      return yield* this.calibrate(x, context.value);
    }
    return Float64Array.from(differences, getSlope);
  }

  /** Measures the noise at `x`, selects the steps again, and returns central differences. */
  *calibrate(x: Float64Array, value: number): Calls<Float64Array> {
    this.#isCalibrated = true;
    this.noise = 0;
    this.differences = [];
    const gradient = yield* this.estimate(x, value, "central");
    yield* this.#measureNoise(x, value);
    return this.noise > 0 ? yield* this.estimate(x, value, "central") : gradient;
  }

  /**
   * Sets `noise` from fourth differences along a line from `x`, which cancel the smooth part of the
   * objective (Moré and Wild, 2011). Their standard deviation is √70 times that of the noise.
   */
  *#measureNoise(x: Float64Array, value: number): Calls<void> {
    const { box } = this.#settings;
    const spacing = x.map((coordinate, i) => {
      const step = Math.min(getInitialStep(coordinate), this.differences[i].step);
      // Clipping to the box would add a kink, so the line is shortened to stay inside it.
      const [above, below] = [box.upper[i] - coordinate, box.lower[i] - coordinate];
      const maxSpacing = (above > -below ? above : below) / NOISE_SAMPLE_COUNT;
      return Math.min(Math.max(maxSpacing, -step), step);
    });
    const getPoint = (k: number): Float64Array => this.#move(x, k + 1, spacing);
    const samples = yield* this.#f.evaluateAll(NOISE_SAMPLE_COUNT - 1, getPoint);
    let table = [value, ...samples];
    for (let order = 0; order < 4; order++)
      table = table.slice(1).map((next, k) => next - table[k]);
    // The largest of five is about 12 standard deviations of the noise, so this is about 3.
    const noise = Math.max(...table.map(Math.abs)) / 4;
    // Rounding x moves each sample by about 2⁻³² of the change over one step.
    const change = Math.abs(samples[NOISE_SAMPLE_COUNT - 2] - value);
    const rounding = Number.EPSILON * Math.abs(value) + 2 ** -32 * change;
    this.noise = noise > MIN_NOISE_MULTIPLE * rounding && noise < Infinity ? noise : 0;
  }

  *#searchStep(x: number, initial: number, previous: number, context: StepContext): StepSearch {
    const { eps, allowsOneSided } = this.#settings;
    const difference =
      eps === undefined
        ? yield* selectStep(x, initial, previous, context)
        : yield Math.max(eps, MIN_RELATIVE_EPS * Math.abs(x));
    if (!allowsOneSided || Number.isFinite(getSlope(difference))) return difference;
    const { low, high, step, isCentered } = eps === undefined ? yield initial : difference;
    if (!isCentered) return difference;
    const [from, to] = Number.isFinite(low) ? [low, context.value] : [context.value, high];
    return { step, width: step, low: from, high: to, isCentered: false };
  }

  /** x + step·direction, projected onto the box. */
  #move(x: Float64Array, step: number, direction: Float64Array): Float64Array {
    return clampToBox(addScaled(x.slice(), step, direction), this.#settings.box);
  }

  *#evaluateCenter(x: Float64Array, context: StepContext): Calls<void> {
    if (Number.isNaN(context.value)) context.value = (yield* this.#f.evaluate(x)).value;
  }

  /** Evaluates one difference along each requested coordinate, clipped to the box. */
  *#evaluateDifferences(
    x: Float64Array,
    requests: { index: number; step: number }[],
    method: GradientMethod,
    context: StepContext,
  ): Calls<Difference[]> {
    const { lower, upper } = this.#settings.box;
    const count = requests.length;
    const highs = requests.map(({ index, step }) => Math.min(x[index] + step, upper[index]));
    const lows = requests.map(({ index, step }, k) => {
      const low = Math.max(x[index] - step, lower[index]);
      return method === "forward" && highs[k] - x[index] >= (x[index] - low) / 2 ? x[index] : low;
    });
    // End k belongs to request k mod count. An end that does not move is x itself.
    const ends = [...highs, ...lows];
    const moved = [...ends.keys()].filter((k) => ends[k] !== x[requests[k % count].index]);
    if (moved.length < 2 * count) yield* this.#evaluateCenter(x, context);
    const movedValues = yield* this.#f.evaluateAll(
      moved.length,
      (m) => x.with(requests[moved[m] % count].index, ends[moved[m]]),
      this.#settings.method === "parallel",
    );
    const values = new Float64Array(2 * count).fill(context.value);
    for (const [m, k] of moved.entries()) values[k] = movedValues[m];
    return requests.map(({ index, step }, k) => ({
      step,
      width: highs[k] - lows[k],
      low: values[count + k],
      high: values[k],
      isCentered: lows[k] === x[index] - step && highs[k] === x[index] + step,
    }));
  }

  /** Simultaneous perturbation (Spall, 1992): one difference along a random ±1 direction. */
  *#computeSpsaGradient(x: Float64Array, context: StepContext): Calls<Float64Array> {
    const { eps, seed } = this.#settings;
    this.#random ??= new MersenneTwister(seed);
    const random = this.#random;
    const magnitude = x.reduce((max, coordinate) => Math.max(max, Math.abs(coordinate)), 0);
    const minMagnitude = Math.min(magnitude, SPSA_COMMON_MAGNITUDE);
    const direction = x.map((coordinate) => {
      const length = eps ? 1 : Math.max(Math.abs(coordinate), minMagnitude) / magnitude || 1;
      return random.drawUint32() >>> 31 ? -length : length;
    });
    const search = this.#searchStep(magnitude, getInitialStep(magnitude), 0, context);
    let next = search.next();
    for (let round = 0; !next.done; round++) {
      if (round > 0) yield* this.#evaluateCenter(x, context);
      const step = next.value;
      const getPoint = (k: number): Float64Array => this.#move(x, k ? -step : step, direction);
      const [high, low] = yield* this.#f.evaluateAll(2, getPoint);
      next = search.next({ step, width: 2 * step, low, high, isCentered: true });
    }
    const { step, low, high } = next.value;
    const from = this.#move(x, -step, direction);
    const to = this.#move(x, step, direction);
    return to.map((end, i) => (end === from[i] ? 0 : (high - low) / (end - from[i])));
  }
}
