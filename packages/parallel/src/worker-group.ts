import type { TaskExecutor } from "./executors.js";

/** How {@link Crew.map} assigns tasks to threads. */
export interface MapOptions<Task = unknown> {
  /**
   * Always run task i on thread i mod the thread count, for a job that keeps state per task between
   * calls, such as a fold's warm start. Otherwise each task goes to the first free thread.
   */
  pinned?: boolean;
  /** Converts a task before it is sent to a worker, so that data is copied only for those tasks. */
  pack?: (task: Task) => Task;
  /** Called after each task, with the number of finished tasks. */
  onDone?: (finishedCount: number) => void;
}

/** The threads assigned to one job: the calling thread and zero or more workers. */
export interface Crew<Task, Result> {
  /** Returns the results in the order of `tasks`. Await one call before making the next. */
  map(tasks: readonly Task[], options?: MapOptions<Task>): Promise<Result[]>;
  /** The calling thread and then the workers, for a custom scheduler. */
  readonly seats: readonly TaskExecutor<Task, Result>[];
}

/** Schedules tasks on `executors`, the first being the calling thread. A failure calls `abortJob`. */
export function createWorkerGroup<Task, Result>(
  executors: readonly TaskExecutor<Task, Result>[],
  signal: AbortSignal,
  abortJob: (error: unknown) => void,
): Crew<Task, Result> {
  const threadCount = executors.length;

  async function map(tasks: readonly Task[], options: MapOptions<Task> = {}): Promise<Result[]> {
    const results = new Array<Result>(tasks.length);
    const completion = Promise.withResolvers<void>();
    let nextIndex = 0;
    let finishedCount = 0;

    /** Yields task indices for one thread on demand, leaving the last `reservedCount` to others. */
    function* claimTasks(threadIndex: number, reservedCount = 0): Generator<number> {
      if (options.pinned) for (let i = threadIndex; i < tasks.length; i += threadCount) yield i;
      else while (nextIndex < tasks.length - reservedCount) yield nextIndex++;
    }

    async function runTasks(
      executor: TaskExecutor<Task, Result>,
      indices: Iterable<number>,
    ): Promise<void> {
      for (const i of indices) {
        results[i] = await executor.run(tasks[i], options.pack);
        finishedCount++;
        options.onDone?.(finishedCount);
        if (finishedCount === tasks.length) completion.resolve();
      }
    }

    const remoteLoops = executors.slice(1).map(async (executor, workerIndex) => {
      await executor.ready;
      const indices = claimTasks(workerIndex + 1);
      // Keep a second task queued, or the worker would idle while the calling thread computes.
      const prefetched = options.pinned ? indices : claimTasks(0, threadCount);
      await Promise.all([runTasks(executor, indices), runTasks(executor, prefetched)]);
    });
    const localLoop = runTasks(executors[0], claimTasks(0));

    try {
      // Do not wait for a worker that is still starting when all tasks have finished.
      await Promise.race([completion.promise, Promise.all([localLoop, ...remoteLoops])]);
      signal.throwIfAborted();
    } catch (error) {
      abortJob(error);
      throw error;
    }
    return results;
  }

  return { map, seats: executors };
}
