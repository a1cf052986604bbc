// Fits the candidate base learners into one work budget. Validation then determines their weights.
import type { ProblemSize } from "@tunekit/model";
import {
  estimateLearnerCost,
  type FoldStrategy,
  FROZEN_COST_RATIO,
  type Model,
} from "@tunekit/tuning";
import { type Candidate, listCandidates } from "./candidates.js";
import type { Preset } from "./options.js";

/**
 * A linear stack gains from every additional learner. A kernel average depends mostly on the best
 * ones, so it gets a smaller budget, and it must not get leave-one-out predictions.
 */
export type CombinerKind = "stack" | "kernel";

/** The folds of a fit, as far as they affect its cost. */
export interface FoldSummary {
  foldCount: number;
  /** The folds are random, so a learner's own held-out predictions can replace them. */
  isDefault: boolean;
  /** The rows that every fold trains on. A learner that uses no others needs only one fit. */
  spareRowCount: number;
}

/** How one base learner is trained. */
export interface LearnerPlan extends Pick<Candidate, "learner" | "role"> {
  strategy: FoldStrategy;
  /** The number of rows that it trains on. */
  rowCount: number;
}

/** The arguments of {@link selectDefaultLearners}. */
export interface SelectionSetting extends ProblemSize, FoldSummary {
  kind: CombinerKind;
  preset?: Preset;
  hasSkewedTarget: boolean;
}

/** Each preset's work relative to the default: that of the boosters, and that of the other learners. */
const PRESET_EFFORTS: Record<Preset, { boosters: number; others: number }> = {
  fast: { boosters: 1, others: 0.2 },
  balanced: { boosters: 1, others: 1 },
  best: { boosters: 4, others: 6 },
};
/** The effort of a kernel average, relative to that of a stack. */
const KERNEL_EFFORT = 0.25;
/**
 * The default work budget, in nominal milliseconds: a constant, plus a cost per stored value of X. As in
 * boosting, each row costs as much as `rowOverhead` more values, and the first classes add to the cost.
 */
const WORK_BUDGET = { baseMs: 8000, msPerValue: 0.002, rowOverhead: 20, maxClassCount: 10 };
/** The fraction of the budget that may go to retuning a learner in every random fold. */
const RETUNING_SHARE = 0.05;
/** The rows of a training fold, relative to all rows. */
const TRAINING_FRACTION = 0.8;
/** The cost of fitting each learner's feature encoder, which dominates on a wide table of few rows. */
const ENCODING_MS_PER_COLUMN = 0.03;
/** A sample shrinks by this factor until its cost fits. */
const SHRINK_FACTOR = 0.85;
/** On a smaller sample, in total or per class, a learner is not worth its cost. */
const MIN_SAMPLE_ROWS = { total: 500, perClass: 30 };

function computeBudget({ rowCount, valuesPerRow, classCount }: ProblemSize): number {
  const { baseMs, msPerValue, rowOverhead, maxClassCount } = WORK_BUDGET;
  const outputCount = classCount > 2 ? Math.min(classCount, maxClassCount) : 1;
  return baseMs + msPerValue * rowCount * (valuesPerRow + rowOverhead) * Math.sqrt(outputCount);
}

/** Estimates the milliseconds of all fits of one base learner. */
export function estimatePlanCost(
  { learner, strategy, rowCount }: LearnerPlan,
  setting: ProblemSize & FoldSummary,
): number {
  const estimateCost = (fraction: number): number =>
    estimateLearnerCost(learner, { ...setting, rowCount: fraction * rowCount });
  const encodingCost = ENCODING_MS_PER_COLUMN * setting.valuesPerRow;
  const ratio = strategy === "freeze" && learner.freezeHyperparameters ? FROZEN_COST_RATIO : 1;
  const foldCost =
    strategy === "held_out" ? 0 : encodingCost + ratio * estimateCost(TRAINING_FRACTION);
  return encodingCost + estimateCost(1) + setting.foldCount * foldCost;
}

/** Returns the most thorough validation of `learner` on `rowCount` rows that fits the budget, if any. */
function planLearner(
  { share = Infinity, role, canOverfitTuning }: Candidate,
  learner: Model,
  rowCount: number,
  setting: SelectionSetting,
  budget: number,
): LearnerPlan | undefined {
  const plan = (strategy: FoldStrategy, maxShare = share): LearnerPlan | undefined => {
    const result = { learner, role, strategy, rowCount };
    return estimatePlanCost(result, setting) <= maxShare * budget ? result : undefined;
  };
  const { outOfFold, innerCv } = learner.capabilities;
  if (rowCount <= setting.spareRowCount || (outOfFold && innerCv)) return plan("held_out");
  if (!setting.isDefault) return plan("retune") ?? plan("freeze");
  const retuned = canOverfitTuning ? plan("retune", RETUNING_SHARE) : undefined;
  return retuned ?? plan(outOfFold ? "held_out" : "freeze");
}

/** Plans a candidate on as many rows as its share allows, or omits it if those are too few. */
function planCandidate(
  candidate: Candidate,
  setting: SelectionSetting,
  budget: number,
): LearnerPlan[] {
  const { learner, fallback = learner, maxRows = Infinity, role } = candidate;
  const maxCount = Math.min(setting.rowCount, maxRows);
  const { total, perClass } = MIN_SAMPLE_ROWS;
  const minCount = Math.min(maxCount, Math.max(total, perClass * setting.classCount));
  for (let count = maxCount; count >= minCount; count = Math.floor(SHRINK_FACTOR * count)) {
    const plan =
      (count === maxCount && planLearner(candidate, learner, count, setting, budget)) ||
      planLearner(candidate, fallback, count, setting, budget);
    if (plan) return [plan];
  }
  // The linear model is used at any cost, so that an ensemble is never empty.
  return role === "linear"
    ? [{ learner: fallback, role, strategy: "freeze", rowCount: minCount }]
    : [];
}

/** Selects the default base learners, and the rows and validation of each. */
export function selectDefaultLearners(setting: SelectionSetting): LearnerPlan[] {
  const { kind, preset = "balanced", isDefault } = setting;
  const isStack = kind === "stack";
  const { boosters, others } = PRESET_EFFORTS[preset];
  const [boosterEffort, effort] = [boosters, others].map(
    (value) => value * (isStack ? 1 : KERNEL_EFFORT),
  );
  const budget = computeBudget(setting);
  const isSelfValidated = isStack && isDefault;
  const candidates = listCandidates({ ...setting, effort, boosterEffort, budget, isSelfValidated });
  // A low effort has fewer and smaller candidates, each of which keeps its usual limit.
  return candidates.flatMap((candidate) =>
    planCandidate(candidate, setting, Math.max(1, effort) * budget),
  );
}
