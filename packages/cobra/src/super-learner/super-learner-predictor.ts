import type { MatrixInput } from "@tunekit/linalg";
import {
  type Classifier,
  createUncheckedRules,
  DelegatingEstimator,
  type Interval,
  type IntervalOptions,
  type IntervalRegressor,
  type Task,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { isModel, type Trainable } from "@tunekit/tuning/predict";
import * as v from "valibot";
import { createMetaLearnerRule, getMachineTask, type Machine } from "../base-learners/machine.js";
import { createMachinesRule, type ResolvedEnsembleOptions } from "../base-learners/options.js";
import { POOL_NAMES, type PoolName } from "../stacking/probability-pool.js";
import { superLearnerClassifierModule, superLearnerRegressorModule } from "./modules.js";

/** The validated options of a `SuperLearner`. */
export interface ResolvedSuperLearnerOptions extends ResolvedEnsembleOptions {
  metaLearner?: PoolName | Trainable;
  task?: Task;
}

type TaskLearner = IntervalRegressor<object, unknown> | Classifier;

/** Returns the task that the options imply, if any. */
export function getDeclaredTask({
  task,
  machines,
  metaLearner,
}: ResolvedSuperLearnerOptions): Task | undefined {
  if (task) return task;
  if (metaLearner === "vote") return "classification";
  const models = [machines, metaLearner].flat().filter((part) => typeof part === "object");
  return (models as Machine[]).map(getMachineTask).find(Boolean);
}

/**
 * The prediction half of `SuperLearner`, which delegates to a fitted super learner of either task.
 * It is a class because a prediction module has a fixed task.
 */
export class SuperLearnerPredictor<
  T extends Task = Task,
  Learner extends TaskLearner = TaskLearner,
> extends DelegatingEstimator<T, ResolvedSuperLearnerOptions, { learner: Learner }> {
  static override readonly type = "SuperLearner";

  constructor(
    options?: unknown,
    ensembleRules = createUncheckedRules<ResolvedEnsembleOptions>(options),
  ) {
    const rules: Rules<ResolvedSuperLearnerOptions> = {
      ...ensembleRules,
      task: rule.optional(rule.oneOf<Task>(["regression", "classification"])),
      machines: createMachinesRule(),
      metaLearner: rule.optional(createMetaLearnerRule(POOL_NAMES)),
    };
    super(options, rules);
  }

  /** The task of the fit. Before a fit, it is "regression" unless the options imply otherwise. */
  get task(): T {
    const task = this.isFitted ? this.learner.task : getDeclaredTask(this.options);
    return (task ?? "regression") as T;
  }

  /** Predictions with conformal bounds, which should cover `level` of rows like the training rows. */
  predictInterval(X: MatrixInput, options?: IntervalOptions): Interval {
    const learner = this.requireTask("regression", "predictInterval");
    return (learner as IntervalRegressor<object, unknown>).predictInterval(X, options);
  }

  protected override describeTaskRemedy(task: Task): string {
    return `Pass task: "${task}" to the constructor to treat y otherwise.`;
  }

  protected override get takesInputs(): boolean {
    return this.options.machines === "precomputed";
  }

  protected stateSchema(): v.GenericSchema<unknown, { learner: Learner }> {
    const types = [superLearnerRegressorModule.type, superLearnerClassifierModule.type];
    const isValid = (learner: unknown): boolean =>
      isModel(learner) && types.includes(learner.type) && learner.isFitted;
    return v.strictObject({
      learner: v.custom<Learner>(isValid, "Expected a fitted super learner"),
    });
  }
}
