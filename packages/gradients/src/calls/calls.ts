import { TunekitError } from "@tunekit/linalg";
import { checkpoint } from "@tunekit/parallel";

/**
 * A computation that calls user functions. It yields each return value and is resumed with the
 * resolved value, so one implementation serves synchronous and asynchronous callers.
 */
export type Calls<T> = Generator<unknown, T, unknown>;

/** Runs `calls` synchronously. If a user function returns a promise, it throws. */
export function callSync<T>(caller: string, calls: Calls<T>): T {
  let step = calls.next();
  while (!step.done) {
    if (step.value instanceof Promise) {
      // The promise is never awaited, so prevent an unhandled rejection.
      step.value.catch(() => undefined);
      const message = `${caller}: the function returned a promise. Use ${caller}Async.`;
      throw new TunekitError("invalid_input", message);
    }
    step = calls.next(step.value);
  }
  return step.value;
}

/** Runs `calls`, yielding to the event loop. An abort rejects without awaiting a pending call. */
export async function callAsync<T>(calls: Calls<T>, signal?: AbortSignal): Promise<T> {
  let rejectPending: (reason: unknown) => void = () => undefined;
  const abort = (): void => rejectPending(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", abort);
  try {
    let step = calls.next();
    while (!step.done) {
      const pending = step.value;
      const settled = await new Promise((resolve, reject) => {
        rejectPending = reject;
        Promise.resolve(pending).then(resolve, reject);
        signal?.throwIfAborted();
      });
      await checkpoint(signal);
      step = calls.next(settled);
    }
    return step.value;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
