import { type PartInput, partRule, type Rule } from "@tunekit/options";
import { mcp, scad } from "./folded-concave.js";
import { elasticNet, groupL1, l1, weightedL1 } from "./l1-l2.js";
import type { Penalty } from "./penalty.js";

export * from "./l1-l2.js";
export { mcp, type Penalty, scad };

const CORE_PENALTIES = { l1, elastic_net: elasticNet, weighted_l1: weightedL1, group_l1: groupL1 };
const METHODS = ["value", "slope", "curvature", "prox", "addSlopeGradient"] as const;

/** A penalty, or a built-in's name. */
export type PenaltyInput = PartInput<Penalty, keyof typeof CORE_PENALTIES | "mcp" | "scad">;

/** The rule for an option that takes a penalty. */
export function createPenaltyRule(): Rule<Penalty> {
  return partRule<Penalty>("penalty", { ...CORE_PENALTIES, mcp, scad }, METHODS);
}

/** The same with only the names of the convex penalties, so that a bundle can omit the others. */
export function createCorePenaltyRule(): Rule<Penalty> {
  return partRule<Penalty>("penalty", CORE_PENALTIES, METHODS);
}
