import { type Rule, rule } from "@tunekit/options";

interface NodeThreads {
  Worker: new (url: URL, options: object) => object;
  parentPort: unknown;
}

/** Returns `node:worker_threads` without an import that bundlers follow; `undefined` in browsers. */
export function getNodeThreads(): NodeThreads | undefined {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}

/** Above this, copying the input to another worker usually costs more than the worker saves. */
const MAX_DEFAULT_THREADS = 8;

/** About twice the cost of starting a worker, loading its modules and JIT-compiling them. */
const MIN_MS_PER_THREAD = 120;

let isPoolWorker = false;

/** Marks this thread as a pool's worker, so that its tasks start no nested workers. */
export function markAsPoolWorker(): void {
  isPoolWorker = true;
}

/** Returns the number of logical cores, up to `MAX_DEFAULT_THREADS`. */
export function getDefaultThreadLimit(): number {
  return Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MAX_DEFAULT_THREADS);
}

/**
 * Returns the thread count, the calling thread included, for work that takes one thread about
 * `estimatedMs`. A `requested` count is returned unchanged, except inside a worker.
 */
export function chooseThreads(requested: number | undefined, estimatedMs: number): number {
  if (isPoolWorker) return 1;
  if (requested !== undefined) return requested;
  const usefulCount = Math.ceil(estimatedMs / MIN_MS_PER_THREAD);
  return usefulCount > 1 ? Math.min(usefulCount, getDefaultThreadLimit()) : 1;
}

/** Creates the rule that validates a `threads` option. */
export function createThreadsRule(): Rule<number | undefined> {
  return rule.optional(rule.integer({ min: 1, max: 256 }));
}
