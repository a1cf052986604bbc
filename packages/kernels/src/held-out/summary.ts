import { TunekitError, type VectorInput } from "@tunekit/linalg";
import { type RunOptions, runAsync, type Steps } from "@tunekit/parallel";
import { pool } from "../pool.js";
import {
  describeParts,
  hasAnalyticGradient,
  type Smoother,
  toParams,
} from "../smoothing/smoother.js";
import type { Averages } from "../smoothing/weighted-sum-accumulator.js";
import { BinnedAverages } from "./binned-averages.js";
import type { Histograms } from "./distance-binner.js";

type ExactPass = (params: Float64Array) => Steps<Averages>;

/** Held-out averages at any parameters, from distance histograms. `HeldOut.summarize` creates it. */
export class Summary {
  /** Whether it stores every distance, and so equals the exact averages. */
  readonly exact: boolean;
  readonly #smoother: Smoother;
  #source?: BinnedAverages | ExactPass;

  constructor(smoother: Smoother, exact: boolean, source: Histograms[] | ExactPass) {
    const { parts, sample } = smoother;
    this.exact = exact;
    this.#smoother = smoother;
    this.#source = Array.isArray(source)
      ? new BinnedAverages(source, parts, sample.blocks.length)
      : source;
  }

  /** The averages at `params`. Run the steps with `runSync` or `runAsync`. */
  average(params: VectorInput, options?: { gradient?: boolean }): Steps<Averages> {
    const gradient = Boolean(options?.gradient);
    if (gradient && !hasAnalyticGradient(this.#smoother.parts)) {
      const message =
        "Summary.average: a gradient needs a kernel with a derivative, and the built-in adapter and aggregator.";
      throw new TunekitError("unsupported", message);
    }
    const source = this.#source;
    if (!source)
      throw new TunekitError("unsupported", "Summary.average: the summary has been closed.");
    const validated = this.#validateParams(params);
    return source instanceof BinnedAverages
      ? source.computeAverages(validated, gradient)
      : source(validated);
  }

  /** Calls `callback` with a function that evaluates many parameter vectors, on workers if possible. */
  withThreads<T>(
    options: RunOptions,
    callback: (averageAll: (paramSets: VectorInput[]) => Promise<Averages[]>) => Promise<T>,
  ): Promise<T> {
    const parts = describeParts(this.#smoother.parts);
    if (parts && this.#source instanceof BinnedAverages) {
      const histograms = this.#source.copyHistograms();
      const input = { histograms, parts, blockCount: this.#smoother.sample.blocks.length };
      return pool.withCrew("computeBinnedAverages", input, options, (workers) =>
        callback((paramSets) =>
          workers.map(paramSets.map((params) => this.#validateParams(params))),
        ),
      );
    }
    return callback(async (paramSets) => {
      const results: Averages[] = [];
      for (const params of paramSets)
        results.push(await runAsync(this.average(params), options.signal));
      return results;
    });
  }

  /** Releases its memory. No steps may still be running. Calling it is optional. */
  close(): void {
    if (this.#source instanceof BinnedAverages) this.#source.workspace.release();
    this.#source = undefined;
  }

  #validateParams(params: VectorInput): Float64Array {
    return toParams("Summary.average: params", params, this.#smoother);
  }
}
