import { range } from "@tunekit/linalg";
import {
  type ClassificationData,
  ModuleClassifier,
  ModuleRegressor,
  type RegressionData,
  selectData,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { fitStandardization, toPoints } from "../points.js";
import type { Data } from "../training/rows.js";
import { selectTrainingRows } from "../training/training-rows.js";
import {
  createVoteRules,
  getSearch,
  kNeighborsClassifierModule,
  kNeighborsRegressorModule,
  type NeighborsState,
  type VoteOptions,
} from "./modules.js";
import { usesKdTree } from "./search.js";

/** The options of the nearest-neighbor models. */
export interface KNeighborsOptions extends VoteOptions {
  /** The number of neighbors, capped at the number of rows. Default 5. */
  nNeighbors: number;
  /** Whether to scale every column to unit variance first. Default true. */
  standardize: boolean;
}

/**
 * The smallest weight of a neighbor, relative to the typical weight. A lighter row has no effect beside
 * a typical one, yet would determine the prediction wherever all neighbors are as light.
 */
const MIN_NEIGHBOR_WEIGHT = 1e-3;

function createRules(): Rules<KNeighborsOptions> {
  return {
    nNeighbors: rule.optional(rule.integer({ min: 1 }), 5),
    ...createVoteRules(),
    standardize: rule.optional(rule.boolean(), true),
  };
}

function fitNeighbors(data: Data, { nNeighbors, standardize }: KNeighborsOptions): NeighborsState {
  const weighted = selectTrainingRows(data);
  const rows =
    data.weights &&
    range(weighted.X.rows).filter((row) => weighted.weights[row] >= MIN_NEIGHBOR_WEIGHT);
  const { X, y, weights } =
    rows && rows.length < weighted.X.rows ? selectData(weighted, rows) : weighted;
  const { scaling } = fitStandardization(X, weights, standardize);
  const state = {
    scaling,
    points: toPoints(scaling, X),
    targets: y,
    weights: data.weights && weights,
    neighbors: Math.min(nNeighbors, X.rows),
  };
  // Building a k-d tree is part of the fit. A brute-force search only copies the points, on first use.
  if (usesKdTree(state.points)) getSearch(state);
  return state;
}

/** Predicts the mean target of the nearest training rows. */
export class KNeighborsRegressor extends ModuleRegressor<KNeighborsOptions, NeighborsState> {
  static override readonly module = kNeighborsRegressorModule;

  constructor(options?: Partial<KNeighborsOptions>) {
    super(options, createRules());
  }

  protected async train(data: RegressionData): Promise<NeighborsState> {
    return fitNeighbors(data, this.options);
  }
}

/** Predicts each class's share of the nearest training rows. */
export class KNeighborsClassifier extends ModuleClassifier<KNeighborsOptions, NeighborsState> {
  static override readonly module = kNeighborsClassifierModule;

  constructor(options?: Partial<KNeighborsOptions>) {
    super(options, createRules());
  }

  protected async train(data: ClassificationData): Promise<NeighborsState> {
    return fitNeighbors(data, this.options);
  }
}
