import { checkList } from "@tunekit/linalg";
import { type Rules, rule } from "@tunekit/options";
import { checkpoint, createThreadsRule } from "@tunekit/parallel";
import { createComplexPoint } from "../complex.js";
import type { Calls } from "./calls.js";
import { Evaluator } from "./evaluator.js";

/** Returns the objective's values at several points, in order. It may use threads of its own. */
export type Batch = (points: Float64Array[]) => Promise<ArrayLike<number>>;

/** How the independent points of a "parallel" gradient, or of a grid, are evaluated. */
export interface ConcurrencyOptions {
  /** The thread count for a module's export, or the maximum number of concurrent calls. */
  threads?: number;
  /** Evaluates the points, for example on the caller's own threads. */
  batch?: Batch;
  signal?: AbortSignal;
}

/** Creates the rules for {@link ConcurrencyOptions}. */
export function createConcurrencyRules(): Rules<ConcurrencyOptions> {
  const batch = rule.optional(rule.callback<Batch>());
  return { threads: createThreadsRule(), batch, signal: rule.optional(rule.signal()) };
}

/** Limits a batch to 32 MB, since a gradient's points take memory quadratic in the dimension. */
const MAX_BATCH_COORDINATES = 2 ** 22;

/** An {@link Evaluator} that observes an abort signal and can evaluate points concurrently. */
export class AsyncEvaluator extends Evaluator {
  readonly #options: ConcurrencyOptions;

  constructor(caller: string, f: unknown, method: unknown, options: ConcurrencyOptions) {
    super(caller, f, method === "complex" ? createComplexPoint : undefined);
    const objective = this.f;
    this.f = (x) => {
      options.signal?.throwIfAborted();
      return objective(x);
    };
    this.hasBatch = options.batch !== undefined;
    this.#options = options;
  }

  override *evaluateAll(
    count: number,
    getPoint: (k: number) => Float64Array,
    isConcurrent = false,
  ): Calls<Float64Array> {
    if (!isConcurrent || this.toComplex) return yield* super.evaluateAll(count, getPoint);
    const values = new Float64Array(count);
    const batch = this.#options.batch ?? ((points) => this.#evaluateConcurrently(points));
    for (let offset = 0; offset < count; ) {
      const points = [getPoint(offset)];
      const maxSize = Math.min(count - offset, MAX_BATCH_COORDINATES / points[0].length);
      while (points.length < maxSize) points.push(getPoint(offset + points.length));
      const size = points.length;
      this.count += size;
      const results = yield batch(points);
      checkList(`${this.caller}: the result of batch`, results, size);
      for (let k = 0; k < size; k++) values[offset++] = this.extractValue(results[k]);
    }
    return values;
  }

  async #evaluateConcurrently(points: Float64Array[]): Promise<unknown[]> {
    const { threads = points.length, signal } = this.#options;
    const results = [this.f(points[0])];
    let nextIndex = 1;
    const drainQueue = async (): Promise<void> => {
      while (nextIndex < points.length) {
        const k = nextIndex++;
        results[k] = await this.f(points[k]);
        await checkpoint(signal);
      }
    };
    // A synchronous objective gets one consumer: several would all run before an abort is seen.
    const length = results[0] instanceof Promise ? threads - 1 : 0;
    const consumers = Array.from({ length }, drainQueue);
    const firstConsumer = Promise.resolve(results[0]).then((result) => {
      results[0] = result;
      return drainQueue();
    });
    try {
      await Promise.all([firstConsumer, ...consumers]);
    } finally {
      nextIndex = points.length;
    }
    return results;
  }
}
