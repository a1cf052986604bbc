import { type PartInput, partRule, type Rule } from "@tunekit/options";
import { agreement } from "./agreement.js";
import { cosine } from "./cosine.js";
import type { Distance } from "./distance.js";
import { hamming } from "./hamming.js";
import { euclidean, manhattan, minkowski } from "./minkowski.js";

const DISTANCES = {
  euclidean,
  l2: euclidean,
  manhattan,
  l1: manhattan,
  minkowski,
  lp: minkowski,
  cosine,
  hamming,
  agreement,
};

/** A distance, or a built-in's name. */
export type DistanceInput = PartInput<Distance, keyof typeof DISTANCES>;

/** The rule for a `distance` option. */
export function createDistanceRule(): Rule<Distance> {
  return partRule<Distance>("distance", DISTANCES, ["between"]);
}
