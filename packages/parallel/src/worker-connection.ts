import { TunekitError } from "@tunekit/linalg";
import { type Remote, wrap } from "comlink";
import { getNodeThreads } from "./platform.js";
import { deserializeError } from "./serialized-error.js";
import type { WorkerService } from "./serve.js";

/**
 * Starts a package's worker. Bundlers detect a worker only by the literal `new Worker(new URL(…))`,
 * so each package writes that expression itself. `NodeWorker` is passed in Node only.
 */
export type StartWorker = (NodeWorker?: new (url: URL) => object) => object;

/** The union of the Node and browser worker interfaces. */
interface PlatformWorker {
  postMessage(message: unknown, transfer: Transferable[]): void;
  terminate(): unknown;
  addEventListener?(type: "error", listener: (event: ErrorEvent) => void): void;
  on?(type: "error" | "exit", listener: (cause: Error | number) => void): void;
  ref?(): void;
  unref?(): void;
}

function createWorker(start: StartWorker): PlatformWorker {
  const NodeWorker = getNodeThreads()?.Worker;
  if (!NodeWorker) return start() as PlatformWorker;
  return start(
    class extends NodeWorker {
      constructor(url: URL) {
        // Inherited flags, such as --input-type, can stop a worker from starting.
        super(url, { execArgv: [] });
      }
    },
  ) as PlatformWorker;
}

/** One worker. Its failure rejects every call, and it keeps Node alive only during a call. */
export class WorkerConnection {
  readonly start: StartWorker;
  /** Whether the worker has loaded its modules and answered a call. */
  hasStarted = false;
  /** Set if the worker failed by itself before it started, as when the host forbids workers. */
  startupError?: TunekitError;
  readonly #worker?: PlatformWorker;
  readonly #port: MessagePort & { unref?(): void };
  readonly #service: Remote<WorkerService>;
  readonly #pendingRejections = new Set<(reason: unknown) => void>();
  #terminationReason: unknown;

  constructor(start: StartWorker) {
    this.start = start;
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.#service = wrap<WorkerService>(port1);
    try {
      this.#worker = createWorker(start);
      this.#worker.postMessage(port2, [port2]);
    } catch (error) {
      this.reportFailure(`could not start: ${(error as Error)?.message}`, error);
      return;
    }
    this.#worker.on?.("error", (error) =>
      this.reportFailure(`failed: ${(error as Error)?.message}`, error),
    );
    this.#worker.on?.("exit", (code) => this.reportFailure(`exited with code ${code}`, code));
    this.#worker.addEventListener?.("error", (event) => {
      // Otherwise the browser also reports it to the page as an uncaught error.
      event.preventDefault();
      this.reportFailure(`failed: ${event.message ?? "its script did not load"}`, event);
    });
    this.#port.unref?.();
    this.#worker.unref?.();
  }

  get isAlive(): boolean {
    return this.#terminationReason === undefined;
  }

  /** Sets the job for subsequent tasks. It resolves once the worker has received `input`. */
  async openJob(jobName: string, input: unknown): Promise<void> {
    await this.#trackCall(() => this.#service.openJob(jobName, input));
    this.hasStarted = true;
  }

  async runTask(task: unknown): Promise<unknown> {
    const response = await this.#trackCall(async () => this.#service.runTask(task));
    if ("error" in response) throw deserializeError(response.error);
    return response.result;
  }

  /** Releases the job's data, and abandons pending calls. */
  closeJob(): void {
    void this.#service.closeJob();
    this.#pendingRejections.clear();
    this.#worker?.unref?.();
  }

  /** Terminates the worker with a `worker_failed` error. */
  reportFailure(description: string, cause?: unknown): void {
    const error = new TunekitError("worker_failed", `A worker thread ${description}.`, { cause });
    if (this.isAlive && !this.hasStarted) this.startupError = error;
    this.terminate(error);
  }

  /** Terminates the worker immediately, and rejects its calls with `reason`. */
  terminate(reason: unknown = new TunekitError("worker_failed", "The worker was stopped.")): void {
    if (!this.isAlive) return;
    this.#terminationReason = reason;
    for (const reject of this.#pendingRejections) reject(reason);
    this.#port.close();
    this.#worker?.terminate();
  }

  async #trackCall<T>(sendCall: () => Promise<T>): Promise<T> {
    if (!this.isAlive) throw this.#terminationReason;
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.#pendingRejections.add(reject);
    this.#worker?.ref?.();
    try {
      sendCall().then(resolve, reject);
      return await promise;
    } finally {
      this.#pendingRejections.delete(reject);
      if (this.#pendingRejections.size === 0) this.#worker?.unref?.();
    }
  }
}
