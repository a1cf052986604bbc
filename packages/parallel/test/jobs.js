import { threadId } from "node:worker_threads";
import { TunekitError } from "@tunekit/linalg";

let endCount = 0;

export class CustomError extends RangeError {
  name = "CustomError";
  code = "E_CUSTOM";
  uncloneable = () => undefined;
}

export const jobs = {
  scale: (factor) => (x) => factor * x,
  getThreadId: () => () => threadId,
  accumulate: () => {
    const totals = [];
    return ({ index, amount }) => (totals[index] = (totals[index] ?? 0) + amount);
  },
  /** Each task returns how many of these jobs its thread has ended. */
  countEnds: () => Object.assign(() => endCount, { end: () => endCount++ }),
  /** Fails in a worker as the task specifies, and returns "local" in the calling thread. */
  failInWorker: (callerId) => (mode) => {
    if (threadId === callerId) return "local";
    if (mode === "exit") process.exit(3);
    if (mode === "typed") throw new TunekitError("numerical", "Overflow.");
    if (mode === "plain") throw new RangeError("Out of range.");
    if (mode === "memory") throw new TunekitError("too_large", "Out of memory.");
    if (mode === "nested") {
      const cause = new CustomError("Inner.");
      cause.cause = new TunekitError("part_failed", "Outer.", { cause });
      throw cause.cause;
    }
    for (;;);
  },
  throwIfTrue: () => (shouldThrow) => {
    if (shouldThrow) throw new CustomError("Custom.");
  },
  loopForever: () =>
    function* () {
      for (;;) yield;
    },
};
