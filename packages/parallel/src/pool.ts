import { readOptions, rule } from "@tunekit/options";
import { createFallbackExecutor, createLocalExecutor, createRemoteExecutor } from "./executors.js";
import type { Job, Jobs } from "./job.js";
import { createThreadsRule, getDefaultThreadLimit } from "./platform.js";
import type { StartWorker, WorkerConnection } from "./worker-connection.js";
import { type Crew, createWorkerGroup, type MapOptions } from "./worker-group.js";
import { acquireWorker, countBusyWorkers, releaseWorker } from "./worker-registry.js";

/** The options of one job. */
export interface RunOptions {
  /** The thread count, the calling thread included. The default, 1, starts no worker. */
  threads?: number;
  /** Rejects the job with the signal's reason, and terminates only this job's workers. */
  signal?: AbortSignal;
}

/** The options of a {@link Pool}. */
interface PoolOptions {
  /**
   * Makes `threads` an upper bound. The calling thread runs the tasks of a worker that cannot start,
   * and concurrent jobs share one worker limit: the core count up to 8, or `threads` − 1 if larger.
   */
  optionalWorkers?: boolean;
}

type InputOf<J extends Jobs[string]> = Parameters<J>[0];
type TaskOf<J extends Jobs[string]> = Parameters<ReturnType<J>>[0];
type Settled<O> = O extends Generator<void, infer Result> ? Result : Awaited<O>;
type ResultOf<J extends Jobs[string]> = Settled<ReturnType<ReturnType<J>>>;

/** Start functions whose worker failed to start. Pools with optional workers do not retry them. */
const failedStarts = new WeakSet<StartWorker>();

/** Assigns workers to jobs. Workers start on demand, and idle ones never keep a process alive. */
export class Pool<J extends Jobs> {
  readonly #jobs: J;
  readonly #start: StartWorker;
  readonly #hasOptionalWorkers: boolean;

  /**
   * `start` must start a worker whose entry calls `serve` with at least these jobs. Pools with the
   * same `start` share their workers.
   */
  constructor(jobs: J, start: StartWorker, { optionalWorkers = false }: PoolOptions = {}) {
    this.#jobs = jobs;
    this.#start = start;
    this.#hasOptionalWorkers = optionalWorkers;
  }

  /** Runs one list of tasks, and returns their results in order. */
  map<Name extends keyof J & string>(
    jobName: Name,
    input: InputOf<J[Name]>,
    tasks: readonly TaskOf<J[Name]>[],
    { onDone, pack, ...options }: RunOptions & Omit<MapOptions<TaskOf<J[Name]>>, "pinned"> = {},
  ): Promise<ResultOf<J[Name]>[]> {
    const threads = Math.min(options.threads ?? 1, Math.max(1, tasks.length));
    return this.withCrew(jobName, input, { ...options, threads }, (group) =>
      group.map(tasks, { onDone, pack }),
    );
  }

  /** Sends `input` to each thread once, for a `callback` that runs many lists of tasks against it. */
  async withCrew<Name extends keyof J & string, T>(
    jobName: Name,
    input: InputOf<J[Name]>,
    options: RunOptions,
    callback: (group: Crew<TaskOf<J[Name]>, ResultOf<J[Name]>>) => Promise<T>,
  ): Promise<T> {
    const { threads = 1, signal: callerSignal } = readOptions<RunOptions>("Pool", options, {
      threads: createThreadsRule(),
      signal: rule.optional(rule.signal()),
    });
    callerSignal?.throwIfAborted();
    const failure = new AbortController();
    const signal = callerSignal ? AbortSignal.any([callerSignal, failure.signal]) : failure.signal;
    const abortJob = (error: unknown): void => failure.abort(error);
    const workers = this.#acquireWorkers(threads - 1);
    const terminateWorkers = (): void => {
      for (const worker of workers) worker.terminate(signal.reason);
    };
    signal.addEventListener("abort", terminateWorkers);
    try {
      // The input is sent first, so that the workers load while this thread prepares its runner.
      const remotes = workers.map((worker) =>
        createRemoteExecutor<unknown, ResultOf<J[Name]>>(worker, jobName, input, (error) => {
          if (!(this.#hasOptionalWorkers && worker.startupError)) abortJob(error);
        }),
      );
      const job = this.#jobs[jobName] as unknown as Job<unknown, unknown, ResultOf<J[Name]>>;
      const runner = job(input);
      const local = createLocalExecutor(runner, workers.length > 0, signal);
      const executors = this.#hasOptionalWorkers
        ? remotes.map((remote, i) => createFallbackExecutor(workers[i], remote, local))
        : remotes;
      const result = await callback(createWorkerGroup([local, ...executors], signal, abortJob));
      runner.end?.();
      return result;
    } catch (error) {
      abortJob(error);
      throw error;
    } finally {
      signal.removeEventListener("abort", terminateWorkers);
      if (workers.some((worker) => worker.startupError)) failedStarts.add(this.#start);
      for (const worker of workers) releaseWorker(worker);
    }
  }

  #acquireWorkers(requestedCount: number): WorkerConnection[] {
    if (requestedCount === 0) return [];
    const limit = Math.max(getDefaultThreadLimit(), requestedCount);
    const freeCount = failedStarts.has(this.#start) ? 0 : limit - countBusyWorkers();
    const length = this.#hasOptionalWorkers ? Math.min(requestedCount, freeCount) : requestedCount;
    return Array.from({ length }, () => acquireWorker(this.#start, limit));
  }
}
