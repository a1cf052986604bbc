import { createPartRules, type PartOptions, type Parts } from "@tunekit/kernels";
import { formatValue, TunekitError } from "@tunekit/linalg";
import {
  createLossRule,
  createScalerRule,
  type Loss,
  type LossInput,
  type Scaler,
  type ScalerInput,
} from "@tunekit/model";
import { type Optimizer, type OptimizerInput, optimizerRule } from "@tunekit/optimizers";
import { type Rule, type Rules, rule } from "@tunekit/options";

/** The options of every kernel-weighted estimator. */
export interface SmoothingOptions extends PartOptions {
  /** The validation loss that tuning minimizes. Default "mse". */
  loss?: LossInput;
  /** Default: L-BFGS, or the grid without a gradient. Axes and `initRange` are not logarithms. */
  optimizer?: OptimizerInput;
  /** Selects the default optimizer of a family. */
  optMethod?: "grad" | "grid";
  /** Multiplies the distance, so a larger value gives a narrower kernel. Tuned if omitted. */
  bandwidth?: number;
  /** `true`, the default, scales columns robustly; `false` uses raw distances; or give a scaler. */
  scale?: boolean | ScalerInput;
}

/** The options of the kernel-weighted regressors. */
export interface SmoothingRegressorOptions extends SmoothingOptions {
  /** Excludes the rows with outlying targets, for data in which those are errors. Default false. */
  dropOutliers?: boolean;
}

/** Validated {@link SmoothingOptions}. */
export interface SmoothingSettings extends Parts {
  loss: Loss;
  optimizer?: Optimizer;
  optMethod?: "grad" | "grid";
  bandwidth?: number;
  scale: boolean | Scaler;
}

/** Validated {@link SmoothingRegressorOptions}. */
export interface RegressorSettings extends SmoothingSettings {
  dropOutliers?: boolean;
}

/** The rule for a kernel parameter that is tuned if omitted. */
export function createParameterRule(): Rule<number | undefined> {
  return rule.optional(rule.number({ min: 0 }));
}

/** The rules for {@link SmoothingOptions}. */
export function createSmoothingRules(): Rules<SmoothingSettings> {
  return {
    ...createPartRules(),
    loss: rule.optional(createLossRule(), "mse"),
    optimizer: rule.optional(optimizerRule()),
    optMethod: rule.optional(rule.oneOf(["grad", "grid"])),
    bandwidth: createParameterRule(),
    scale: rule.optional<boolean | Scaler>(
      (value, where) => (typeof value === "boolean" ? value : createScalerRule()(value, where)),
      true,
    ),
  };
}

/** The rules for {@link SmoothingRegressorOptions}. */
export function createRegressorRules(): Rules<RegressorSettings> {
  return { ...createSmoothingRules(), dropOutliers: rule.optional(rule.boolean()) };
}

/** The parameters of the built-in adapter. */
const PARAMETERS = ["bandwidth", "alpha", "beta"];

/** Options that may be numbers, and never fix an adapter's parameter of the same name. */
const RESERVED_NAMES = ["cv", "split", "seed"];

/** Adds an option to `rules` for each parameter that `options.adapter` declares, so it can be given. */
export function addAdapterRules<Options>(rules: Rules<Options>, options: unknown): Rules<Options> {
  const { parameters } = Object(Object(options).adapter);
  const names: string[] = Array.isArray(parameters) ? parameters : [];
  return { ...Object.fromEntries(names.map((name) => [name, createParameterRule()])), ...rules };
}

/** Returns the adapter's parameters, or else `names`, each with its fixed value or `undefined`. */
export function getParameterValues(
  settings: Pick<SmoothingSettings, "adapter">,
  names: readonly string[],
): Map<string, number | undefined> {
  const getValue = (name: string): number | undefined => {
    const value: unknown = Reflect.get(settings, name);
    return typeof value === "number" && !RESERVED_NAMES.includes(name) ? value : undefined;
  };
  return new Map((settings.adapter.parameters ?? names).map((name) => [name, getValue(name)]));
}

/** Throws if options conflict. */
export function checkSettings(
  caller: string,
  settings: Omit<SmoothingSettings, "distance">,
  names: readonly string[],
): void {
  const { optimizer, optMethod } = settings;
  const parameters = [...getParameterValues(settings, names).keys()];
  const unused = PARAMETERS.find((name) => name in settings && !parameters.includes(name));
  let conflict: string | undefined;
  if (optimizer && optMethod && (optimizer.family === "gradient") !== (optMethod === "grad"))
    conflict = `optMethod ${formatValue(optMethod)} conflicts with the optimizer ${formatValue(optimizer.name)}`;
  else if (optimizer?.options.gradientMethod === "complex")
    conflict = 'the "complex" gradient method cannot pass through real-valued kernels';
  else if (unused)
    conflict = `${unused} does not apply here; the parameters are ${parameters.join(", ")}`;
  if (conflict) throw new TunekitError("invalid_option", `${caller}: ${conflict}.`);
}
