import {
  type Matrix,
  type MatrixInput,
  toMatrix,
  toVector,
  toWeights,
  type VectorInput,
} from "@tunekit/linalg";
import type { Datafit, DatafitInput } from "@tunekit/model";
import { type Rule, readOptions, rule } from "@tunekit/options";
import type { Penalty, PenaltyInput } from "./penalties/index.js";

/** Adaptive Lasso penalty factors from a pilot fit, which is repeated on each slice (Zou, 2006). */
export interface Adaptive {
  /** The pilot's alpha. */
  alpha: number;
  /** A term with the fraction s of the largest pilot norm gets ((s + 0.05) / 1.05)^−gamma. */
  gamma: number;
}

/** The options of a {@link Problem}. */
export interface ProblemOptions {
  X: MatrixInput;
  y: VectorInput;
  /** Default `squaredLoss()`. Only the squared and log losses can be given by name. */
  datafit?: DatafitInput;
  /** Default `l1()`. Only the convex penalties can be given by name. */
  penalty?: PenaltyInput;
  /** Adds an unpenalized intercept. Default true. */
  fitIntercept?: boolean;
  sampleWeight?: VectorInput;
  /** Multiplies each feature's penalty, without rescaling. 0 leaves the feature unpenalized. */
  penaltyFactors?: VectorInput;
  /** Default false. */
  nonNegative?: boolean;
  /** Penalizes the coefficients of columns scaled to unit variance on each slice. Default false. */
  standardize?: boolean;
  adaptive?: Adaptive;
}

/** Validated options, with defaults applied. */
export interface ProblemSettings extends ProblemOptions {
  X: Matrix;
  y: Float64Array;
  datafit: Datafit;
  penalty: Penalty;
  fitIntercept: boolean;
  sampleWeight?: Float64Array;
  penaltyFactors?: Float64Array;
  nonNegative: boolean;
  standardize: boolean;
}

/**
 * The code that only some problems run. It is passed to a problem instead of imported by the
 * solver, so that a bundle omits what its problems do not need. A module that calls an optional
 * component declares it in an extension of this interface.
 */
export interface ProblemComponents {
  readonly datafitRule: Rule<Datafit>;
  readonly penaltyRule: Rule<Penalty>;
}

/** The rule for the `adaptive` option. */
export function createAdaptiveRule(): Rule<Adaptive | undefined> {
  const rules = { alpha: rule.number({ min: 0 }), gamma: rule.number({ min: 0, max: 10 }) };
  return rule.optional((value, where) => readOptions<Adaptive>(where, value, rules));
}

/** Validates a problem's options. `xRule` may skip an X that is already validated. */
export function readSettings(
  options: ProblemOptions,
  { datafitRule, penaltyRule }: ProblemComponents,
  xRule: Rule<Matrix> = (value, where) => toMatrix(where, value as MatrixInput),
): ProblemSettings {
  const settings = readOptions<ProblemSettings>("Problem", options, {
    X: xRule,
    y: rule.unchecked(),
    datafit: rule.optional(datafitRule, "squared"),
    penalty: rule.optional(penaltyRule, "l1"),
    fitIntercept: rule.optional(rule.boolean(), true),
    sampleWeight: rule.unchecked(),
    penaltyFactors: rule.optional(rule.vector({ min: 0 })),
    nonNegative: rule.optional(rule.boolean(), false),
    standardize: rule.optional(rule.boolean(), false),
    adaptive: createAdaptiveRule(),
  });
  const { X, datafit, sampleWeight, penaltyFactors } = settings;
  settings.y = toVector("Problem: y", settings.y, X.rows);
  datafit.checkTargets?.(settings.y, "Problem: y");
  rule.integer({ min: 1 })(datafit.outputs ?? 1, "Problem: the datafit's outputs");
  if (sampleWeight !== undefined) {
    settings.sampleWeight = toWeights("Problem: sampleWeight", sampleWeight, X.rows);
  }
  if (penaltyFactors && penaltyFactors.length !== X.columns) {
    const expected = `a list of ${X.columns}, one per feature`;
    rule.throwInvalidOption("Problem: penaltyFactors", expected, penaltyFactors);
  }
  return settings;
}
