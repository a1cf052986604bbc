// The ways to run one task: on the calling thread, on a worker, or on a worker with a fallback.
import { isTunekitError } from "@tunekit/linalg";
import { resolveTaskOutput, type TaskRunner } from "./job.js";
import { checkpoint, yieldToEventLoop } from "./steps.js";
import type { WorkerConnection } from "./worker-connection.js";

/** One thread of a job. */
export interface TaskExecutor<Task, Result> {
  /** Resolves once the thread can start a task. */
  ready: Promise<void>;
  /** Queues `task`. A worker receives `pack(task)` instead, if `pack` is given. */
  run(task: Task, pack?: (task: Task) => Task): Promise<Result>;
}

/** A script that loads but is not the pool's never answers. Normal startup takes under a second. */
const STARTUP_TIMEOUT_MS = 10_000;

/** Runs tasks sequentially on the calling thread. With workers, it reads their messages between tasks. */
export function createLocalExecutor<Task, Result>(
  runner: TaskRunner<Task, Result>,
  hasWorkers: boolean,
  signal: AbortSignal,
): TaskExecutor<Task, Result> {
  let queueTail: Promise<unknown> = Promise.resolve();
  return {
    ready: Promise.resolve(),
    run(task) {
      const result = queueTail.then(async () => {
        await (hasWorkers ? yieldToEventLoop() : checkpoint());
        signal.throwIfAborted();
        return resolveTaskOutput(runner(task, signal), signal);
      });
      queueTail = result.catch(() => undefined);
      return result;
    },
  };
}

/** Sends `input` to `worker`, and runs tasks there. */
export function createRemoteExecutor<Task, Result>(
  worker: WorkerConnection,
  jobName: string,
  input: unknown,
  onError: (error: unknown) => void,
): TaskExecutor<Task, Result> {
  const opened = worker.openJob(jobName, input);
  opened.catch(onError);
  return {
    // Messages are ordered, so a running worker can be sent tasks before it acknowledges the input.
    ready: worker.hasStarted ? Promise.resolve() : opened,
    run: (task, pack) => worker.runTask(pack?.(task) ?? task) as Promise<Result>,
  };
}

/** Whether `error` or one of its causes reports that a thread could not get Wasm or memory. */
function isResourceError(error: unknown): boolean {
  if (!isTunekitError(error)) return false;
  return ["wasm_unavailable", "too_large"].includes(error.code) || isResourceError(error.cause);
}

/** Runs tasks on `remote`, or on `local` if `worker` fails to start or lacks resources. */
export function createFallbackExecutor<Task, Result>(
  worker: WorkerConnection,
  remote: TaskExecutor<Task, Result>,
  local: TaskExecutor<Task, Result>,
): TaskExecutor<Task, Result> {
  const timer = setTimeout(() => {
    if (!worker.hasStarted) worker.reportFailure(`did not start in ${STARTUP_TIMEOUT_MS} ms`);
  }, STARTUP_TIMEOUT_MS);
  timer.unref?.();
  let isUsable = true;
  return {
    ready: remote.ready
      .catch(() => {
        isUsable = false;
      })
      .finally(() => clearTimeout(timer)),
    async run(task, pack) {
      if (!isUsable) return local.run(task);
      try {
        return await remote.run(task, pack);
      } catch (error) {
        // A task that ended its worker could end the calling thread too.
        if (!worker.isAlive) throw error;
        // An error of a user-defined class cannot cross threads, so reproduce it on this one.
        const result = await local.run(task);
        if (!isResourceError(error)) throw error;
        isUsable = false;
        return result;
      }
    },
  };
}
