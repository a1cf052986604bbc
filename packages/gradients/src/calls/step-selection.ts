/** The objective's values at the two ends of one finite difference. */
export interface Difference {
  step: number;
  /** The distance between the ends after rounding and clipping to the bounds. */
  width: number;
  low: number;
  high: number;
  /** Whether x is midway between the ends, so that the second difference is defined. */
  isCentered: boolean;
}

/** What is known about the objective near x. */
export interface StepContext {
  /** f(x), or NaN until it is evaluated. */
  value: number;
  /** The measured absolute noise of the objective, or 0. */
  noise: number;
  /** Whether to verify each step over which the objective changes by a large fraction. */
  isCalibrated: boolean;
}

/** A search for a step. It yields steps, and is resumed with the difference over each. */
export type StepSearch = Generator<number, Difference, Difference>;

/** The initial step relative to |x|: 8 units in the last place of a single-precision x. */
const RELATIVE_STEP = 2 ** -20;
/** Gives x ± step a full mantissa, so that trailing zero bits in f reveal rounding. */
const STEP_JITTER = 1.000001;
/** The ratio of consecutive steps in a search. */
export const STEP_RATIO = 16;
/** Steps stay below this multiple of max(1, |x|), which ends the search on a constant objective. */
export const MAX_RELATIVE_STEP = 2 ** 32;
/** At x = 0, where rounding sets no limit, the smallest step that is tried. */
export const MIN_STEP_AT_ZERO = 2 ** -100;
/** A first difference of this multiple of the noise gives the slope to six digits. */
const MIN_SLOPE_SIGNAL = 2 ** 20;
/** A second difference of this multiple of the noise locates a minimum to 0.1% of the step. */
const MIN_CURVATURE_SIGNAL = 2 ** 10;
/** Bounds the error of a difference, in units of the noise of one value. */
export const NOISE_MULTIPLE = 4;
/** A smooth second difference falls by `STEP_RATIO`² per step, and a kink's by `STEP_RATIO`. */
const MIN_CURVATURE_RATIO = 64;
/** The machine epsilon of single precision. */
const SINGLE_EPSILON = 2 ** -23;
/** Relative changes below this are negligible when a step is verified. */
const VERIFICATION_TOLERANCE = 2 ** -10;

function floorToPowerOfTwo(value: number): number {
  return 2 ** Math.floor(Math.log2(value));
}

/**
 * The initial step for a coordinate at `x`. It is almost a power of two, so x ± step round alike
 * in an objective that works in single precision.
 */
export function getInitialStep(x: number): number {
  return (floorToPowerOfTwo(Math.abs(x)) * RELATIVE_STEP || RELATIVE_STEP) * STEP_JITTER;
}

/** The difference quotient, or 0 for a coordinate that the bounds fix. */
export function getSlope({ low, high, width }: Difference): number {
  return width === 0 ? 0 : (high - low) / width;
}

/**
 * The rounding error of a difference's values: the largest power of two that divides them and those
 * of `other`. This detects single precision and cancellation.
 */
export function getRoundingError(difference: Difference, other = difference): number {
  const values = [difference.low, difference.high, other.low, other.high];
  const magnitude = Math.max(Math.abs(difference.low), Math.abs(difference.high));
  let unit = floorToPowerOfTwo(magnitude) * Number.EPSILON;
  while (unit < magnitude && values.every((value) => Number.isInteger(value / unit / 2))) unit *= 2;
  return unit;
}

/** |f(x + h) − 2f(x) + f(x − h)| */
function getSecondDifference({ low, high, isCentered }: Difference, value: number): number {
  return isCentered ? Math.abs(high - value + (low - value)) : 0;
}

/** Whether the first or second difference exceeds the noise by `margin` times what is required. */
function isResolved(difference: Difference, context: StepContext, margin = 1): boolean {
  const { low, high, step } = difference;
  // Zeros show no rounding error, but over a tiny step they may result from cancellation.
  if (low === 0 && high === 0) return margin === 1 && step >= RELATIVE_STEP;
  const noise = margin * Math.max(context.noise, getRoundingError(difference));
  return (
    Math.abs(high - low) >= MIN_SLOPE_SIGNAL * noise ||
    getSecondDifference(difference, context.value) >= MIN_CURVATURE_SIGNAL * margin * noise
  );
}

