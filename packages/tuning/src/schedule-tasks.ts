/** A task that {@link scheduleTasks} can order. */
export interface ScheduledTask {
  /** Tasks with the same label run the same code. */
  label: string;
  /** The estimated cost of the task and of those that depend on it, in milliseconds. */
  cost: number;
}

/** The approximate time that a thread loses to JIT compilation on its first fit of a learner. */
const COMPILE_MS = 150;

/**
 * Runs `tasks`, and the dependent tasks that `runTask` returns, each on the first idle thread. The
 * order is longest processing time first (Graham, 1969). Among short tasks, a thread prefers labels
 * that it has already run, and then labels that no thread has run.
 */
export async function scheduleTasks<
  Task extends ScheduledTask,
  Thread extends { ready: Promise<void> },
>(
  tasks: readonly Task[],
  threads: readonly Thread[],
  runTask: (task: Task, thread: Thread) => Promise<Task[]>,
): Promise<void> {
  const queue = [...tasks];
  const startedLabels = new Set<string>();
  let taskCompleted = Promise.withResolvers<void>();
  let runningCount = 0;

  async function drainQueue(thread: Thread): Promise<void> {
    const compiledLabels = new Set<string>();
    const getPriority = ({ label, cost }: Task): number =>
      cost + COMPILE_MS * (compiledLabels.has(label) ? 1 : startedLabels.has(label) ? -1 : 0);
    await thread.ready;
    while (queue.length + runningCount > 0) {
      if (queue.length === 0) {
        await taskCompleted.promise;
        continue;
      }
      const task = queue.reduce((a, b) => (getPriority(b) > getPriority(a) ? b : a));
      queue.splice(queue.indexOf(task), 1);
      compiledLabels.add(task.label);
      startedLabels.add(task.label);
      runningCount++;
      queue.push(...(await runTask(task, thread)));
      runningCount--;
      taskCompleted.resolve();
      taskCompleted = Promise.withResolvers();
    }
  }

  const loops = threads.map(drainQueue);
  // The calling thread's loop ends after the last task, even if a worker is still starting.
  await Promise.race([loops[0], Promise.all(loops)]);
}
