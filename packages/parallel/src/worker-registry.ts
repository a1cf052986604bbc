// The workers of every pool, so that one limit covers all packages.
import { type StartWorker, WorkerConnection } from "./worker-connection.js";

/** Long enough for consecutive fits to reuse a worker, and short enough to return its memory soon. */
const IDLE_TIMEOUT_MS = 5000;

const busyWorkers = new Set<WorkerConnection>();
/** Each idle worker and its termination timer, least recently used first. */
const idleWorkers = new Map<WorkerConnection, ReturnType<typeof setTimeout>>();

function removeIdleWorker(worker: WorkerConnection): WorkerConnection {
  clearTimeout(idleWorkers.get(worker));
  idleWorkers.delete(worker);
  return worker;
}

/** Returns how many workers are assigned to a job. */
export function countBusyWorkers(): number {
  return busyWorkers.size;
}

/** Reuses or starts a worker. Other pools' idle workers are terminated to stay within `limit`. */
export function acquireWorker(start: StartWorker, limit: number): WorkerConnection {
  const reusable = idleWorkers.keys().find((idle) => idle.start === start && idle.isAlive);
  for (const idle of reusable ? [] : idleWorkers.keys()) {
    if (busyWorkers.size + idleWorkers.size >= limit) removeIdleWorker(idle).terminate();
  }
  const worker = reusable ? removeIdleWorker(reusable) : new WorkerConnection(start);
  busyWorkers.add(worker);
  return worker;
}

/** Closes the worker's job, and keeps the worker for reuse until the idle timeout. */
export function releaseWorker(worker: WorkerConnection): void {
  busyWorkers.delete(worker);
  if (!worker.isAlive) return;
  worker.closeJob();
  const timer = setTimeout(() => removeIdleWorker(worker).terminate(), IDLE_TIMEOUT_MS);
  timer.unref?.();
  idleWorkers.set(worker, timer);
}
