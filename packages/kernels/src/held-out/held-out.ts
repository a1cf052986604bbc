import { TunekitError, toIndices, type VectorInput } from "@tunekit/linalg";
import { describePart, readOptions, rule } from "@tunekit/options";
import { chooseThreads, createThreadsRule, type RunOptions } from "@tunekit/parallel";
import { type Chunk, jobs, type PassInput } from "../jobs.js";
import { pool } from "../pool.js";
import {
  createSmootherRules,
  describeParts,
  type Smoother,
  type SmootherFields,
  type SmootherOptions,
  toParams,
  toSmoother,
} from "../smoothing/smoother.js";
import { type Averages, createAverages } from "../smoothing/weighted-sum-accumulator.js";
import { Summary } from "./summary.js";
import { computeTypicalDistances } from "./typical-distances.js";

/** The options of {@link HeldOut}. */
export interface HeldOutOptions extends SmootherOptions {
  /** Each `val` row is averaged from its fold's `train` rows. Results list them fold after fold. */
  folds: readonly { train: VectorInput; val: VectorInput }[];
}

/** The options of a pass. By default, the thread count depends on its estimated cost. */
export interface PassOptions extends RunOptions {
  onProgress?: (done: number, total: number) => void;
}

/** Up to this many pairs, a summary stores every distance, since binning would save little. */
const MAX_EXACT_PAIRS = 100_000;
/** A pair costs one operation per column plus this overhead. A task takes about 10 ms. */
const PAIR_OVERHEAD = 16;
const OPERATIONS_PER_TASK = 4e7;
const OPERATIONS_PER_MS = 4e6;

function concatenateAverages(chunkResults: Averages[]): Averages {
  const rows = chunkResults.reduce((sum, { empty }) => sum + empty.length, 0);
  const targetCount = chunkResults[0].values.length / chunkResults[0].empty.length;
  const result = createAverages(rows, targetCount);
  let row = 0;
  for (const { values, empty } of chunkResults) {
    for (let c = 0, at = 0; c < targetCount; c++, at += empty.length) {
      result.values.set(values.subarray(at, at + empty.length), c * rows + row);
    }
    result.empty.set(empty, row);
    row += empty.length;
  }
  return result;
}

/**
 * Cross-validated kernel averages, in blocked passes that never hold a distance per pair of rows.
 * It reads its data when a pass runs, so do not modify the data until then.
 */
export class HeldOut {
  readonly #smoother: Smoother;
  readonly #input: PassInput;
  readonly #chunks: Chunk[] = [];
  #pairCount = 0;
  #typicalDistances?: number[];

  constructor(options: HeldOutOptions) {
    const fields = readOptions<SmootherFields & Pick<HeldOutOptions, "folds">>("HeldOut", options, {
      ...createSmootherRules(),
      folds: rule.list(rule.unchecked()),
    });
    this.#smoother = toSmoother("HeldOut", fields);
    const { sample, parts } = this.#smoother;
    const { rows, columns } = sample.points;
    const trainingRows = fields.folds.map((given, fold) => {
      const train = toIndices(`HeldOut: folds[${fold}].train`, given?.train, rows);
      const val = toIndices(`HeldOut: folds[${fold}].val`, given.val, rows);
      if (train.length > rows) {
        const message = `HeldOut: folds[${fold}].train has ${train.length} rows, but there are only ${rows}.`;
        throw new TunekitError("invalid_input", message);
      }
      const size = Math.ceil(OPERATIONS_PER_TASK / (train.length * (columns + PAIR_OVERHEAD)));
      for (let at = 0; at < val.length; at += size) {
        this.#chunks.push({ fold, rows: val.slice(at, at + size) });
      }
      this.#pairCount += train.length * val.length;
      return train;
    });
    this.#input = { sample, parts: describeParts(parts) ?? parts, trainingRows };
  }

  /** The median distance between distinct points in each block, or 1 if all points are equal. */
  get typicalDistances(): number[] {
    this.#typicalDistances ??= computeTypicalDistances(this.#smoother);
    return [...this.#typicalDistances];
  }

  /** The exact averages. */
  async average(params: VectorInput, options?: PassOptions): Promise<Averages> {
    const validated = toParams("HeldOut.average: params", params, this.#smoother);
    const tasks = this.#chunks.map((chunk) => ({ ...chunk, params: validated }));
    const run = this.#readPassOptions("average", options);
    return concatenateAverages(await pool.map("computeExactAverages", this.#input, tasks, run));
  }

  /**
   * Bins each validation row's distances in one pass, after which any parameters cost only the bins.
   * A custom aggregator needs the individual rows, so with one every call is an exact pass.
   */
  async summarize(options?: PassOptions): Promise<Summary> {
    const run = this.#readPassOptions("summarize", options);
    if (!describePart(this.#smoother.parts.aggregator)) {
      const pass = jobs.computeExactAverages(this.#input);
      const chunks = this.#chunks;
      return new Summary(this.#smoother, true, function* (params) {
        const chunkResults: Averages[] = [];
        for (const chunk of chunks) {
          chunkResults.push(pass({ ...chunk, params }));
          yield;
        }
        return concatenateAverages(chunkResults);
      });
    }
    const isExact = this.#pairCount <= MAX_EXACT_PAIRS;
    const input = { ...this.#input, typicalDistances: this.typicalDistances, isExact };
    const histograms = await pool.map("computeHistograms", input, this.#chunks, run);
    return new Summary(this.#smoother, isExact, histograms.flat());
  }

  #readPassOptions(
    method: string,
    options?: PassOptions,
  ): RunOptions & { onDone(done: number): void } {
    const { threads, signal, onProgress } = readOptions<PassOptions>(`HeldOut.${method}`, options, {
      threads: createThreadsRule(),
      signal: rule.optional(rule.signal()),
      onProgress: rule.optional(rule.callback()),
    });
    const operations = this.#pairCount * (this.#smoother.sample.points.columns + PAIR_OVERHEAD);
    return {
      threads: describeParts(this.#smoother.parts)
        ? chooseThreads(threads, operations / OPERATIONS_PER_MS)
        : 1,
      signal,
      onDone: (done) => onProgress?.(done, this.#chunks.length),
    };
  }
}