/** Increases the step until the difference exceeds the noise, or truncation error appears. */
function* increaseStep(initial: Difference, x: number, context: StepContext): StepSearch {
  const maxStep = MAX_RELATIVE_STEP * Math.max(1, Math.abs(x));
  let best = initial;
  let last = initial;
  let { noise } = context;
  while (last.step < maxStep && !isResolved(best, { ...context, noise })) {
    const next = yield last.step * STEP_RATIO;
    if (!Number.isFinite(getSlope(next)) || next.width === last.width) break;
    last = next;
    const error = (NOISE_MULTIPLE * Math.max(noise, getRoundingError(best, next))) / best.width;
    if (Math.abs(getSlope(next) - getSlope(best)) > error) {
      // A constant stretch followed by a monotone change on both sides is quantization. A change
      // on one side only may be a hinge, where the slope is 0.
      const trend = Math.sign(next.high - context.value) * Math.sign(context.value - next.low);
      if (best.low !== best.high || trend < 0) break;
      if (trend === 0) continue;
      noise = Math.abs(next.high - next.low) / 2;
    }
    best = next;
  }
  return best;
}

/**
 * Decreases the step until two consecutive slopes agree and the second difference falls as h².
 * If that never happens, as under noise, it returns the first finite difference.
 */
function* decreaseStep(initial: Difference, x: number, context: StepContext): StepSearch {
  const minStep = (Number.EPSILON * Math.abs(x)) / 2 || MIN_STEP_AT_ZERO;
  let fallback = initial;
  for (let coarse = initial; coarse.step >= STEP_RATIO * minStep; ) {
    const fine = yield coarse.step / STEP_RATIO;
    const { value } = context;
    if (!Number.isFinite(getSlope(fallback))) fallback = fine;
    if (fine.low === value && fine.high === value) break;
    // A saturated value such as 1 has few bits too, so at most single precision is assumed.
    const rounding = Math.min(getRoundingError(fine), SINGLE_EPSILON * Math.abs(fine.high));
    const error = NOISE_MULTIPLE * Math.max(context.noise, rounding);
    const change = Math.abs(getSlope(fine) - getSlope(coarse)) * fine.width;
    const curvature = getSecondDifference(fine, value);
    const tolerance = VERIFICATION_TOLERANCE * (Math.abs(fine.high - fine.low) + curvature);
    const isSmooth = curvature <= getSecondDifference(coarse, value) / MIN_CURVATURE_RATIO + error;
    // Two steps that the bounds clip to the same width are one difference, not two.
    const agrees = fine.width < coarse.width && change <= error + tolerance;
    if (isSmooth && agrees) return change <= error ? coarse : fine;
    coarse = fine;
  }
  return fallback;
}

/**
 * Selects the step for a coordinate at `x` that balances rounding and truncation error, after
 * Gill, Murray, Saunders and Wright (1983). A well-scaled objective accepts `initialStep`.
 * `previousStep`, selected at a nearby point, is reused unless it is now far larger than needed.
 */
export function* selectStep(
  x: number,
  initialStep: number,
  previousStep: number,
  context: StepContext,
): StepSearch {
  if (previousStep > initialStep) {
    const reused = yield previousStep;
    if (Number.isFinite(getSlope(reused)) && !isResolved(reused, context, STEP_RATIO ** 2)) {
      return yield* increaseStep(reused, x, context);
    }
  }
  let difference = yield initialStep;
  const { low, high, width, isCentered } = difference;
  if (width === 0) return difference;
  const curvature = getSecondDifference(difference, context.value) || 0;
  const change = Math.max(Math.abs(high - low), curvature);
  const isLargeChange = change > VERIFICATION_TOLERANCE * Math.abs(high);
  // |x| says nothing about the objective's length scale if x is 0, or large like a timestamp.
  const needsVerification =
    !Number.isFinite(high - low) ||
    initialStep > VERIFICATION_TOLERANCE ||
    (previousStep > 0 && previousStep * STEP_RATIO <= initialStep) ||
    (x === 0
      ? isLargeChange || context.isCalibrated || (!isCentered && previousStep === 0)
      : isLargeChange && context.isCalibrated);
  if (needsVerification) difference = yield* decreaseStep(difference, x, context);
  const canIncrease = difference.step === initialStep && Number.isFinite(high - low);
  return canIncrease ? yield* increaseStep(difference, x, context) : difference;
}
