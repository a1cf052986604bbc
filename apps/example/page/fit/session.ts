// The page's side of the worker that holds the table and the fits.
import { wrap } from "comlink";
import { runUntilAborted, showError } from "./schedule-operation.js";
import type { Session } from "./worker.js";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
worker.addEventListener("error", () =>
  showError("The page's worker stopped. Reload the page to go on."),
);

/** The proxy of the worker. */
export const session = wrap<Session>(worker);

/** Calls a method of `session` through `start`, and aborts its work when `signal` aborts. */
export function callSession<T>(signal: AbortSignal, start: () => Promise<T>): Promise<T> {
  return runUntilAborted(signal, start, () => session.abortWork());
}
