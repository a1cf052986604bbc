// The passes over pairs of rows that tune a correction, divided into tasks for worker threads.
import { toMatrix } from "@tunekit/linalg";
import type { Job, Steps } from "@tunekit/parallel";
import { createLeaveOneOutLoss } from "./leave-one-out-loss.js";
import { type KernelParameters, type ResidualSample, selectSampleRows } from "./residual-sample.js";
import { createHeldOutSummer, type ScaleRidgeGrid } from "./scale-ridge-grid.js";

/** Computes the leave-one-out loss of `queries` within a subset, or their held-out sums in the sample. */
export interface CorrectionTask {
  kind: "loss" | "sums";
  subset: number;
  parameters: KernelParameters;
  queries: Int32Array;
}

/** Fixed, so that the order of summation does not depend on the thread count. */
const ROWS_PER_TASK = 160;

/** Runs a {@link CorrectionTask} on any thread. `subsets` holds the row indices of each tuning run. */
export const correctionJob: Job<
  { sample: ResidualSample; subsets: Int32Array[]; grid: ScaleRidgeGrid },
  CorrectionTask,
  unknown
> = (input) => {
  const sample = { ...input.sample, points: toMatrix("points", input.sample.points).toDense() };
  let cachedKey: string | undefined;
  let evaluate: (queries: Int32Array, parameters: KernelParameters) => Steps<unknown>;
  return ({ kind, subset, parameters, queries }) => {
    if (cachedKey !== kind + subset) {
      cachedKey = kind + subset;
      evaluate =
        kind === "loss"
          ? createLeaveOneOutLoss(selectSampleRows(sample, input.subsets[subset]))
          : createHeldOutSummer(sample, parameters, input.grid);
    }
    return evaluate(queries, parameters);
  };
};

/** Divides a task's queries among tasks of `ROWS_PER_TASK` rows. */
export function splitTask(task: CorrectionTask): CorrectionTask[] {
  return Array.from({ length: Math.ceil(task.queries.length / ROWS_PER_TASK) }, (_, i) => ({
    ...task,
    queries: task.queries.slice(i * ROWS_PER_TASK, (i + 1) * ROWS_PER_TASK),
  }));
}
