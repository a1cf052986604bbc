import { TunekitError } from "@tunekit/linalg";
import { type Cv, type CvInput, createCvRule } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { createMaxFeaturesRule, type MaxFeatures } from "../trees/options.js";
import { MAX_TREES } from "../trees/tree.js";
import { MAX_BINS } from "./bin-columns.js";

/** The settings of one boosted tree. */
export interface TreeParameters {
  /** The shrinkage applied to each Newton step. */
  learningRate: number;
  /** The maximum leaf count of a tree; splits are made in order of gain. */
  maxLeafNodes: number;
  /** The maximum depth. Unlimited by default. */
  maxDepth?: number;
  /** The minimum count of sampled rows in a leaf. */
  minSamplesLeaf: number;
  /** The candidate columns per split, among those that can be split. */
  maxFeatures: MaxFeatures;
  /** The candidate thresholds per column and split: evenly spaced bins, from a random one. */
  maxThresholds: number;
  /** The L2 penalty on leaf values, for a typical weight of 1. */
  l2Regularization: number;
  /** The expected fraction of the rows that choose a tree's splits. Large gradients are preferred. */
  subsample: number;
}

/** The options of gradient boosting. Without `nEstimators`, the omitted ones are tuned. */
export interface BoostingOptions<CvType = CvInput> extends Partial<TreeParameters> {
  /** The number of rounds; with `earlyStopping`, the maximum. */
  nEstimators?: number;
  /** Another name for `nEstimators`. */
  maxIter?: number;
  /** A column with more distinct values is quantized to about this many bins. */
  maxBins?: number;
  /** Whether validation chooses the number of rounds. By default, if `nEstimators` is omitted. */
  earlyStopping?: boolean;
  /** The folds of validation. Default: as many of 5 folds as hold enough rows. */
  cv?: CvType;
  /** Validates on one random fraction of the rows, in place of `cv`. */
  validationFraction?: number;
  /** The rounds without improvement that end validation. Default: a fraction of the best round. */
  nIterNoChange?: number;
  /** Multiplies the work that tuning and the final fit may do. Default 1. */
  budget: number;
  /** Default 0. */
  seed: number;
}

/** {@link BoostingOptions} after validation. */
export type BoostingSettings = BoostingOptions<Cv>;

/** The rules for {@link BoostingOptions}. */
export function createBoostingRules(): Rules<BoostingSettings> {
  const rounds = rule.optional(rule.integer({ min: 1, max: MAX_TREES }));
  return {
    nEstimators: rounds,
    maxIter: rounds,
    learningRate: rule.optional(rule.number({ above: 0, below: 2 })),
    maxLeafNodes: rule.optional(rule.integer({ min: 2 })),
    maxDepth: rule.optional(rule.integer({ min: 1 })),
    minSamplesLeaf: rule.optional(rule.integer({ min: 1 })),
    maxFeatures: rule.optional(createMaxFeaturesRule("all")),
    maxThresholds: rule.optional(rule.integer({ min: 1 })),
    l2Regularization: rule.optional(rule.number({ min: 0 })),
    maxBins: rule.optional(rule.integer({ min: 2, max: MAX_BINS })),
    subsample: rule.optional(rule.number({ above: 0, max: 1 })),
    earlyStopping: rule.optional(rule.boolean()),
    cv: createCvRule(),
    validationFraction: rule.optional(rule.number({ above: 0, below: 1 })),
    nIterNoChange: rule.optional(rule.integer({ min: 1 })),
    budget: rule.optional(rule.number({ above: 0 }), 1),
    seed: rule.seed(),
  };
}

/** Returns the given number of rounds, from either option name. */
export function getGivenRounds({ nEstimators, maxIter }: BoostingSettings): number | undefined {
  return nEstimators ?? maxIter;
}

/** Whether a fit with these options runs validation. */
export function usesValidation(options: BoostingSettings): boolean {
  return options.earlyStopping ?? getGivenRounds(options) === undefined;
}

/** Throws if `nEstimators` and `maxIter` differ. */
export function checkBoostingOptions(type: string, options: BoostingSettings): void {
  const { maxIter = getGivenRounds(options), nEstimators } = options;
  if (maxIter === getGivenRounds(options)) return;
  const message = `${type}: nEstimators is ${nEstimators} but its other name, maxIter, is ${maxIter}. Give one.`;
  throw new TunekitError("invalid_option", message);
}

/** Returns `defaults`, with the parameters that `options` gives in their place. */
export function applyGivenParameters(
  defaults: TreeParameters,
  options: BoostingSettings,
): TreeParameters {
  const names = Object.keys(defaults) as (keyof TreeParameters)[];
  const given = Object.fromEntries(names.map((name) => [name, options[name] ?? defaults[name]]));
  return { ...defaults, ...given, maxDepth: options.maxDepth };
}
