import type { FitContext, RegressionData } from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { CombinerKind } from "../base-learners/default-learners.js";
import { createMetaLearnerRule } from "../base-learners/machine.js";
import { createEnsembleRules } from "../base-learners/options.js";
import { EnsembleRegressor } from "../ensemble/ensemble-regressor.js";
import { getFrozenOptions } from "../ensemble/frozen-stack.js";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { fitCombiner } from "../stacking/fit-combiner.js";
import { STACK_FITTERS } from "../stacking/fit-linear-stack.js";
import { applyStack } from "../stacking/linear-stack.js";
import {
  type MetaLearnerOptions,
  type ResolvedMetaLearnerOptions,
  trainMetaLearner,
} from "./meta-learner.js";
import { type RegressionCombiner, superLearnerRegressorModule } from "./modules.js";

type StackName = keyof typeof STACK_FITTERS;

/** The super learner for regression: by default, the convex combination of least out-of-fold error. */
export class SuperLearnerRegressor extends EnsembleRegressor<
  ResolvedMetaLearnerOptions<StackName>,
  RegressionCombiner
> {
  static override readonly module = superLearnerRegressorModule;

  constructor(options?: MetaLearnerOptions<StackName>) {
    const names = Object.keys(STACK_FITTERS) as StackName[];
    super(options, {
      ...createEnsembleRules("regression"),
      metaLearner: rule.optional(createMetaLearnerRule(names, "regression"), "convex"),
    });
  }

  /** Each base learner's weight, unless the meta-learner is a model. */
  get weights(): Float64Array | undefined {
    return "weights" in this.combiner ? this.combiner.weights.slice() : undefined;
  }

  /** The constant added to the weighted sum. It is 0 unless the meta-learner is "stacking". */
  get intercept(): number {
    return "intercept" in this.combiner ? this.combiner.intercept : 0;
  }

  override freezeHyperparameters(): this {
    return this.clone("weights" in this.combiner ? getFrozenOptions(this.state, this.options) : {});
  }

  protected override get combinerKind(): CombinerKind {
    return typeof this.options.metaLearner === "string" ? "stack" : "kernel";
  }

  protected async trainCombiner(
    calibration: Calibration<RegressionData>,
    context: FitContext,
  ): Promise<CombinerFit<RegressionCombiner>> {
    const { metaLearner, seed } = this.options;
    return typeof metaLearner === "string"
      ? fitCombiner(calibration, STACK_FITTERS[metaLearner], applyStack, context)
      : trainMetaLearner(metaLearner, calibration, seed, context);
  }
}
