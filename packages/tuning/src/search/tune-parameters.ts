import { formatValue, TunekitError } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { checkpoint } from "@tunekit/parallel";
import { createSearchRules, type SearchOptions } from "./search-options.js";
import type { Params, SearchSpace } from "./search-space.js";
import { Study, type StudyTrial } from "./study.js";

/** The options of {@link tuneParameters}. */
export interface TuneOptions<Space extends SearchSpace = SearchSpace> extends SearchOptions<Space> {
  /** The maximum number of calls of an async objective that run at once. Default 1. */
  concurrency?: number;
  /** Rejects the search at once, without waiting for the running trials. */
  signal?: AbortSignal;
  /** Called with each finished trial, in the order of `id`. */
  onTrial?: (trial: StudyTrial<Space>) => void;
}

/** The result of {@link tuneParameters}. */
export interface TuneResult<Space extends SearchSpace = SearchSpace> {
  /** The parameters with the lowest score. */
  params: Params<Space>;
  score: number;
  /** Every trial, failed ones included. */
  history: StudyTrial<Space>[];
  /** "exhausted" if every combination of the parameters was tried. */
  status: "max_evaluations" | "exhausted";
}

const CALLER = "tuneParameters";

/** Resolves to the objective's score, or to the error that explains why there is none. */
async function evaluateObjective(run: () => unknown): Promise<number | Error> {
  try {
    const score = await run();
    if (typeof score === "number") return score;
    return new TypeError(`The objective returned ${formatValue(score)}; expected a number.`);
  } catch (error) {
    return Error.isError(error) ? error : new Error(String(error));
  }
}

/** Minimizes `objective` over a search space by Bayesian optimization. It needs no gradient. */
export async function tuneParameters<const Space extends SearchSpace>(
  objective: (params: Params<Space>) => number | Promise<number>,
  options: TuneOptions<Space>,
): Promise<TuneResult<Space>> {
  rule.callback()(objective, `${CALLER}: objective`);
  const { maxEvaluations, concurrency, signal, onTrial, ...studyOptions } = readOptions(
    CALLER,
    options,
    {
      ...createSearchRules(),
      concurrency: rule.optional(rule.integer({ min: 1 }), 1),
      signal: rule.optional(rule.signal()),
      onTrial: rule.optional(rule.callback<(trial: StudyTrial) => void>()),
    },
  );
  const study = new Study({ ...studyOptions, searchSpace: studyOptions.searchSpace as Space });
  const { promise: aborted, resolve: onAbort } = Promise.withResolvers<unknown>();
  signal?.addEventListener("abort", onAbort);
  const running: Promise<number | Error>[] = [];
  let cause: unknown;
  try {
    // Scores are reported in the order of suggestion, so timing cannot change the result.
    for (let id = 0; ; id++) {
      while (running.length < Math.min(maxEvaluations, id + concurrency) && !study.isExhausted) {
        await checkpoint(signal);
        const { params } = study.suggestTrial();
        running.push(evaluateObjective(() => objective(params)));
      }
      if (id === running.length) break;
      await Promise.race([running[id], aborted]);
      signal?.throwIfAborted();
      const outcome = await running[id];
      if (Error.isError(outcome)) cause ??= outcome;
      const trial = study.reportTrial({ id }, outcome);
      onTrial?.(trial);
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
  }
  const { bestTrial, trials: history, isExhausted } = study;
  if (!bestTrial) {
    const message = `${CALLER}: all ${history.length} trials failed. The first: ${history[0].error}`;
    throw new TunekitError("part_failed", message, { cause });
  }
  const { params, score } = bestTrial;
  return { params, score, history, status: isExhausted ? "exhausted" : "max_evaluations" };
}
