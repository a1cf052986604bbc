import type { KernelInput } from "@tunekit/kernels";
import {
  type CovarianceKernel,
  checkPositiveDefinite,
  createCovarianceKernelRule,
  getRadialKernel,
} from "@tunekit/kernels/gaussian-process";
import { isList, TunekitError } from "@tunekit/linalg";
import { type Rule, type Rules, rule } from "@tunekit/options";

/** One number for all columns, or one for each. */
export type PerColumn = number | ArrayLike<number>;

/** The options of {@link KernelRidge}. */
export interface KernelRidgeOptions {
  /** The ridge, for a row of mean weight. Tuned if omitted. */
  alpha?: number;
  /** The distance, in standard deviations, over which the kernel decays. Tuned if omitted. */
  lengthScale?: PerColumn;
  /** Rescales all length scales by one factor, after any tuning, so that this is the shortest. */
  shortestLengthScale?: number;
  /** γ in exp(−γ·distance²): another way to give the "rbf" kernel one length scale, 1 / √(2γ). */
  gamma?: number;
  /**
   * Default "matern", or "rbf" with `gamma`. Any positive-definite kernel of `@tunekit/kernels`, or
   * a user's, takes the distance in length scales, and runs in the calling thread.
   */
  kernel?: "matern" | KernelInput;
  /**
   * Blends the Matérn kernels of order ½ (at 0) and 5⁄2 (at 1). If omitted, it is tuned along with
   * the length scales, or is 1 if they are given.
   */
  smoothness?: number;
  /**
   * Transforms a column, from the identity (0) towards a logarithm (near 1). If omitted, it
   * is tuned along with the length scales, or is 0 if they are given.
   */
  warp?: PerColumn;
  /**
   * The variance, relative to the kernel's, of a linear trend's slope per length scale. If omitted, it
   * is tuned along with the length scales, or is 0 if they are given.
   */
  trendVariance?: number;
  /**
   * The variance, relative to the kernel's, of an offset that the rows of one of `groups` share. If
   * omitted, it is tuned along with the ridge, or is 0 if that is given.
   */
  groupVariance?: number;
  /** The maximum rows in one linear system. By default 4,000, and fewer on large tables. */
  maxSamples?: number;
  /** Whether to predict each training row from the others, in closed form. Default false. */
  heldOut: boolean;
  /** Whether to fit the logarithm of a right-skewed target, which suits effects that multiply. Default false. */
  warpTarget: boolean;
  /** Whether to round the stored rows to single precision, which halves their saved size. Default false. */
  singlePrecision: boolean;
  /** Whether to scale every column to unit variance first. Default true. */
  standardize: boolean;
  /** Default 0. */
  seed: number;
}

/** The matrix of this many rows takes 3.2 GB. */
const MAX_SYSTEM_ROWS = 20_000;

function createPerColumnRule(range: rule.NumberBounds): Rule<PerColumn | undefined> {
  return rule.optional<PerColumn>((value, where) =>
    (isList(value) ? rule.vector(range) : rule.number(range))(value, where),
  );
}

/** The rules for {@link KernelRidgeOptions}. */
export function createOptionRules(): Rules<KernelRidgeOptions> {
  return {
    alpha: rule.optional(rule.number({ above: 0 })),
    lengthScale: createPerColumnRule({ above: 0 }),
    shortestLengthScale: rule.optional(rule.number({ above: 0 })),
    gamma: rule.optional(rule.number({ above: 0 })),
    kernel: rule.optional(createCovarianceKernelRule()),
    smoothness: rule.optional(rule.number({ min: 0, max: 1 })),
    warp: createPerColumnRule({ min: 0, below: 1 }),
    trendVariance: rule.optional(rule.number({ min: 0 })),
    groupVariance: rule.optional(rule.number({ min: 0 })),
    maxSamples: rule.optional(rule.integer({ min: 8, max: MAX_SYSTEM_ROWS })),
    heldOut: rule.optional(rule.boolean(), false),
    warpTarget: rule.optional(rule.boolean(), false),
    singlePrecision: rule.optional(rule.boolean(), false),
    standardize: rule.optional(rule.boolean(), true),
    seed: rule.seed(),
  };
}

/** The `kernel` option, or its default. */
export function resolveKernel({ kernel, gamma }: KernelRidgeOptions): CovarianceKernel {
  return (kernel as CovarianceKernel | undefined) ?? (gamma === undefined ? "matern" : "rbf");
}

/** Throws if options contradict each other. */
export function checkOptionConflicts(type: string, options: KernelRidgeOptions): void {
  const { gamma, lengthScale, smoothness } = options;
  const resolved = resolveKernel(options);
  if (typeof resolved === "object") checkPositiveDefinite(`${type}: kernel`, resolved);
  const kernel = getRadialKernel(resolved);
  let conflict: string | undefined;
  if (gamma !== undefined && lengthScale !== undefined)
    conflict = "give gamma or lengthScale, not both";
  else if (gamma !== undefined && !kernel.acceptsGamma)
    conflict = 'gamma is for the "rbf" kernel; use lengthScale';
  else if (smoothness !== undefined && !kernel.usesSmoothness)
    conflict = 'smoothness is for the "matern" kernel';
  if (conflict) throw new TunekitError("invalid_option", `${type}: ${conflict}.`);
}

/** An option's value for each column. `where` names the option in errors. */
export function expandPerColumn(where: string, value: PerColumn, columns: number): Float64Array {
  if (typeof value === "number") return new Float64Array(columns).fill(value);
  if (value.length === columns) return Float64Array.from(value);
  const message = `${where} has ${value.length} values, but X has ${columns} columns.`;
  throw new TunekitError("invalid_option", message);
}
