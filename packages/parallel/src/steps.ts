/** A generator that yields wherever it can pause, so one loop serves sync and async callers. */
export type Steps<T> = Generator<void, T, void>;

/** The time slice between yields to the event loop: under one frame at 60 Hz. */
const SLICE_MS = 10;

let sliceStart = 0;

/** Uses `Date`, since Node takes milliseconds to load `performance`. That clock can move backward. */
const isSliceExpired = (): boolean => Math.abs(Date.now() - sliceStart) >= SLICE_MS;

/** Lets timers, messages and abort events run. */
export async function yieldToEventLoop(): Promise<void> {
  await new Promise<void>((resolve) => {
    if (globalThis.setImmediate) return void globalThis.setImmediate(resolve);
    // Browsers delay nested timers by 4 ms, and by a second in a hidden tab; messages are not delayed.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
  sliceStart = Date.now();
}

/** Yields to the event loop if the time slice has expired, and throws if `signal` is aborted. */
export async function checkpoint(signal?: AbortSignal): Promise<void> {
  if (isSliceExpired()) await yieldToEventLoop();
  signal?.throwIfAborted();
}

/** Runs `steps` to completion without pausing. */
export function runSync<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Runs `steps` to completion, yielding once per time slice. An abort rejects with its reason. */
export async function runAsync<T>(steps: Steps<T>, signal?: AbortSignal): Promise<T> {
  try {
    for (;;) {
      signal?.throwIfAborted();
      const step = steps.next();
      if (step.done) return step.value;
      if (isSliceExpired()) await yieldToEventLoop();
    }
  } finally {
    steps.return(undefined as T);
  }
}
