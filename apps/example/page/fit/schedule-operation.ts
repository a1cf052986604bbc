// Runs operations one at a time, and manages the status line, the Cancel button and the error message.
import { getElement } from "../dom.js";

const statusLine = getElement("status");
const errorMessage = getElement("fault");
const cancelButton = getElement<HTMLButtonElement>("cancel");

/**
 * Maps the option names in the library's error messages, such as `dateOrder`, to the page's labels.
 */
const CONTROL_LABELS: Record<string, string> = {
  separator: "“Separator”",
  decimal: "“Decimal mark”",
  dateOrder: "“Date order”",
  encoding: "“Encoding”",
  headerLine: "“Header line”",
  sheet: "“Workbook sheet”",
  timeColumn: "“Time column”",
  groups: "“Group column”",
  weightColumn: "“Weight column”",
  gzip: "end its name in .gz",
  numeric: "the “numbers” column type",
  categorical: "the “categories” column type",
  text: "the “text” column type",
  ignore: "the “leave out” column type",
};

/** The settings of {@link scheduleOperation}. */
interface OperationOptions {
  canCancel?: boolean;
  /** The form whose controls an error message refers to. */
  formId?: string;
}

/** Does an operation's work, and resolves to the status to show. It must stop when `signal` aborts. */
export type Operation = (signal: AbortSignal) => Promise<string>;

let queue = Promise.resolve();

/** Aborts the running operation and the queued ones. */
let abortController = new AbortController();

/** Shows an error message, and expands the section with the controls that it names. */
export function showError(message: string, formId = "fit-form"): void {
  errorMessage.textContent = message.replace(/`(\w+)`/g, (quoted, option) => {
    if (!Object.hasOwn(CONTROL_LABELS, option)) return quoted;
    const section = getElement(formId).querySelector(`[name="${option}"]`)?.closest("details");
    (section ?? getElement<HTMLDetailsElement>("preview")).open = true;
    return CONTROL_LABELS[option];
  });
  errorMessage.scrollIntoView({ block: "nearest" });
}

/**
 * Queues `execute` after the earlier operations. The status line shows `statusText` while it runs, and
 * then the string that it resolves to. The result resolves when it has ended, in any way.
 */
export function scheduleOperation(
  statusText: string,
  execute: Operation,
  { canCancel = true, formId }: OperationOptions = {},
): Promise<void> {
  const { signal } = canCancel ? abortController : new AbortController();
  queue = queue.then(async () => {
    if (signal.aborted) return;
    const previousFocus = document.activeElement as HTMLElement;
    errorMessage.textContent = "";
    statusLine.textContent = `${statusText}…`;
    cancelButton.hidden = !canCancel;
    try {
      statusLine.textContent = await execute(signal);
    } catch (error) {
      statusLine.textContent = signal.aborted ? "Cancelled." : "";
      if (!signal.aborted) showError((error as Error).message, formId);
    }
    if (document.activeElement === cancelButton) previousFocus.focus({ preventScroll: true });
    cancelButton.hidden = true;
  });
  return queue;
}

/** Resolves to the result of `start`, unless `signal` aborts. That calls `stop`, and rejects at once. */
export async function runUntilAborted<T>(
  signal: AbortSignal,
  start: () => Promise<T>,
  stop: () => void,
): Promise<T> {
  signal.throwIfAborted();
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  const abort = (): void => {
    stop();
    reject(signal.reason);
  };
  signal.addEventListener("abort", abort);
  try {
    return await Promise.race([start(), aborted]);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

cancelButton.addEventListener("click", () => {
  abortController.abort();
  abortController = new AbortController();
});
