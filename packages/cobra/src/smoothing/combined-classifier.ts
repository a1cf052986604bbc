import { createDistanceRule, type Distance, euclidean, hamming } from "@tunekit/kernels";
import type { MatrixInput, VectorInput } from "@tunekit/linalg";
import {
  type ClassificationData,
  createLossRule,
  type Diagnostics,
  type FitContext,
  type LossInput,
  type PredictOptions,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import {
  createEnsembleRules,
  type EnsembleOptions,
  type ResolvedEnsembleOptions,
} from "../base-learners/options.js";
import { predictBaseLearners } from "../base-learners/predict-base-learners.js";
import { EnsembleClassifier } from "../ensemble/ensemble-classifier.js";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { detectVoteForm } from "../ensemble/vote-form.js";
import {
  computeCrossValidationError,
  createObjective,
  type EvaluationOptions,
  getHyperparameters,
  type SmoothingObjective,
} from "./evaluate-fit.js";
import { fitPrior } from "./fit-prior.js";
import { fitSmoothing } from "./fit-smoothing.js";
import {
  addPrior,
  type ClassificationCombiner as Combiner,
  combinedClassifierModule,
  toVotes,
} from "./modules.js";
import {
  addAdapterRules,
  checkSettings,
  createSmoothingRules,
  getParameterValues,
  type SmoothingOptions,
  type SmoothingSettings,
} from "./options.js";
import { findFallbackRows } from "./predict-averages.js";
import { computeRobustScaling } from "./robust-scaling.js";
import { getTuningDiagnostics, type Optimization, toOptimization } from "./tuning/tuning-record.js";

/**
 * The options of {@link CombinedClassifier}. The default `distance` is "hamming" for precomputed
 * labels and "euclidean" otherwise; with "hamming", probabilities are turned into votes.
 */
export interface CombinedClassifierOptions extends EnsembleOptions, Omit<SmoothingOptions, "loss"> {
  /** Summed over each class's indicator and probability. Default "brier", which is "mse". */
  loss?: LossInput | "brier";
}

type Options = ResolvedEnsembleOptions &
  Omit<SmoothingSettings, "distance"> & { distance?: Distance };

/**
 * COBRA for classification (after Mojirsheibani, 1999). Training rows vote with kernel weights of
 * the distance between the base learners' outputs, and a class's probability is its fraction of the
 * vote.
 */
export class CombinedClassifier extends EnsembleClassifier<Options, Combiner> {
  static override readonly module = combinedClassifierModule;

  constructor(options?: CombinedClassifierOptions) {
    const rules: Rules<Options> = {
      ...createEnsembleRules("classification"),
      ...createSmoothingRules(),
      distance: rule.optional(createDistanceRule()),
      loss: (value = "brier", where) => createLossRule()(value === "brier" ? "mse" : value, where),
    };
    super(options, addAdapterRules(rules, options));
    checkSettings(this.type, this.options, ["bandwidth"]);
  }

  /** The multiplier of the distance, tuned or given. */
  get bandwidth(): number {
    return this.hyperparameters.bandwidth;
  }

  override get hyperparameters(): Record<string, number> {
    return getHyperparameters(this.combiner);
  }

  /** The result and history of the bandwidth search. */
  get optimization(): Optimization {
    return toOptimization(this.combiner.tuning);
  }

  /** The exact cross-validated loss at `[bandwidth]`. */
  async crossValidationError(params: VectorInput, options?: EvaluationOptions): Promise<number> {
    return computeCrossValidationError(this.type, this.combiner, params, options);
  }

  /** The tuning objective and its gradient, as fast synchronous functions. */
  async objective(options?: EvaluationOptions): Promise<SmoothingObjective> {
    return createObjective(this.type, this.combiner, options);
  }

  /** The rows of X with no neighbor within a compact kernel. They get the class frequencies. */
  fallbackRows(X: MatrixInput, options?: PredictOptions): Int32Array {
    const query = this.readQuery("fallbackRows", X, options);
    const { X: outputs } = predictBaseLearners(this.state.baseLearners, query, this.getContext());
    const block = this.combiner.votes ? toVotes(outputs, this.classes.length) : outputs;
    return findFallbackRows(this.combiner, [block]);
  }

  protected override getDiagnostics(): Partial<Diagnostics> {
    return { ...super.getDiagnostics(), ...getTuningDiagnostics(this.combiner.tuning) };
  }

  protected async trainCombiner(
    { data: { X, y, weights, classes }, plan }: Calibration<ClassificationData>,
    context: FitContext,
  ): Promise<CombinerFit<Combiner>> {
    const isPrecomputed = this.options.machines === "precomputed";
    const form = isPrecomputed ? detectVoteForm(X, classes) : "probabilities";
    const hasLabels = isPrecomputed && X.values.every(Number.isInteger);
    const distance = this.options.distance ?? (hasLabels ? hamming() : euclidean());
    const votes = form === "probabilities" && !hasLabels && distance.isCategorical === true;
    // Probabilities and votes are dimensionless; only other scores are scaled.
    const computeScaling = () => (form ? undefined : computeRobustScaling(X, weights));
    const problem = {
      blocks: [{ X: votes ? toVotes(X, classes.length) : X, computeScaling }],
      parameters: getParameterValues(this.options, ["bandwidth"]),
      y,
      classCount: classes.length,
      weights,
      plan,
    };
    const settings = { ...this.options, distance };
    const { combiner, heldOut } = await fitSmoothing(problem, settings, context);
    const isUnsmoothed = this.options.scale === false || combiner.tuning.method === "fixed";
    if (isUnsmoothed) return { combiner: { ...combiner, votes }, heldOut };
    const prior = fitPrior({ y, weights, classes }, heldOut);
    addPrior(heldOut, prior);
    return { combiner: { ...combiner, votes, prior }, heldOut };
  }
}
