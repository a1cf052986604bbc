import type { ProblemSize } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { getKernelNames, type SvmKernel } from "./kernels.js";

/** The options that both support vector machines take. */
export interface SvmOptions {
  /** The bound on the dual coefficient of a row of mean weight: inverse regularization. Default 1. */
  C: number;
  /** "rbf", the default, or "linear". */
  kernel: SvmKernel["name"];
  /** γ in exp(−γ·distance²). With "scale", the default, it is 1 / the columns' total variance. */
  gamma: number | "scale";
  /** The tolerance on the optimality (KKT) conditions. Default 0.001. */
  tol: number;
  /** The maximum number of solver iterations. By default 1,000 per row. */
  maxIter?: number;
  /** A larger table is subsampled to this many rows. Default 20,000. */
  maxSamples: number;
  /** Whether to round the support vectors to single precision, which halves their saved size. Default false. */
  singlePrecision: boolean;
  /** Whether to scale every column, and a numeric target, to unit variance first. Default true. */
  standardize: boolean;
  /** Default 0. */
  seed: number;
}

/** The default `tol`, as in LIBSVM. */
export const DEFAULT_TOLERANCE = 1e-3;

/** The default `maxIter` per row. A well-conditioned problem takes fewer than ten. */
const ITERATIONS_PER_ROW = 1000;

/** Milliseconds per kernel matrix entry and column. */
const ENTRY_COST_MS = 1.5e-7;
/** The cost of an entry's exponential and solver updates, in columns. */
const ENTRY_OVERHEAD = 110;

/** The rules for {@link SvmOptions}. */
export function createSvmRules(): Rules<SvmOptions> {
  const positive = rule.number({ above: 0 });
  const gamma: Rules<SvmOptions>["gamma"] = (value, where) =>
    (typeof value === "string" ? rule.oneOf(["scale"]) : positive)(value, where);
  return {
    C: rule.optional(positive, 1),
    kernel: rule.optional(rule.oneOf(getKernelNames()), "rbf"),
    gamma: rule.optional(gamma, "scale"),
    tol: rule.optional(rule.number({ min: 1e-6 }), DEFAULT_TOLERANCE),
    maxIter: rule.optional(rule.integer({ min: 1 })),
    maxSamples: rule.optional(rule.integer({ min: 2 }), 20_000),
    singlePrecision: rule.optional(rule.boolean(), false),
    standardize: rule.optional(rule.boolean(), true),
    seed: rule.seed(),
  };
}

/** `maxIter`, or its default for `rowCount` rows. */
export function getMaxIterations({ maxIter }: SvmOptions, rowCount: number): number {
  return maxIter ?? ITERATIONS_PER_ROW * rowCount;
}

/** The approximate cost of a fit in milliseconds, which is quadratic in the sampled rows. */
export function estimateSvmCost({ maxSamples }: SvmOptions, size: ProblemSize): number {
  const rowCount = Math.min(size.rowCount, maxSamples);
  return ENTRY_COST_MS * rowCount ** 2 * (ENTRY_OVERHEAD + size.valuesPerRow);
}
