import { type Fold, pack, selectData, toFeatures, unpack } from "@tunekit/model";
import type { Job } from "@tunekit/parallel";
import { type Dataset, findPresentClasses, getClasses } from "./dataset.js";
import { type FitLearnerOptions, fitLearner } from "./fit-learner.js";
import { createRowFilter, fitWithHeldOutOutputs } from "./held-out-outputs.js";
import { createLearnerError, type Fitted, type Model, type Trainable } from "./learner.js";
import { predictOutputs } from "./predict-outputs.js";

/** A data set and its folds. */
export interface CrossValidationData {
  data: Dataset;
  folds: Fold[];
  /** The rows are in time order. */
  ordered: boolean;
}

/** Trains on `training`, and returns the column-major outputs for `validationRows`. */
export type FoldFunction = (
  training: Dataset,
  validationRows: Int32Array,
) => Float64Array | Promise<Float64Array>;

/** One fit of one learner. */
export interface FitTask<Learner = Trainable | FoldFunction> {
  /** Identifies the learner in errors. */
  label: string;
  learner: Learner;
  /** The index of the fold to train on and predict. If absent, the fitted model is returned. */
  fold?: number;
  /** The only rows that may be trained on. Default: all. */
  sample?: Int32Array;
  /** A task without a fold also returns its held-out outputs for all rows. */
  isHeldOut?: boolean;
}

/** The outputs for the task's validation rows or, for a task without a fold, the fitted model. */
export interface FitResult<FittedModel = Fitted> {
  fitted?: FittedModel;
  outputs?: Float64Array;
}

/** Runs one fit. Any error other than an abort is wrapped with the task's label. */
export async function runFitTask(
  { data, folds, ordered }: CrossValidationData,
  { label, learner, fold, sample, isHeldOut }: FitTask,
  options: Omit<FitLearnerOptions, "ordered">,
): Promise<FitResult> {
  try {
    if (isHeldOut) {
      return await fitWithHeldOutOutputs(learner as Model, { data, folds }, sample, {
        ...options,
        ordered,
      });
    }
    const { train = sample, val }: Partial<Fold> = fold === undefined ? {} : folds[fold];
    const rows = sample ? train?.filter(createRowFilter(data.X.rows, sample)) : train;
    const training = rows ? selectData(data, rows) : data;
    if (typeof learner === "function")
      return { outputs: await learner(training, val as Int32Array) };
    const fitted = await fitLearner(learner, training, { ...options, ordered });
    if (!val) return { fitted };
    const X = data.X.selectRows(val);
    return { outputs: predictOutputs(fitted, X, getClasses(data), findPresentClasses(training)) };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw createLearnerError(label, error);
  }
}

/** Runs fit tasks on any thread, with the models in their packed form. */
export type FitJob = Job<CrossValidationData, FitTask<unknown>, FitResult<unknown>>;

/** Creates the job that a worker serves in order to fit instances of `classes`. */
export function createFitJob(classes: readonly object[]): FitJob {
  return (input) => {
    const problem = { ...input, data: { ...input.data, X: toFeatures("X", input.data.X) } };
    return async (task, signal) => {
      const learner = unpack<Trainable>(task.learner, classes);
      const result = await runFitTask(problem, { ...task, learner }, { signal, threads: 1 });
      return { ...result, fitted: result.fitted && pack(result.fitted) };
    };
  };
}
