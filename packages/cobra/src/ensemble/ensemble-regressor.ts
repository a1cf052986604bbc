import {
  type Capabilities,
  clipNegativeValues,
  type Diagnostics,
  type FitContext,
  fitErrorScale,
  IntervalRegressor,
  type Loss,
  mse,
  type ProblemSize,
  type RegressionData,
} from "@tunekit/model";
import { MACHINE_CLASSES } from "../base-learners/classes.js";
import type { CombinerKind } from "../base-learners/default-learners.js";
import { estimateBaseLearnerCost } from "../base-learners/estimate-cost.js";
import { selectEncoding } from "../base-learners/machine.js";
import type { ResolvedEnsembleOptions } from "../base-learners/options.js";
import { trainBaseLearners } from "../base-learners/train-base-learners.js";
import type { EnsembleRegressorState } from "./ensemble-module.js";
import { refitFrozenStack } from "./frozen-stack.js";
import { computeLosses, getLossDiagnostics, getMachineReports } from "./losses.js";
import type { Calibration, CombinerFit, MachineReport } from "./types.js";

/** A regressor that combines base learners. A subclass provides `trainCombiner` and its `module`. */
export abstract class EnsembleRegressor<
  Options extends ResolvedEnsembleOptions = ResolvedEnsembleOptions,
  Combiner = unknown,
> extends IntervalRegressor<Options, EnsembleRegressorState<Combiner>> {
  static override readonly nested: readonly object[] = MACHINE_CLASSES;

  /** Each base learner, with its cross-validated loss. */
  get machines(): MachineReport[] {
    return getMachineReports(this.state, this.machineOptions);
  }

  /** The ensemble's cross-validated loss: its `loss` option, or else the mean squared error. */
  get cvLoss(): number {
    return this.state.losses.ensemble;
  }

  /** The targets of the rows that were excluded from training. There are none by default. */
  get droppedTargets(): number[] {
    return [...(this.state.dropped ?? [])];
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateBaseLearnerCost(size, this.machineOptions, this.combinerKind);
  }

  protected abstract trainCombiner(
    calibration: Calibration<RegressionData>,
    context: FitContext,
  ): Promise<CombinerFit<Combiner>>;

  protected get combiner(): Combiner {
    return this.state.combiner;
  }

  /** Selects the default base learners. */
  protected get combinerKind(): CombinerKind {
    return "kernel";
  }

  /** The options that determine the base learners and their folds. */
  protected get machineOptions(): ResolvedEnsembleOptions {
    return this.options;
  }

  /** The targets that base learners train on. The combiner, losses and intervals always use `y`. */
  protected getBaseLearnerTargets({ y }: RegressionData): Float64Array {
    return y;
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return {
      innerCv: true,
      acceptsMachines: true,
      encoding: selectEncoding(this.options.machines),
    };
  }

  protected override getDiagnostics(): Partial<Diagnostics> {
    return getLossDiagnostics(this.#getLoss().name ?? "loss", this);
  }

  protected async train(
    data: RegressionData,
    context: FitContext,
  ): Promise<EnsembleRegressorState<Combiner>> {
    const refitted = await refitFrozenStack<EnsembleRegressorState<Combiner>>(
      data,
      this.options,
      context,
    );
    if (refitted) return refitted;
    const { baseLearners, calibration } = await trainBaseLearners(
      data,
      this.machineOptions,
      this.combinerKind,
      context,
      (training) => ({ ...training, y: this.getBaseLearnerTargets(training) }),
    );
    const { combiner, heldOut } = await this.trainCombiner(calibration, context);
    const isNonNegative = [data, calibration.data].every(({ y, weights }) =>
      y.every((target, row) => target >= 0 || weights?.[row] === 0),
    );
    clipNegativeValues(heldOut, isNonNegative);
    if (calibration.rows) context.onOutOfFold?.({ rows: calibration.rows, outputs: heldOut });
    const { X, y, weights } = calibration.data;
    const loss = this.#getLoss();
    const { values } = calibration.outOfFold ?? X;
    const losses = computeLosses(calibration.data, heldOut, values, (outputs, row) =>
      loss.value(y[row], outputs[row]),
    );
    const { scale: errorScale, quantiles } = fitErrorScale(y, heldOut, { weights });
    return { baseLearners, combiner, losses, quantiles, errorScale, isNonNegative };
  }

  #getLoss(): Loss {
    return (this.options as { loss?: Loss }).loss ?? mse();
  }
}
