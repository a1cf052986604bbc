import { type Calls, clampToBox } from "@tunekit/gradients/calls";
import { builtIn, type Rules, readOptions } from "@tunekit/options";
import type { GradientOptions } from "./gradient-options.js";
import { type MinimizeResult, type Problem, Run, type Status } from "./run.js";

/** A minimization algorithm with its options. It holds no state between runs. */
export interface Optimizer {
  readonly name: string;
  /** Whether it uses gradients, or only values. */
  readonly family: "gradient" | "search";
  /** The options that were passed, without defaults. */
  readonly options: Readonly<GradientOptions & Record<string, unknown>>;
  /** Minimizes `run.problem`, records iterations in `run`, and returns the termination status. */
  optimize(run: Run): Calls<Status>;
  /** Returns this algorithm with `options` instead. Unknown options are ignored. */
  reconfigure?(options: object): Optimizer;
}

/** The definition of an optimizer. `Settings` are its options with the defaults filled in. */
export interface OptimizerSpec<Settings> {
  name: string;
  family: Optimizer["family"];
  rules: Rules<Settings>;
  optimize(run: Run, settings: Settings): Calls<Status>;
  /** Whether it contains user code, so that it cannot be serialized as a name and options. */
  isCustom?: boolean;
}

/** The defined entries of `options` whose keys are also in `keys`. */
export function pickOptions(options: object, keys: object): Record<string, unknown> {
  const entries = Object.entries(options);
  return Object.fromEntries(entries.filter(([key, value]) => key in keys && value !== undefined));
}

/** Validates the options in `given`, and creates the optimizer. */
export function createOptimizer<Settings extends object>(
  spec: OptimizerSpec<Settings>,
  given: object | undefined,
): Optimizer {
  const { name, family, rules } = spec;
  const settings = readOptions(name, given, rules);
  const options = pickOptions(settings, pickOptions(given ?? {}, rules));
  const body = {
    family,
    optimize: (run: Run): Calls<Status> => spec.optimize(run, settings),
    reconfigure: (next: object): Optimizer => createOptimizer(spec, pickOptions(next, rules)),
  };
  return (spec.isCustom ? { name, options, ...body } : builtIn(name, options, body)) as Optimizer;
}

/** Runs `optimizer` on `problem`, whose start is first projected onto the bounds in place. */
export function* runOptimizer(optimizer: Optimizer, problem: Problem): Calls<MinimizeResult> {
  if (problem.start) clampToBox(problem.start, problem.box);
  const run = new Run(optimizer.name, problem);
  return run.createResult(yield* optimizer.optimize(run));
}

/** Returns `optimizer` with `defaults` for the options that it accepts and that were omitted. */
export function withDefaults(optimizer: Optimizer, defaults: object): Optimizer {
  return optimizer.reconfigure?.({ ...defaults, ...optimizer.options }) ?? optimizer;
}

/** Returns `optimizer` with `changes` applied to the options that it accepts. */
export function withOptions(optimizer: Optimizer, changes: object): Optimizer {
  return optimizer.reconfigure?.({ ...optimizer.options, ...changes }) ?? optimizer;
}
