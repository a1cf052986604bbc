import { TunekitError } from "@tunekit/linalg";
import type { ClassificationData, FitContext } from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { CombinerKind } from "../base-learners/default-learners.js";
import { createMetaLearnerRule } from "../base-learners/machine.js";
import { createEnsembleRules } from "../base-learners/options.js";
import { EnsembleClassifier } from "../ensemble/ensemble-classifier.js";
import { getFrozenOptions } from "../ensemble/frozen-stack.js";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { convertToProbabilities, detectVoteForm } from "../ensemble/vote-form.js";
import { fitCombiner } from "../stacking/fit-combiner.js";
import { POOL_FITTERS } from "../stacking/fit-probability-pool.js";
import {
  getPoolWeights,
  POOL_NAMES,
  POOL_RULES,
  type PoolName,
} from "../stacking/probability-pool.js";
import {
  type MetaLearnerOptions,
  type ResolvedMetaLearnerOptions,
  trainMetaLearner,
} from "./meta-learner.js";
import { type ClassificationCombiner, superLearnerClassifierModule } from "./modules.js";

/** The super learner for classification: it pools probabilities to minimize the out-of-fold log loss. */
export class SuperLearnerClassifier extends EnsembleClassifier<
  ResolvedMetaLearnerOptions<PoolName>,
  ClassificationCombiner
> {
  static override readonly module = superLearnerClassifierModule;

  constructor(options?: MetaLearnerOptions<PoolName>) {
    super(options, {
      ...createEnsembleRules("classification"),
      metaLearner: rule.optional(createMetaLearnerRule(POOL_NAMES, "classification"), "stacking"),
    });
  }

  /** Each base learner's weight, unless the meta-learner is a model. */
  get weights(): Float64Array | undefined {
    return "weights" in this.combiner ? getPoolWeights(this.combiner) : undefined;
  }

  override freezeHyperparameters(): this {
    const isPool = "weights" in this.combiner;
    return this.clone(isPool ? getFrozenOptions(this.state, this.options, this.classes) : {});
  }

  protected override get combinerKind(): CombinerKind {
    return typeof this.options.metaLearner === "string" ? "stack" : "kernel";
  }

  protected async trainCombiner(
    calibration: Calibration<ClassificationData>,
    context: FitContext,
  ): Promise<CombinerFit<ClassificationCombiner>> {
    const { metaLearner, machines, seed } = this.options;
    if (typeof metaLearner !== "string") {
      return trainMetaLearner(metaLearner, calibration, seed, context);
    }
    const { X, classes } = calibration.data;
    const form = machines === "precomputed" ? detectVoteForm(X, classes) : "probabilities";
    if (!form) {
      const message = `${context.caller}: precomputed X must hold each machine's labels or its probabilities for the ${classes.length} classes.`;
      throw new TunekitError("invalid_input", message);
    }
    const data = { ...calibration.data, X: convertToProbabilities(X, classes, form) };
    const { combiner, heldOut } = await fitCombiner(
      { ...calibration, data },
      POOL_FITTERS[metaLearner],
      (pool, rows) => POOL_RULES[metaLearner](pool, rows).values,
      context,
    );
    return { combiner: { ...combiner, form }, heldOut };
  }
}
