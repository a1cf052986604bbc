import {
  type FitContext,
  type Fold,
  getProblemSize,
  type Progress,
  pack,
  unpack,
} from "@tunekit/model";
import { checkpoint, chooseThreads, type Pool } from "@tunekit/parallel";
import {
  type CrossValidationData,
  type FitJob,
  type FitResult,
  type FitTask,
  runFitTask,
} from "./fit-task.js";
import { estimateLearnerCost, type Fitted, isModel, type Model } from "./learner.js";
import { type ScheduledTask, scheduleTasks } from "./schedule-tasks.js";

/**
 * How a learner's out-of-fold outputs are computed.
 * - "folds_only": one fit per fold. Every other strategy also fits all rows.
 * - "retune": one fit per fold, each with its own tuning.
 * - "freeze": the folds reuse the hyperparameters of the fit to all rows.
 * - "held_out": no fold is fitted. The learner needs the capability `outOfFold`, unless its `sample`
 *   has no validated row.
 */
export type FoldStrategy = "folds_only" | "retune" | "freeze" | "held_out";

/** A learner to cross-validate. A function allows only the strategy "folds_only". */
export interface LearnerSpec extends Pick<FitTask, "label" | "learner" | "sample"> {
  strategy: FoldStrategy;
}

/** The result of {@link crossValPredict} for one learner. */
export interface OutOfFoldResult {
  /** The fit to all rows, unless the strategy is "folds_only". */
  fitted?: Fitted;
  /** Column-major, in row order: the mean over the folds that validate a row, or NaN if none does. */
  outputs: Float64Array;
  /** Each fitted fold's column-major outputs for its validation rows. */
  foldOutputs: Float64Array[];
}

/** The options of {@link crossValPredict}. */
export interface CrossValPredictOptions extends Omit<FitContext, "caller"> {
  /** The `stage` of progress reports. */
  stage?: string;
  /** A pool whose job `fit` is `createFitJob(classes)`. Other learners run on the calling thread. */
  workers?: { pool: Pick<Pool<{ fit: FitJob }>, "withCrew">; classes: readonly object[] };
}

interface PlannedTask extends FitTask, ScheduledTask {
  result: Pick<OutOfFoldResult, "foldOutputs"> & Partial<OutOfFoldResult>;
  /** The folds that reuse this fit's hyperparameters, and so must wait for it. */
  dependentTasks: PlannedTask[];
  /** The part of `cost` that is not in `dependentTasks`. */
  ownCost: number;
}

/** For about this long, JIT compilation of the learners already occupies a second core. */
const WARM_UP_MS = 1000;
/** The typical cost of a fit with frozen hyperparameters, relative to a tuned one. */
export const FROZEN_COST_RATIO = 0.25;

const sumCosts = (tasks: PlannedTask[]): number => tasks.reduce((sum, { cost }) => sum + cost, 0);

/** Whether a worker that knows `classes` can reconstruct `learner` exactly. */
function isTransferable(learner: unknown, classes: readonly object[]): boolean {
  if (!isModel(learner) || !classes.includes(learner.constructor)) return false;
  const nested = Object.values(learner.options).filter(isModel);
  return nested.every((model) => isTransferable(model, classes)) && pack(learner) !== undefined;
}

/** Plans the fits of one learner, and returns those that depend on no other fit. */
function planTasks(
  { data, folds }: CrossValidationData,
  { strategy, ...spec }: LearnerSpec,
  result: PlannedTask["result"],
): PlannedTask[] {
  const { learner, sample } = spec;
  const size = getProblemSize(data);
  const isFrozen = strategy === "freeze" && isModel(learner) && learner.freezeHyperparameters;
  function createTask(fold?: number, dependentTasks: PlannedTask[] = []): PlannedTask {
    const fraction = fold === undefined ? 1 : folds[fold].train.length / size.rowCount;
    const rowCount = fraction * (sample?.length ?? size.rowCount);
    const ratio = isFrozen && fold !== undefined ? FROZEN_COST_RATIO : 1;
    const ownCost = ratio * estimateLearnerCost(learner, { ...size, rowCount });
    const cost = ownCost + sumCosts(dependentTasks);
    return { ...spec, fold, result, dependentTasks, ownCost, cost };
  }
  if (strategy === "held_out") return [{ ...createTask(), isHeldOut: true }];
  const foldTasks = folds.map((_, fold) => createTask(fold));
  if (isFrozen) return [createTask(undefined, foldTasks)];
  return strategy === "folds_only" ? foldTasks : [createTask(), ...foldTasks];
}

