import type { FitContext } from "@tunekit/model";
import {
  crossValPredict,
  type Dataset,
  type Fitted,
  offsetSeed,
  type Trainable,
} from "@tunekit/tuning";
import { MACHINE_CLASSES } from "../base-learners/classes.js";
import type { EnsembleOptions, ResolvedEnsembleOptions } from "../base-learners/options.js";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { pool } from "../pool.js";
import type { FittedMetaLearner } from "./modules.js";

/** The options of a super learner whose built-in meta-learners are `Name`. */
export interface MetaLearnerOptions<Name> extends EnsembleOptions {
  /** Combines the base learners: a built-in's name, or any unfitted model. */
  metaLearner?: Name | Trainable;
}

/** Validated {@link MetaLearnerOptions}. */
export interface ResolvedMetaLearnerOptions<Name> extends ResolvedEnsembleOptions {
  metaLearner: Name | Trainable;
}

/** Fits and cross-validates a user's meta-learner on the base learners' outputs. */
export async function trainMetaLearner(
  learner: Trainable,
  { data, plan }: Calibration<Dataset>,
  seed: number,
  context: FitContext,
): Promise<CombinerFit<FittedMetaLearner>> {
  const label = `${context.caller}: metaLearner`;
  const [{ fitted, outputs }] = await crossValPredict(
    { ...plan, data: { ...data, groups: plan.groups, inputs: undefined } },
    [{ label, learner: offsetSeed(learner, seed), strategy: "retune" }],
    { ...context, stage: "meta-learner", workers: { pool, classes: MACHINE_CLASSES } },
  );
  return { combiner: { model: fitted as Fitted }, heldOut: outputs };
}
