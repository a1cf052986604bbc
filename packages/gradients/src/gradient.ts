import { copyVector, findNonFiniteIndex, TunekitError, type VectorInput } from "@tunekit/linalg";
import { type Rules, readOptions, rule } from "@tunekit/options";
import { type ConcurrencyOptions, createConcurrencyRules } from "./calls/async-evaluator.js";
import { type Bounds, createBoundsRule, toBox } from "./calls/bounds.js";
import { type Calls, callSync } from "./calls/calls.js";
import { Evaluator } from "./calls/evaluator.js";
import {
  checkSynchronousMethod,
  createMethodRule,
  GradientEstimator,
  type GradientMethod,
} from "./calls/gradient-estimator.js";
import { type ModuleObjective, runWithObjective } from "./calls/module-objective.js";
import {
  type AsyncComplexObjective,
  type ComplexObjective,
  createComplexPoint,
} from "./complex.js";

/** A function to differentiate. It receives a copy of each point. */
export type Objective = (x: Float64Array) => number;

/** A function to differentiate that may return a promise. */
export type AsyncObjective = (x: Float64Array) => number | Promise<number>;

/** The options of {@link gradient}. */
export interface GradientOptions<Method = GradientMethod> {
  /** "central" by default. */
  method?: Method;
  /** The absolute step. By default it adapts to x and to the objective's rounding error. */
  eps?: number;
  /** Seeds SPSA's direction. */
  seed?: number;
  /** The objective is evaluated only inside these; differences are one-sided at a bound. */
  bounds?: Bounds;
}

/** The options of {@link gradientAsync}. */
export type AsyncGradientOptions<Method = GradientMethod> = GradientOptions<Method> &
  ConcurrencyOptions;

type Settings = GradientOptions & { method: GradientMethod; bounds: Required<Bounds> };

function createSettingRules(): Rules<Settings> {
  return {
    method: createMethodRule(),
    eps: rule.optional(rule.number({ above: 0 })),
    seed: rule.seed(),
    bounds: createBoundsRule(),
  };
}

/** Validates the point, and throws unless the estimate is finite. */
function* differentiate(f: Evaluator, input: VectorInput, settings: Settings): Calls<Float64Array> {
  const { method, eps, seed, bounds } = settings;
  const x = copyVector(`${f.caller}: x`, input);
  const box = toBox(f.caller, bounds, x.length);
  const outsideIndex = x.findIndex((value, i) => value < box.lower[i] || value > box.upper[i]);
  if (outsideIndex >= 0) {
    const message = `${f.caller}: x[${outsideIndex}] is ${x[outsideIndex]}, outside the bounds.`;
    throw new TunekitError("invalid_input", message);
  }
  const estimate = yield* new GradientEstimator(f, { method, eps, box, seed }).estimate(x);
  const i = findNonFiniteIndex(estimate);
  if (i < 0) return estimate;
  const message = `${f.caller}: the slope along x[${i}] is ${estimate[i]}; the objective is not finite near ${x[i]}. Pass bounds to keep the differences inside its domain.`;
  throw new TunekitError("numerical", message);
}

/** Estimates the gradient of `f` at `x` from its values. */
export function gradient(
  f: Objective,
  x: VectorInput,
  options?: GradientOptions<"central" | "forward" | "spsa">,
): Float64Array;
export function gradient(
  f: ComplexObjective,
  x: VectorInput,
  options: GradientOptions<"complex"> & { method: "complex" },
): Float64Array;
export function gradient(f: unknown, x: VectorInput, options?: GradientOptions): Float64Array {
  const settings = readOptions("gradient", options, createSettingRules());
  checkSynchronousMethod("gradient", settings.method);
  const toComplex = settings.method === "complex" ? createComplexPoint : undefined;
  return callSync("gradient", differentiate(new Evaluator("gradient", f, toComplex), x, settings));
}

/**
 * {@link gradient} for an async objective or a module's export. The "parallel" method evaluates
 * central differences concurrently, on worker threads if the objective is a module's export.
 */
export function gradientAsync(
  f: AsyncObjective | ModuleObjective,
  x: VectorInput,
  options?: AsyncGradientOptions,
): Promise<Float64Array>;
export function gradientAsync(
  f: AsyncComplexObjective,
  x: VectorInput,
  options: AsyncGradientOptions<"complex"> & { method: "complex" },
): Promise<Float64Array>;
export async function gradientAsync(
  objective: unknown,
  x: VectorInput,
  options?: AsyncGradientOptions,
): Promise<Float64Array> {
  const caller = "gradientAsync";
  const rules = { ...createSettingRules(), ...createConcurrencyRules() };
  const settings = readOptions<Settings & ConcurrencyOptions>(caller, options, rules);
  const compute = (f: Evaluator): Calls<Float64Array> => differentiate(f, x, settings);
  return runWithObjective(caller, objective, settings.method, settings, compute);
}
