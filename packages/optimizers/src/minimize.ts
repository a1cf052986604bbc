import type {
  AsyncComplexObjective,
  Bounds,
  ComplexObjective,
  GradientMethod,
  ModuleObjective,
} from "@tunekit/gradients";
import {
  type Calls,
  type ConcurrencyOptions,
  callSync,
  checkSynchronousMethod,
  createBoundsRule,
  createComplexPoint,
  createConcurrencyRules,
  Evaluator,
  runWithObjective,
  toBox,
} from "@tunekit/gradients/calls";
import { copyVector, isList, TunekitError, type VectorInput } from "@tunekit/linalg";
import { type Rules, readOptions, rule } from "@tunekit/options";
import { type Optimizer, runOptimizer } from "./optimizer.js";
import { type OptimizerInput, optimizerRule } from "./registry.js";
import type { Iteration, MinimizeResult, Problem } from "./run.js";

/** The result of an objective that also computes its gradient. */
export interface ValueAndGradient {
  value: number;
  gradient: VectorInput;
}

/** A function to minimize. It may return NaN or infinity outside its domain. */
export type Objective = (x: Float64Array) => number | ValueAndGradient;

/** A function to minimize that may return a promise. */
export type AsyncObjective = (
  x: Float64Array,
) => ReturnType<Objective> | Promise<ReturnType<Objective>>;

/** The options of {@link minimize}. */
export interface MinimizeOptions<Gradient = VectorInput> {
  /** L-BFGS by default. */
  optimizer?: OptimizerInput;
  /** The initial point, projected onto the bounds. By default, the best of `nTries` candidates. */
  start?: VectorInput;
  /** The number of coordinates, if `start`, `bounds` and `axes` do not give it; 1 by default. */
  dimension?: number;
  /** The analytic gradient, which replaces the numerical one. */
  gradient?: (x: Float64Array) => Gradient;
  /** The objective is never called outside these. */
  bounds?: Bounds;
  onIteration?: (iteration: Iteration & { optimizer: string }) => void;
}

/** The options of {@link minimizeAsync}. */
export type AsyncMinimizeOptions = MinimizeOptions<VectorInput | Promise<VectorInput>> &
  ConcurrencyOptions;

interface Settings extends Pick<Problem, "gradient" | "start" | "onIteration"> {
  optimizer: Optimizer;
  dimension?: number;
  bounds: Required<Bounds>;
}

function createSettingRules(): Rules<Settings> {
  return {
    optimizer: rule.optional(optimizerRule(), "lbfgs"),
    start: rule.optional((value, where) => copyVector(where, value as VectorInput)),
    dimension: rule.optional(rule.integer({ min: 1, max: 1e7 })),
    gradient: rule.optional(rule.callback<(x: Float64Array) => unknown>()),
    bounds: createBoundsRule(),
    onIteration: rule.optional(rule.callback()),
  };
}

function inferDimension(caller: string, { dimension, start, bounds, optimizer }: Settings): number {
  const lists = { start, axes: optimizer.options.axes, ...bounds };
  const sizes = Object.entries(lists).flatMap(([name, list]) =>
    isList(list) ? [{ name, size: list.length }] : [],
  );
  if (dimension !== undefined) sizes.unshift({ name: "dimension", size: dimension });
  const mismatch = sizes.find(({ size }) => size !== sizes[0].size);
  if (!mismatch) return sizes[0]?.size ?? 1;
  const message = `${caller}: ${sizes[0].name} gives ${sizes[0].size} coordinates, but ${mismatch.name} gives ${mismatch.size}.`;
  throw new TunekitError("invalid_option", message);
}

function optimize(f: Evaluator, settings: Settings): Calls<MinimizeResult> {
  const box = toBox(f.caller, settings.bounds, inferDimension(f.caller, settings));
  return runOptimizer(settings.optimizer, { ...settings, f, box });
}

/** The numerical gradient's method. "complex" applies only if there is no analytic gradient. */
function getMethod({ optimizer, gradient }: Settings): GradientMethod | undefined {
  const method = optimizer.options.gradientMethod;
  return method === "complex" && gradient ? undefined : method;
}

/** Minimizes `f`. The result's `status` gives the reason for termination. */
export function minimize(f: Objective, options?: MinimizeOptions): MinimizeResult;
export function minimize(f: ComplexObjective, options: MinimizeOptions): MinimizeResult;
export function minimize(f: unknown, options?: MinimizeOptions): MinimizeResult {
  const settings = readOptions("minimize", options, createSettingRules());
  const method = getMethod(settings);
  checkSynchronousMethod("minimize", method);
  const toComplex = method === "complex" ? createComplexPoint : undefined;
  return callSync("minimize", optimize(new Evaluator("minimize", f, toComplex), settings));
}

/** {@link minimize} for an async objective or a module's export. It yields to the event loop. */
export function minimizeAsync(
  f: AsyncObjective | ModuleObjective,
  options?: AsyncMinimizeOptions,
): Promise<MinimizeResult>;
export function minimizeAsync(
  f: AsyncComplexObjective,
  options: AsyncMinimizeOptions,
): Promise<MinimizeResult>;
export async function minimizeAsync(
  objective: unknown,
  options?: AsyncMinimizeOptions,
): Promise<MinimizeResult> {
  const caller = "minimizeAsync";
  const rules = { ...createSettingRules(), ...createConcurrencyRules() };
  const settings = readOptions<Settings & ConcurrencyOptions>(caller, options, rules);
  const { optimizer } = settings;
  settings.threads ??= optimizer.options.threads;
  const method = optimizer.family === "search" ? "parallel" : getMethod(settings);
  return runWithObjective(caller, objective, method, settings, (f) => optimize(f, settings));
}
