import {
  type Capabilities,
  type ClassificationData,
  type Diagnostics,
  type FitContext,
  ModuleClassifier,
  type ProblemSize,
} from "@tunekit/model";
import { MACHINE_CLASSES } from "../base-learners/classes.js";
import type { CombinerKind } from "../base-learners/default-learners.js";
import { estimateBaseLearnerCost } from "../base-learners/estimate-cost.js";
import { selectEncoding } from "../base-learners/machine.js";
import type { ResolvedEnsembleOptions } from "../base-learners/options.js";
import { trainBaseLearners } from "../base-learners/train-base-learners.js";
import type { EnsembleState } from "./ensemble-module.js";
import { refitFrozenStack } from "./frozen-stack.js";
import { computeLosses, getLossDiagnostics, getMachineReports } from "./losses.js";
import type { Calibration, CombinerFit, MachineReport } from "./types.js";
import { convertToProbabilities, detectVoteForm } from "./vote-form.js";

/** A classifier that combines base learners. A subclass provides `trainCombiner` and its `module`. */
export abstract class EnsembleClassifier<
  Options extends ResolvedEnsembleOptions = ResolvedEnsembleOptions,
  Combiner = unknown,
> extends ModuleClassifier<Options, EnsembleState<Combiner>> {
  static override readonly nested: readonly object[] = MACHINE_CLASSES;

  /** Each base learner, with its cross-validated Brier score. */
  get machines(): MachineReport[] {
    return getMachineReports(this.state, this.options);
  }

  /** The ensemble's cross-validated Brier score: the squared error summed over classes. */
  get cvLoss(): number {
    return this.state.losses.ensemble;
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateBaseLearnerCost(size, this.options, this.combinerKind);
  }

  protected abstract trainCombiner(
    calibration: Calibration<ClassificationData>,
    context: FitContext,
  ): Promise<CombinerFit<Combiner>>;

  protected get combiner(): Combiner {
    return this.state.combiner;
  }

  /** Selects the default base learners. */
  protected get combinerKind(): CombinerKind {
    return "kernel";
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return {
      innerCv: true,
      acceptsMachines: true,
      encoding: selectEncoding(this.options.machines),
    };
  }

  protected override getDiagnostics(): Partial<Diagnostics> {
    return getLossDiagnostics("brier", this);
  }

  protected async train(
    data: ClassificationData,
    context: FitContext,
  ): Promise<EnsembleState<Combiner>> {
    const refitted = await refitFrozenStack<EnsembleState<Combiner>>(data, this.options, context);
    if (refitted) return refitted;
    const { baseLearners, calibration } = await trainBaseLearners(
      data,
      this.options,
      this.combinerKind,
      context,
    );
    const { combiner, heldOut } = await this.trainCombiner(calibration, context);
    if (calibration.rows) context.onOutOfFold?.({ rows: calibration.rows, outputs: heldOut });
    const { y, classes } = calibration.data;
    const X = calibration.outOfFold ?? calibration.data.X;
    const form = baseLearners.length > 0 ? "probabilities" : detectVoteForm(X, classes);
    const baseOutputs = form && convertToProbabilities(X, classes, form).values;
    const losses = computeLosses(calibration.data, heldOut, baseOutputs, (outputs, row) => {
      let sum = 0;
      for (let c = 0; c < classes.length; c++) {
        sum += (outputs[c * y.length + row] - Number(y[row] === c)) ** 2;
      }
      return sum;
    });
    return { baseLearners, combiner, losses };
  }
}
