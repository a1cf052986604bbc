import { type Rule, type Rules, rule } from "@tunekit/options";

/** The number of candidate features per split: a count, a fraction below 1, or a named formula. */
export type MaxFeatures = number | "sqrt" | "log2" | "all";

/** The options of a decision tree, alone or in a forest. */
export interface TreeOptions {
  /** The maximum depth. Unlimited by default. */
  maxDepth?: number;
  /** The maximum leaf count; splits are then made in order of gain. Unlimited by default. */
  maxLeafNodes?: number;
  /** The minimum row count of a node that is split. Default 2. */
  minSamplesSplit: number;
  /** The minimum row count of a leaf. Default 1. */
  minSamplesLeaf: number;
  /** The candidate features per split. Default "all", but "sqrt" in `RandomForestClassifier`. */
  maxFeatures: MaxFeatures;
  /** Default 0. */
  seed: number;
}

/** The impurity measure of a classification tree. */
export interface ImpurityOption {
  /** Default "gini". */
  criterion: "gini" | "entropy";
}

/** The rule for a positive integer, or a fraction between 0 and 1. */
export function createCountOrFractionRule(): Rule<number> {
  return (value, where) =>
    typeof value === "number" && value > 0 && (value < 1 || Number.isSafeInteger(value))
      ? value
      : rule.throwInvalidOption(
          where,
          "an integer of at least 1, or a fraction between 0 and 1",
          value,
        );
}

/** Converts a count, or a fraction of `total`, to a count from 1 to `total`. */
export function resolveCount(amount: number, total: number): number {
  return Math.min(total, amount < 1 ? Math.max(1, Math.floor(amount * total + 1e-9)) : amount);
}

/** Returns the number of candidate features per split. */
export function resolveMaxFeatures(maxFeatures: MaxFeatures, columnCount: number): number {
  if (typeof maxFeatures === "number") return resolveCount(maxFeatures, columnCount);
  const counts = { all: columnCount, sqrt: Math.sqrt(columnCount), log2: Math.log2(columnCount) };
  return Math.max(1, Math.floor(counts[maxFeatures]));
}

/** The rule for {@link MaxFeatures}. */
export function createMaxFeaturesRule(defaultValue: MaxFeatures): Rule<MaxFeatures> {
  const names = rule.oneOf(["sqrt", "log2", "all"]);
  return rule.optional<MaxFeatures>(
    (value, where) =>
      (typeof value === "number" ? createCountOrFractionRule() : names)(value, where),
    defaultValue,
  );
}

/** The rules for {@link TreeOptions}. */
export function createTreeRules(maxFeatures: MaxFeatures): Rules<TreeOptions> {
  return {
    maxDepth: rule.optional(rule.integer({ min: 1 })),
    maxLeafNodes: rule.optional(rule.integer({ min: 2 })),
    minSamplesSplit: rule.optional(rule.integer({ min: 2 }), 2),
    minSamplesLeaf: rule.optional(rule.integer({ min: 1 }), 1),
    maxFeatures: createMaxFeaturesRule(maxFeatures),
    seed: rule.seed(),
  };
}

/** The rules for {@link ImpurityOption}. */
export function createImpurityRules(): Rules<ImpurityOption> {
  return { criterion: rule.optional(rule.oneOf(["gini", "entropy"]), "gini") };
}
