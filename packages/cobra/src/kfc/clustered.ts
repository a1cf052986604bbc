import {
  type FitContext,
  ModuleClassifier,
  ModuleRegressor,
  type PredictionModule,
  type ProblemSize,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import type { Dataset, Model } from "@tunekit/tuning";
import { createTrainableRule } from "../base-learners/machine.js";
import {
  type ClusteredState,
  clusteredClassifierModule,
  clusteredRegressorModule,
} from "./clustered-modules.js";
import { createDivergenceRule } from "./divergences.js";
import type { KMeansOptions } from "./k-means.js";
import {
  type ClusteredOptions,
  estimateClusteredCost,
  freezeClusters,
  trainClusters,
} from "./train-clusters.js";

/** The rules for the k-means options other than the divergence. */
export function createClusteringRules(): Rules<Omit<KMeansOptions, "divergence">> {
  return {
    clusters: rule.optional(rule.integer({ min: 1, max: 1000 }), 3),
    maxIter: rule.optional(rule.integer({ min: 1 }), 100),
    tol: rule.optional(rule.number({ min: 0 }), 1e-4),
    seed: rule.seed(),
  };
}

/** The class of one of KFC's base learners. */
export type ClusteredClass = new (options: ClusteredOptions) => Model;

/** Creates KFC's base learner for `module.task`: k-means under one divergence, and a model per cluster. */
function createClusteredClass(module: PredictionModule): ClusteredClass {
  const Base = module.task === "regression" ? ModuleRegressor : ModuleClassifier;
  return class extends (Base as typeof ModuleRegressor<ClusteredOptions, ClusteredState>) {
    static override readonly module = module;
    /** The divergence's name, by which the ensemble reports this base learner. */
    readonly name = this.options.divergence.name;

    constructor(options: ClusteredOptions) {
      super(options, {
        divergence: createDivergenceRule(),
        localModel: createTrainableRule(module.task),
        sharePenalty: rule.optional(rule.boolean()),
        ordered: rule.boolean(),
        frozen: rule.unchecked(),
        ...createClusteringRules(),
      });
    }

    /** An unfitted model with this fit's clusters and penalties. */
    override freezeHyperparameters(): this {
      return this.clone({ frozen: freezeClusters(this.state, this.options) });
    }

    override estimateFitCost(size: ProblemSize): number {
      return estimateClusteredCost(size, this.options);
    }

    protected train(data: Dataset, context: FitContext): Promise<ClusteredState> {
      return trainClusters(data, this.options, context);
    }
  };
}

export const ClusteredRegressor = /* @__PURE__ */ createClusteredClass(clusteredRegressorModule);
export const ClusteredClassifier = /* @__PURE__ */ createClusteredClass(clusteredClassifierModule);
