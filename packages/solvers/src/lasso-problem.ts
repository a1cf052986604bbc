import type { Matrix } from "@tunekit/linalg";
import { type Datafit, logisticLoss, squaredLoss } from "@tunekit/model";
import { partRule, rule } from "@tunekit/options";
import type { BaseProblem } from "./base-problem.js";
import { createFullView, wrapView } from "./base-problem.js";
import { type ProblemComponents, type ProblemOptions, readSettings } from "./options.js";
import { l1 } from "./penalties/index.js";

/** The datafits that the held-out criteria pass to `Problem.loss` by name. */
const DATAFITS = { squared: squaredLoss, logistic: logisticLoss };

/**
 * @internal `Problem.fromValidatedMatrix` for the default `penalty`, which is L1. It imports no code
 * that only other penalties run.
 */
export function createLassoProblem(options: ProblemOptions & { X: Matrix }): BaseProblem {
  const components: ProblemComponents = {
    datafitRule: partRule<Datafit>("datafit", DATAFITS, ["evaluate"]),
    penaltyRule: (value, where) =>
      value === "l1" ? l1() : rule.throwInvalidOption(where, '"l1"', value),
  };
  return wrapView(createFullView(readSettings(options, components, rule.unchecked()), components));
}
