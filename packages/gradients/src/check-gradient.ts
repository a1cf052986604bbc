import { copyVector, TunekitError, type VectorInput } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { toBox } from "./calls/bounds.js";
import { callSync } from "./calls/calls.js";
import { Evaluator } from "./calls/evaluator.js";
import { GradientEstimator } from "./calls/gradient-estimator.js";
import { getRoundingError, NOISE_MULTIPLE } from "./calls/step-selection.js";
import type { Objective } from "./gradient.js";

/** The options of {@link checkGradient}. */
export interface GradientCheckOptions {
  /** The step of the central differences. By default it is adaptive. */
  eps?: number;
  /** The largest `error` that passes; 1e-5 by default. */
  tol?: number;
}

/** The comparison of an analytic gradient with a numerical one. */
export interface GradientCheck {
  ok: boolean;
  /** The largest relative error of any coordinate, beyond the uncertainty of the differences. */
  error: number;
  /** The coordinate with that error. */
  index: number;
  analytic: Float64Array;
  numerical: Float64Array;
}

/** Compares the analytic gradient of `f` (a function, or its value at `x`) with differences. */
export function checkGradient(
  f: Objective,
  analytic: ((x: Float64Array) => VectorInput) | VectorInput,
  x: VectorInput,
  options?: GradientCheckOptions,
): GradientCheck {
  const caller = "checkGradient";
  const { eps, tol } = readOptions(caller, options, {
    eps: rule.optional(rule.number({ above: 0 })),
    tol: rule.optional(rule.number({ min: 0 }), 1e-5),
  });
  const point = copyVector(`${caller}: x`, x);
  const given = typeof analytic === "function" ? analytic(point.slice()) : analytic;
  const expected = copyVector(`${caller}: the analytic gradient`, given, point.length);
  const evaluator = new Evaluator(caller, f);
  const box = toBox(caller, { lower: -Infinity, upper: Infinity }, point.length);
  const estimator = new GradientEstimator(evaluator, { method: "central", eps, box });
  const evaluate = (input: Float64Array): number =>
    callSync(caller, evaluator.evaluate(input)).value;
  const numerical = callSync(caller, estimator.calibrate(point, evaluate(point)));

  const errors = estimator.differences.map((difference, i) => {
    const { step, width } = difference;
    // The change of slope when the step is halved estimates the truncation error.
    const [low, high] = [point[i] - step / 2, point[i] + step / 2];
    const slope = (evaluate(point.with(i, high)) - evaluate(point.with(i, low))) / (high - low);
    if (!Number.isFinite(numerical[i])) {
      const message = `${caller}: the objective is not finite near x[${i}] = ${point[i]}.`;
      throw new TunekitError("numerical", message);
    }
    const noise = Math.max(estimator.noise, getRoundingError(difference));
    const uncertainty =
      (NOISE_MULTIPLE * noise) / width + (2 * Math.abs(slope - numerical[i]) || 0);
    const excess = Math.abs(expected[i] - numerical[i]) - uncertainty;
    return excess > 0 ? excess / Math.max(Math.abs(expected[i]), Math.abs(numerical[i])) : 0;
  });
  const error = errors.reduce((max, value) => Math.max(max, value));
  return { ok: error <= tol, error, index: errors.indexOf(error), analytic: expected, numerical };
}
