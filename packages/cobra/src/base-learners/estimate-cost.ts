import type { ProblemSize } from "@tunekit/model";
import type { Model } from "@tunekit/tuning";
import {
  type CombinerKind,
  estimatePlanCost,
  type LearnerPlan,
  selectDefaultLearners,
} from "./default-learners.js";
import type { ResolvedEnsembleOptions } from "./options.js";
import { MAX_VALIDATED_ROWS } from "./sample-rows.js";

/** The fold count that is assumed unless `cv` is a number. */
const DEFAULT_FOLD_COUNT = 5;

/** Estimates the milliseconds of all fits of the base learners, which dominate an ensemble's cost. */
export function estimateBaseLearnerCost(
  size: ProblemSize,
  { machines, cv, split, preset, frozen }: ResolvedEnsembleOptions,
  kind: CombinerKind,
): number {
  if (machines === "precomputed") return 0;
  const isDefault = (cv ?? split) === undefined;
  const validatedCount = Math.min(
    size.rowCount,
    isDefault && !machines ? MAX_VALIDATED_ROWS : Infinity,
  );
  const maxFoldCount = (split ?? frozen) ? 0 : typeof cv === "number" ? cv : DEFAULT_FOLD_COUNT;
  const setting = {
    ...size,
    foldCount: Math.ceil((maxFoldCount * validatedCount) / size.rowCount),
    spareRowCount: size.rowCount - validatedCount,
    isDefault,
  };
  const plans =
    machines?.map(
      (learner, i): LearnerPlan => ({
        learner: learner as Model,
        strategy: "retune",
        rowCount: Math.min(size.rowCount, frozen?.sampleSizes[i] ?? Infinity),
      }),
    ) ?? selectDefaultLearners({ ...setting, kind, preset, hasSkewedTarget: false });
  return plans.reduce((sum, plan) => sum + estimatePlanCost(plan, setting), 0);
}
