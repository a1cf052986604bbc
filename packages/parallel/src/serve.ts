import { expose } from "comlink";
import { type Jobs, resolveTaskOutput } from "./job.js";
import { getNodeThreads, markAsPoolWorker } from "./platform.js";
import { type SerializedError, serializeError } from "./serialized-error.js";
import { yieldToEventLoop } from "./steps.js";

/** A task's result, or the value that it threw. */
type TaskResponse = { result: unknown } | { error: SerializedError };

/** The remote interface of a worker. */
export interface WorkerService {
  /** Sets the job and the input for subsequent tasks. */
  openJob(jobName: string, input: unknown): void;
  runTask(task: unknown): Promise<TaskResponse>;
  /** Releases the job's data. */
  closeJob(): void;
}

/** Makes this worker run `jobs` for a {@link Pool}. A package's worker entry is only this call. */
export function serve(jobs: Jobs): void {
  let createRunner: (() => ReturnType<Jobs[string]>) | undefined;
  let runner: ReturnType<Jobs[string]> | undefined;
  let queueTail: Promise<unknown> = Promise.resolve();

  async function executeTask(task: unknown): Promise<TaskResponse> {
    try {
      runner ??= createRunner?.();
      return { result: await resolveTaskOutput(runner?.(task as never)) };
    } catch (error) {
      return { error: serializeError(error) };
    }
  }

  const service: WorkerService = {
    openJob(jobName, input) {
      createRunner = () => jobs[jobName](input as never);
    },
    runTask(task) {
      // Tasks of one job share its scratch memory, so they run sequentially.
      const response = queueTail.then(() => executeTask(task));
      // Yield so that the response is posted, and the pool sends more, before the next task starts.
      queueTail = response.then(yieldToEventLoop, yieldToEventLoop);
      return response;
    },
    closeJob() {
      const closedRunner = runner;
      createRunner = runner = undefined;
      queueTail = queueTail.then(() => closedRunner?.end?.());
    },
  };

  markAsPoolWorker();
  const parent = (getNodeThreads()?.parentPort ?? globalThis) as EventTarget;
  parent.addEventListener("message", (event) => expose(service, (event as MessageEvent).data));
}
