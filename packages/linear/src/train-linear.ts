import { moments } from "@tunekit/linalg";
import type { FitContext } from "@tunekit/model";
import { createGroupedProblem, tuneGroupAlphas } from "./group-alphas.js";
import { type LinearState, summarizeAlpha } from "./linear-state.js";
import type { PenalizedSettings } from "./options.js";
import { type LinearData, type ModelSpec, Trainer } from "./trainer.js";

/** Fits a linear model, and tunes every hyperparameter that `settings` omits. */
export async function trainLinear(
  data: LinearData,
  spec: ModelSpec,
  settings: PenalizedSettings,
  context: FitContext,
): Promise<LinearState> {
  const { alpha, penaltyGroups } = settings;
  // Every other hyperparameter is selected with one alpha for all groups.
  const sharedAlpha = penaltyGroups && typeof alpha === "object" ? moments(alpha).mean : alpha;
  const trainer = new Trainer(data, spec, { ...settings, alpha: sharedAlpha }, context);
  let candidate = await spec.selectCandidate(trainer);
  if (penaltyGroups) {
    const grouped = createGroupedProblem(trainer, penaltyGroups, candidate, spec);
    if (alpha === undefined) candidate = await tuneGroupAlphas(trainer, grouped, candidate);
    else {
      const { problem } = grouped;
      const alphas = problem.toAlpha(alpha, `${context.caller}: alpha`) as Float64Array;
      const params = { ...candidate.params, alpha: summarizeAlpha(alpha) };
      candidate = { problem, alpha: alphas, alphas, params, outcome: candidate.outcome };
    }
  }
  const state = await trainer.buildState(candidate);
  // A custom criterion may have kept a reference to the problem, so its memory cannot be reused.
  if (!settings.criterion) trainer.problem.release();
  return state;
}
