import {
  type DenseMatrix,
  type MatrixInput,
  TunekitError,
  type VectorInput,
} from "@tunekit/linalg";
import type { Diagnostics, FitContext, PredictOptions, RegressionData } from "@tunekit/model";
import type { Rules } from "@tunekit/options";
import type { ResolvedEnsembleOptions } from "../base-learners/options.js";
import { predictBaseLearners } from "../base-learners/predict-base-learners.js";
import { EnsembleRegressor } from "../ensemble/ensemble-regressor.js";
import type { Calibration, CombinerFit, MetaFeatures } from "../ensemble/types.js";
import {
  computeCrossValidationError,
  createObjective,
  type EvaluationOptions,
  getHyperparameters,
  type SmoothingObjective,
} from "./evaluate-fit.js";
import { type ColumnBlock, fitSmoothing } from "./fit-smoothing.js";
import type { RegressionCombiner as Combiner } from "./modules.js";
import {
  addAdapterRules,
  checkSettings,
  getParameterValues,
  type RegressorSettings,
} from "./options.js";
import { clipOutliers, dropTargetOutliers } from "./outliers.js";
import { findFallbackRows } from "./predict-averages.js";
import { getTuningDiagnostics, type Optimization, toOptimization } from "./tuning/tuning-record.js";

/** The validated options of a kernel-weighted regressor. */
export type ResolvedRegressorOptions = ResolvedEnsembleOptions & RegressorSettings;

/** A Nadaraya–Watson regressor. A subclass selects the columns on which distances are measured. */
export abstract class SmoothingRegressor<
  Options extends ResolvedRegressorOptions = ResolvedRegressorOptions,
> extends EnsembleRegressor<Options, Combiner> {
  constructor(options: unknown, rules: Rules<Options>) {
    super(options, addAdapterRules(rules, options));
    checkSettings(this.type, this.options, this.parameterNames);
  }

  /** The multiplier of the distance, tuned or given, if the model has this parameter. */
  get bandwidth(): number {
    return this.hyperparameters.bandwidth;
  }

  override get hyperparameters(): Record<string, number> {
    return getHyperparameters(this.combiner);
  }

  /** The result and history of the parameter search. */
  get optimization(): Optimization {
    return toOptimization(this.combiner.tuning);
  }

  /** The targets of the rows that `dropOutliers: true` excluded. */
  override get droppedTargets(): number[] {
    return [...this.combiner.dropped];
  }

  /** The exact cross-validated loss at `params`, given in the order of `optimization.parameters`. */
  async crossValidationError(params: VectorInput, options?: EvaluationOptions): Promise<number> {
    return computeCrossValidationError(this.type, this.combiner, params, options);
  }

  /** The tuning objective and its gradient, as fast synchronous functions. */
  async objective(options?: EvaluationOptions): Promise<SmoothingObjective> {
    return createObjective(this.type, this.combiner, options);
  }

  /** The rows of X that have no neighbor within a compact kernel, and so get the training mean. */
  fallbackRows(X: MatrixInput, options?: PredictOptions): Int32Array {
    const query = this.readQuery("fallbackRows", X, options);
    const features = predictBaseLearners(this.state.baseLearners, query, this.getContext());
    return findFallbackRows(this.combiner, this.getQueryBlocks(features));
  }

  /** Returns the column blocks of the training rows, each with its scaling for `scale: true`. */
  protected abstract createBlocks(
    data: Calibration<RegressionData>["data"],
    caller: string,
  ): ColumnBlock[];

  /** Returns the same column blocks for queries. */
  protected getQueryBlocks({ X }: MetaFeatures): DenseMatrix[] {
    return [X];
  }

  /** The linear adapter's parameters: one for all blocks, or one per block. */
  protected get parameterNames(): readonly string[] {
    return ["bandwidth"];
  }

  protected override getDiagnostics(): Partial<Diagnostics> {
    return { ...super.getDiagnostics(), ...getTuningDiagnostics(this.combiner.tuning) };
  }

  /** A single outlier can dominate a least-squares base learner, and so the distances. */
  protected override getBaseLearnerTargets({ y }: RegressionData): Float64Array {
    return this.options.scale === false ? y : clipOutliers(y);
  }

  protected override async train(
    data: RegressionData,
    context: FitContext,
  ): Promise<typeof this.state> {
    this.#checkTargets(context.caller, data.y);
    const { data: kept, dropped } = this.options.dropOutliers
      ? dropTargetOutliers(data, 0)
      : { data, dropped: [] };
    const state = await super.train(kept, context);
    state.combiner.dropped.push(...dropped);
    return state;
  }

  protected async trainCombiner(
    { data: given, plan }: Calibration<RegressionData>,
    context: FitContext,
  ): Promise<CombinerFit<Combiner>> {
    // A user's calibration set is already split into folds, so its rows must keep a positive weight.
    const { data, dropped } =
      this.options.dropOutliers && "X" in Object(this.options.split)
        ? dropTargetOutliers(given, Number.MIN_VALUE)
        : { data: given, dropped: [] };
    const problem = {
      blocks: this.createBlocks(data, context.caller),
      hasSeparateDistances: this.parameterNames.length > 1,
      parameters: getParameterValues(this.options, this.parameterNames),
      y: data.y,
      weights: data.weights,
      plan,
    };
    const { combiner, heldOut } = await fitSmoothing(problem, this.options, context);
    return { combiner: { ...combiner, dropped }, heldOut };
  }

  #checkTargets(caller: string, y: Float64Array): void {
    if (!this.options.loss.isLogLoss) return;
    const row = y.findIndex((target) => target < 0 || target > 1);
    if (row < 0) return;
    const message = `${caller}: y[${row}] is ${y[row]}, but the log loss needs targets from 0 to 1.`;
    throw new TunekitError("invalid_input", message);
  }
}
