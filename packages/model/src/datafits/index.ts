// Losses of scores, with two derivatives, which linear solvers and boosting minimize.
import { type PartInput, partRule, type Rule } from "@tunekit/options";
import { coxLoss } from "./cox-loss.js";
import type { Datafit } from "./datafit.js";
import { huberLoss } from "./huber-loss.js";
import { logisticLoss } from "./logistic-loss.js";
import { multinomialLoss } from "./multinomial-loss.js";
import { quantileLoss } from "./quantile-loss.js";
import { squaredLoss } from "./squared-loss.js";
import { poissonLoss, tweedieLoss } from "./tweedie-loss.js";

export { type BaselineHazard, computeBaselineHazard } from "./cox-loss.js";
export {
  type BuiltInDatafit,
  type Datafit,
  type DatafitRows,
  declareCapabilities,
} from "./datafit.js";
export { computeHuberDelta } from "./huber-loss.js";
export { createLinkRule, type Link } from "./links.js";
export { computeRobustSpread, computeWeightedQuantile } from "./location.js";
export { computeQuantileBandwidth, tauRule } from "./quantile-loss.js";
export { tweediePowerRule } from "./tweedie-loss.js";
export {
  coxLoss,
  huberLoss,
  logisticLoss,
  multinomialLoss,
  poissonLoss,
  quantileLoss,
  squaredLoss,
  tweedieLoss,
};

const CORE_DATAFITS = {
  squared: squaredLoss,
  logistic: logisticLoss,
  multinomial: multinomialLoss,
};

const OTHER_DATAFITS = {
  poisson: poissonLoss,
  tweedie: tweedieLoss,
  huber: huberLoss,
  quantile: quantileLoss,
  cox: coxLoss,
};

/** A datafit, or a built-in's name. */
export type DatafitInput = PartInput<
  Datafit,
  keyof typeof CORE_DATAFITS | keyof typeof OTHER_DATAFITS
>;

/** The rule for an option that takes a datafit. */
export function createDatafitRule(): Rule<Datafit> {
  return partRule<Datafit>("datafit", { ...CORE_DATAFITS, ...OTHER_DATAFITS }, ["evaluate"]);
}

/** The same with only the names of the squared and log losses, so that a bundle can omit the others. */
export function createCoreDatafitRule(): Rule<Datafit> {
  return partRule<Datafit>("datafit", CORE_DATAFITS, ["evaluate"]);
}
