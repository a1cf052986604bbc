import type { FoldInput } from "@tunekit/model";
import { type PartInput, partRule, type Rule } from "@tunekit/options";
import type { ValueCriterion } from "./criterion.js";
import { CrossVal, type CrossValOptions } from "./cross-val.js";
import { HeldOutLogistic, HeldOutLoss, HeldOutMSE } from "./held-out.js";
import {
  ApproximateLeaveOneOut,
  InformationCriterion,
  type InformationCriterionOptions,
} from "./leverage-criteria.js";
import { Sure, type SureOptions } from "./sure.js";

const CRITERIA = {
  held_out_mse: (fold: FoldInput) => new HeldOutMSE(fold),
  held_out_logistic: (fold: FoldInput) => new HeldOutLogistic(fold),
  held_out_loss: (fold: FoldInput) => new HeldOutLoss(fold),
  cross_val: (options: CrossValOptions) => new CrossVal(options),
  approximate_leave_one_out: (options: object) => new ApproximateLeaveOneOut(options),
  information_criterion: (options: InformationCriterionOptions) =>
    new InformationCriterion(options),
  sure: (options: SureOptions) => new Sure(options),
};

/**
 * A criterion, or the name or descriptor of a built-in one, such as `{ name: "sure", options: { sigma } }`.
 */
export type CriterionInput = PartInput<
  ValueCriterion,
  "approximate_leave_one_out" | "information_criterion" | "sure"
>;

/** The rule for an option that takes a criterion. */
export function createCriterionRule(): Rule<ValueCriterion> {
  return partRule<ValueCriterion>("criterion", CRITERIA, ["value"]);
}
