import { builtIn, type PartInput, partRule, type Rule, readOptions } from "@tunekit/options";

/** Combines the reference points' targets into one prediction. */
export interface Aggregator {
  readonly name?: string;
  /**
   * `weights` are kernel weights times row weights, up to a common factor, and are not all zero.
   * For classes it is called once per class, with targets of 0 and 1. Do not retain or modify either array.
   */
  aggregate(weights: Float64Array, targets: Float64Array): number;
}

/** Σwy / Σw. Over classes that is the weighted vote, so its other name is "weighted_vote". */
export function weightedMean(options?: object): Aggregator {
  return builtIn("weighted_mean", readOptions<object>("weightedMean", options, {}), {
    aggregate: (weights: Float64Array, targets: Float64Array): number =>
      weights.reduce((sum, weight, i) => sum + weight * targets[i], 0) /
      weights.reduce((sum, weight) => sum + weight, 0),
  });
}

const AGGREGATORS = { weighted_mean: weightedMean, weighted_vote: weightedMean };

/** An aggregator, or a built-in's name. */
export type AggregatorInput = PartInput<Aggregator, keyof typeof AGGREGATORS>;

/** The rule for an `aggregator` option. */
export function createAggregatorRule(): Rule<Aggregator> {
  return partRule<Aggregator>("aggregator", AGGREGATORS, ["aggregate"]);
}
