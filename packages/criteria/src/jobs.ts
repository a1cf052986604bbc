import type { Fold } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import {
  computePackedGram,
  type GramPart,
  type PackedRows,
  type Problem,
  type ProblemOptions,
} from "@tunekit/solvers";
import { type CriterionResult, type EvaluationRequest, HYPERGRAD_METHODS } from "./criterion.js";
import { createHeldOutEvaluator, type HeldOutName } from "./held-out.js";

/** The input from which each thread builds its fold evaluators. */
export interface FoldsInput {
  options: ProblemOptions;
  folds: readonly Fold[];
  base: HeldOutName;
  method: keyof typeof HYPERGRAD_METHODS;
}

/** The calling thread's problem for each input, so that this thread does not copy X again. */
export const localProblems = new WeakMap<FoldsInput, Problem>();

/** Creates the task that evaluates one fold of `input` on `problem`. */
export function createFoldTask(
  problem: Problem,
  input: FoldsInput,
): (
  task: { fold: number; request: EvaluationRequest },
  signal?: AbortSignal,
) => Promise<CriterionResult> {
  const evaluators = problem
    .split(input.folds)
    .folds.map((sides) => createHeldOutEvaluator(input.base, sides, true));
  return async ({ fold, request }, signal) => {
    const result = await evaluators[fold](request, {
      hypergrad: HYPERGRAD_METHODS[input.method],
      signal,
    });
    // Only the last fold's coefficients are reported, so the others are not transferred.
    return fold === evaluators.length - 1 ? result : { ...result, coef: new Float64Array(0) };
  };
}

/** The jobs of this package's pool, as the calling thread runs them. The worker entry replaces `folds`. */
export const jobs = {
  grams:
    () =>
    (part: GramPart | PackedRows): Steps<Float64Array> =>
      "form" in part ? part.form() : computePackedGram(part),
  folds: (input: FoldsInput) => createFoldTask(localProblems.get(input) as Problem, input),
};
