import { type Rules, rule } from "@tunekit/options";
import { readSearchSpace, type SearchSpace } from "./search-space.js";

/** The options that `tuneParameters` and `SearchCV` share. */
export interface SearchOptions<Space extends SearchSpace = SearchSpace> {
  searchSpace: Space;
  /** The number of trials, failed ones included. Default 50. */
  maxEvaluations?: number;
  /** Default 0. */
  seed?: number;
}

/** The rules for {@link SearchOptions}. */
export function createSearchRules(): Rules<Required<SearchOptions>> {
  return {
    searchSpace: readSearchSpace,
    maxEvaluations: rule.optional(rule.integer({ min: 1 }), 50),
    seed: rule.seed(),
  };
}
