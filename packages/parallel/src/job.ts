import { runAsync, type Steps } from "./steps.js";

/** A task's return value: its result, a promise of it, or a generator that computes it. */
type TaskOutput<Result> = Result | Promise<Result> | Steps<Result>;

/**
 * Work that can be divided between threads. Each thread calls the job once with the `input` that all
 * tasks share, and receives the function that runs one task. Inputs, tasks and results are copied
 * between threads by structured clone, so class instances arrive as plain objects.
 */
export type Job<Input, Task, Result> = (input: Input) => TaskRunner<Task, Result>;

/** Runs one task. `end` is called after the thread's last task, unless the job failed. */
export type TaskRunner<Task, Result> = ((
  task: Task,
  signal?: AbortSignal,
) => TaskOutput<Result>) & {
  end?(): void;
};

/** A package's jobs, by name. */
export type Jobs = Record<string, Job<never, never, unknown>>;

/** Awaits a promise or runs a generator to completion, and returns the result. */
export async function resolveTaskOutput<Result>(
  output: TaskOutput<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const isGenerator = Object.prototype.toString.call(output) === "[object Generator]";
  return isGenerator ? runAsync(output as Steps<Result>, signal) : (output as Result);
}
