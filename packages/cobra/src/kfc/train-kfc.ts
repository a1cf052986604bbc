import { isTunekitError, TunekitError } from "@tunekit/linalg";
import type { FitContext, Task } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { type Dataset, decodeTargets, isModel, type Model, type Trainable } from "@tunekit/tuning";
import { createMetaLearnerRule, createTrainableRule } from "../base-learners/machine.js";
import {
  createEnsembleRules,
  type EnsembleOptions,
  isOrdered,
  type ResolvedEnsembleOptions,
} from "../base-learners/options.js";
import { addAdapterRules, createParameterRule } from "../smoothing/options.js";
import { type ClusteredClass, createClusteringRules } from "./clustered.js";
import {
  createDivergenceRule,
  DIVERGENCES,
  type Divergence,
  type DivergenceInput,
} from "./divergences.js";
import type { KMeansOptions } from "./k-means.js";
import { chooseFoldCount } from "./train-clusters.js";

/** The built-in combiners' hyperparameters. Those that are given are passed to the combiner. */
type CombinerHyperparameters = Partial<
  Record<"shrinkage" | "ridge" | "bandwidth" | "alpha" | "beta", number>
>;

/** The options of the KFC estimators, whose built-in combiners are `Name`. */
export interface KFCOptions<Name>
  extends Omit<EnsembleOptions, "machines" | "preset" | "freezeHyperparameters">,
    CombinerHyperparameters {
  /** Each gives one clustering, and so one base learner. Default: all four built-ins. */
  divergences?: readonly DivergenceInput[];
  /** Clusters per divergence. Default 3. */
  clusters?: number;
  /** The maximum number of k-means iterations. Default 100. */
  maxIter?: number;
  /** k-means stops when the relative decrease of its distortion is below this. Default 1e-4. */
  tol?: number;
  /** Cloned and fitted in each cluster. Default: a tuned ridge or logistic regression. */
  localModel?: Trainable;
  /** A built-in's name, an ensemble, or any unfitted model to use as the meta-learner. */
  combiner?: Name | Trainable;
}

/** Validated {@link KFCOptions}. */
export interface ResolvedKFCOptions<Name>
  extends Omit<ResolvedEnsembleOptions, "machines" | "preset" | "frozen" | "freezeHyperparameters">,
    Omit<KMeansOptions, "divergence">,
    CombinerHyperparameters {
  divergences: Divergence[];
  localModel?: Trainable;
  combiner: Name | Trainable;
}

/** The task-specific components of KFC. */
export interface KfcSpec<Name extends string, Ensemble extends Model> {
  task: Task;
  /** The built-in combiners. The first is the default. */
  combiners: Record<Name, () => Ensemble>;
  createStack(metaLearner: Trainable): Ensemble;
  /** A model that tunes only the L2 penalty `alpha`. */
  createLocalModel(): Trainable;
  Clustered: ClusteredClass;
}

/** The rules for {@link KFCOptions}. */
export function createKfcRules<Name extends string>(
  { task, combiners }: KfcSpec<Name, Model>,
  options?: KFCOptions<Name>,
): Rules<ResolvedKFCOptions<Name>> {
  const { split, cv } = createEnsembleRules(task);
  const hyperparameter = createParameterRule();
  const names = Object.keys(combiners) as Name[];
  const rules: Rules<ResolvedKFCOptions<Name>> = {
    divergences: rule.optional(rule.list(createDivergenceRule()), Object.keys(DIVERGENCES)),
    localModel: rule.optional(createTrainableRule(task)),
    combiner: rule.optional(createMetaLearnerRule(names, task), names[0]),
    ...createClusteringRules(),
    shrinkage: hyperparameter,
    ridge: hyperparameter,
    bandwidth: hyperparameter,
    alpha: hyperparameter,
    beta: hyperparameter,
    split,
    cv,
  };
  return addAdapterRules(rules, Object(options?.combiner).options);
}

/** Fits the combiner as an ensemble with one clustered base learner per divergence. */
export async function trainKfc<Name extends string, Ensemble extends Model>(
  spec: KfcSpec<Name, Ensemble>,
  options: ResolvedKFCOptions<Name>,
  data: Dataset,
  { caller, ...run }: FitContext,
): Promise<{ ensemble: Ensemble }> {
  const { divergences, localModel, clusters, maxIter, tol, combiner, ...ensembleOptions } = options;
  const shared = {
    clusters,
    maxIter,
    tol,
    localModel: localModel ?? spec.createLocalModel(),
    sharePenalty: localModel === undefined,
    ordered: isOrdered(options.cv),
    // The ensemble adds its own seed.
    seed: 0,
  };
  const machines = divergences.map((divergence) => new spec.Clustered({ ...shared, divergence }));
  let template: Ensemble;
  if (typeof combiner === "string") template = spec.combiners[combiner]();
  else if (isModel(combiner) && combiner.capabilities.acceptsMachines)
    template = combiner as Ensemble;
  else template = spec.createStack(combiner);
  const defaults = template.options as ResolvedEnsembleOptions;
  const { split = defaults.split, cv = defaults.cv } = options;
  const hasDefaultFolds = (split ?? cv) === undefined;
  const ensemble = template.clone({
    ...ensembleOptions,
    machines,
    split,
    cv: hasDefaultFolds ? chooseFoldCount(data) : cv,
    freezeHyperparameters: hasDefaultFolds,
  });
  const fitOptions = { sampleWeight: data.weights, groups: data.groups, ...run };
  await ensemble.fit(data.X, decodeTargets(data) as number[], fitOptions).catch((error) => {
    if (!isTunekitError(error) || run.signal?.aborted) throw error;
    const message = error.message.replace(`${ensemble.type}.fit`, caller);
    throw new TunekitError(error.code, message, { cause: error.cause });
  });
  return { ensemble: ensemble as Ensemble };
}