function mergeFoldOutputs(rowCount: number, folds: Fold[], parts: Float64Array[]): Float64Array {
  const columnCount = folds.length > 0 ? parts[0].length / folds[0].val.length : 0;
  const outputs = new Float64Array(rowCount * columnCount).fill(Number.NaN);
  const counts = new Int32Array(rowCount);
  for (const [f, { val }] of folds.entries()) {
    for (let i = 0; i < val.length; i++) {
      const count = ++counts[val[i]];
      for (let c = 0, index = val[i]; c < columnCount; c++, index += rowCount) {
        const value = parts[f][c * val.length + i];
        outputs[index] = count > 1 ? outputs[index] + (value - outputs[index]) / count : value;
      }
    }
  }
  return outputs;
}

/** Computes each learner's outputs for rows that it was not trained on. */
export async function crossValPredict(
  problem: CrossValidationData,
  specs: readonly LearnerSpec[],
  { threads, signal, onProgress, stage = "folds", workers }: CrossValPredictOptions,
): Promise<OutOfFoldResult[]> {
  const results = specs.map((): PlannedTask["result"] => ({ foldOutputs: [] }));
  const tasks = specs.flatMap((spec, i) => planTasks(problem, spec, results[i]));
  const total = tasks.reduce((sum, task) => sum + 1 + task.dependentTasks.length, 0);
  const totalCost = sumCosts(tasks);
  let step = 0;
  let completedCost = 0;
  let fraction = 0;

  function reportProgress(progress: Progress, runningCost = 0): void {
    const estimate = totalCost > 0 ? (completedCost + runningCost) / totalCost : step / total;
    fraction = Math.min(1, Math.max(fraction, estimate));
    onProgress?.({ ...progress, fraction });
  }

  /** Stores a task's result, and returns the tasks that depend on it. */
  function completeTask(task: PlannedTask, { fitted, outputs }: FitResult): PlannedTask[] {
    if (task.fold === undefined) Object.assign(task.result, { fitted, outputs });
    else task.result.foldOutputs[task.fold] = outputs as Float64Array;
    completedCost += task.ownCost;
    reportProgress({ stage, step: ++step, total });
    return task.dependentTasks.map((dependent) => ({
      ...dependent,
      learner: (fitted as Model).freezeHyperparameters?.() as Model,
    }));
  }

  // A fit that outweighs all others would leave workers idle, so it uses the threads itself.
  const isDominant = ({ ownCost }: PlannedTask): boolean =>
    ownCost > Math.max(WARM_UP_MS, totalCost / 2);
  const transferable = tasks.filter(
    (task) => workers && !isDominant(task) && isTransferable(task.learner, workers.classes),
  );
  const threadCount = Math.min(
    chooseThreads(threads, sumCosts(transferable) - WARM_UP_MS),
    transferable.reduce((sum, task) => sum + Math.max(1, task.dependentTasks.length), 0),
  );
  let localTasks = tasks;
  if (workers && threadCount > 1) {
    await workers.pool.withCrew("fit", problem, { threads: threadCount, signal }, ({ seats }) =>
      scheduleTasks(transferable, seats, async (task, thread) => {
        const { label, learner, fold, sample, isHeldOut } = task;
        const { fitted, outputs } = await thread.run({
          label,
          learner: pack(learner),
          fold,
          sample,
          isHeldOut,
        });
        const model = fitted ? unpack<Fitted>(fitted, workers.classes) : undefined;
        return completeTask(task, { fitted: model, outputs });
      }),
    );
    localTasks = tasks.filter((task) => !transferable.includes(task));
  }
  for (const task of localTasks) {
    await checkpoint(signal);
    const reportTaskProgress = (inner: Progress): void => {
      const taskFraction = inner.fraction ?? inner.step / (inner.total ?? Infinity);
      reportProgress({ stage, step, total }, taskFraction * task.ownCost);
    };
    const options = {
      signal,
      threads,
      onProgress: isDominant(task) ? reportTaskProgress : undefined,
    };
    localTasks.push(...completeTask(task, await runFitTask(problem, task, options)));
  }

  return results.map((result) => ({
    ...result,
    outputs:
      result.outputs ?? mergeFoldOutputs(problem.data.X.rows, problem.folds, result.foldOutputs),
  }));
}
