import { TunekitError } from "@tunekit/linalg";
import { type Box, clampToBox } from "./bounds.js";
import type { Calls } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { getInitialStep } from "./step-selection.js";

/** The default step, relative to min(1, |x|). Its truncation error is far below rounding. */
const RELATIVE_STEP = 1e-20;
/** The default step stays above this, so that Im f does not underflow. */
const MIN_STEP = 1e-150;
/** A first difference above this multiple of the second difference and rounding is a true slope. */
const MIN_SLOPE_SIGNAL = 100;

/** Computes Im f(x + iεeᵢ) / ε (Squire and Trapp, 1998), which has no cancellation error. */
export function* computeComplexStepGradient(
  f: Evaluator,
  x: Float64Array,
  box: Box,
  eps?: number,
): Calls<Float64Array> {
  const gradient = new Float64Array(x.length);
  let value = 0;
  for (let i = 0; i < x.length; i++) {
    const step = eps ?? Math.max(MIN_STEP, RELATIVE_STEP * Math.min(1, Math.abs(x[i]) || 1));
    const { re, im } = yield* f.evaluateComplex(x, i, step);
    gradient[i] = Number.isFinite(re) ? im / step : Number.NaN;
    value = re;
  }
  if (gradient.some((entry) => entry !== 0)) return gradient;

  // A zero gradient is either a stationary point or a dropped imaginary part; a real difference
  // distinguishes them. Its steps are unequal, so that symmetric slopes do not cancel.
  const move = (sign: number): Float64Array =>
    x.map((coordinate, i) => coordinate + (sign * getInitialStep(coordinate)) / Math.sqrt(i + 1));
  const [low, high] = yield* f.evaluateAll(2, (k) => clampToBox(move(2 * k - 1), box));
  const error = Math.abs(high + low - 2 * value) + Number.EPSILON * Math.abs(value);
  if (!(Math.abs(high - low) > MIN_SLOPE_SIGNAL * error)) return gradient;
  const message = `${f.caller}: the objective drops the imaginary part. Use Complex numbers throughout, or the "central" method.`;
  throw new TunekitError("invalid_input", message);
}
