import { planFolds } from "@tunekit/model";
import type { Problem } from "@tunekit/solvers";
import type { ValueCriterion } from "./criterion.js";
import { CrossVal } from "./cross-val.js";
import { HeldOutLoss, HeldOutMSE } from "./held-out.js";

/** Five-fold cross-validation of a problem's own loss, stratified for classes. */
export function createDefaultCriterion(caller: string, problem: Problem): ValueCriterion {
  const { X, y, sampleWeight: weights } = problem;
  const { isQuadratic, isLogLoss } = problem.datafit;
  const classes = [...new Set(isLogLoss ? y : [])];
  const targets =
    classes.length > 0
      ? { y: Int32Array.from(y, (label) => classes.indexOf(label)), classes }
      : { y };
  const { folds } = planFolds(caller, { X, weights, ...targets }, {});
  return new CrossVal({ folds, base: isQuadratic ? HeldOutMSE : HeldOutLoss });
}
