import { addScaled } from "@tunekit/linalg";
import type { FitContext, RegressionData } from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { CombinerKind } from "../base-learners/default-learners.js";
import {
  createEnsembleRules,
  type EnsembleOptions,
  type ResolvedEnsembleOptions,
} from "../base-learners/options.js";
import { EnsembleRegressor } from "../ensemble/ensemble-regressor.js";
import { getFrozenOptions } from "../ensemble/frozen-stack.js";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { applyStack } from "../stacking/linear-stack.js";
import { selectStack } from "../stacking/select-stack.js";
import { clipToConsensus, fitConsensusLimits } from "./consensus.js";
import { blendTails } from "./extrapolation.js";
import { fitTails } from "./fit-tails.js";
import { type CorrectedStack, stackedCobraModule } from "./module.js";
import { trainCorrection } from "./train-correction.js";
import type { CorrectionOptions } from "./validate-correction.js";

/** The options of {@link StackedCOBRA}. */
export interface StackedCOBRAOptions extends EnsembleOptions, Omit<CorrectionOptions, "seed"> {}

/**
 * A non-negative linear stack of the base learners, plus a kernel average of the stack's residuals
 * at rows with similar features and predictions. It is the default regressor.
 */
export class StackedCOBRA extends EnsembleRegressor<
  ResolvedEnsembleOptions & CorrectionOptions,
  CorrectedStack
> {
  static override readonly module = stackedCobraModule;

  constructor(options?: StackedCOBRAOptions) {
    super(options, {
      ...createEnsembleRules("regression"),
      shrinkage: rule.optional(rule.number({ min: 0, max: 1 })),
      ridge: rule.optional(rule.number({ above: 0 })),
    });
  }

  /** Each base learner's weight in the stack. */
  get weights(): Float64Array {
    return this.combiner.stack.weights.slice();
  }

  /** The constant that the stack adds to the weighted sum. */
  get intercept(): number {
    return this.combiner.stack.intercept;
  }

  /** The multiplier of the kernel correction; 0 if it did not reduce the held-out error. */
  get shrinkage(): number {
    return this.combiner.correction?.shrinkage ?? 0;
  }

  override get hyperparameters(): Record<string, number> {
    const { correction } = this.combiner;
    return { shrinkage: this.shrinkage, ...(correction && { ridge: correction.ridge }) };
  }

  /** An unfitted model that keeps the weights and fits each base learner once. It has no correction. */
  override freezeHyperparameters(): this {
    const combiner = { ...this.combiner, correction: undefined };
    return this.clone(getFrozenOptions({ ...this.state, combiner }, this.options));
  }

  protected override get combinerKind(): CombinerKind {
    return "stack";
  }

  protected async trainCombiner(
    calibration: Calibration<RegressionData>,
    context: FitContext,
  ): Promise<CombinerFit<CorrectedStack>> {
    const { data, plan, roles } = calibration;
    const { X } = data;
    // In time order, one learner alone may follow the trend, and the folds measure that.
    const limits =
      roles && !plan.ordered
        ? fitConsensusLimits(X, Int32Array.from(Object.values(roles)))
        : undefined;
    const clipped = { ...data, X: clipToConsensus(limits, X) };
    const { combiner: stack, heldOut } = await selectStack(
      { ...calibration, data: clipped },
      context,
    );
    const prediction = applyStack(stack, clipped.X);
    const correction = await trainCorrection(calibration, prediction, this.options, context);
    if (correction) addScaled(heldOut, 1, correction.heldOut);
    const tails = fitTails(calibration, heldOut);
    const combiner = { limits, stack, correction: correction?.combiner, tails };
    return { combiner, heldOut: blendTails(tails, X, heldOut) };
  }
}
