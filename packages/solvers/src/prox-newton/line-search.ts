import { computeDotProduct } from "@tunekit/linalg";
import type { PointLoss } from "../loss/mean-loss.js";
import type { BlockList } from "./block-layout.js";
import type { BlockPenalty } from "./block-penalty.js";
import type { ScaledLoss } from "./scaled-loss.js";

/** The fraction of the predicted decrease that a step must achieve (Nocedal and Wright's c₁). */
const ARMIJO_FRACTION = 1e-4;
/** A shorter step is lost in rounding, and is replaced by 0. */
const MIN_STEP_SIZE = 1e-16;
/** A rejected step is divided by this. */
const BACKTRACKING_RATIO = 3;

/** The relative error of a sum, in ε: linear in the rows, since equal terms round alike. */
const SUM_ERROR = { base: 4, perRow: 1 / 4 };

/**
 * Armijo backtracking toward `target`, the minimizer of the subproblem on `blocks`. For a quadratic
 * loss the subproblem is exact, so the full step is taken.
 */
export function searchLine(
  scaledLoss: ScaledLoss,
  penalty: BlockPenalty,
  blocks: BlockList,
  start: { theta: Float64Array; gradient: Float64Array; loss: number },
  target: Float64Array,
): { theta: Float64Array; pointLoss: PointLoss; stepSize: number } {
  let theta = target;
  let pointLoss = scaledLoss.evaluateLoss(blocks.variables, theta);
  if (scaledLoss.data.isQuadratic) return { theta, pointLoss, stepSize: 1 };

  const initialPenalty = penalty.computeTotal(blocks, start.theta);
  const objective = start.loss + initialPenalty;
  const magnitude = Math.max(Math.abs(objective), scaledLoss.zeroLoss);
  const errorUnits = SUM_ERROR.base + SUM_ERROR.perRow * scaledLoss.data.design.rows;
  const maxObjective = objective + Number.EPSILON * errorUnits * magnitude;
  let trialPenalty = penalty.computeTotal(blocks, target);
  const lossChange =
    computeDotProduct(start.gradient, target) - computeDotProduct(start.gradient, start.theta);
  const slope = lossChange + trialPenalty - initialPenalty;
  let stepSize = 1;
  while (stepSize > 0) {
    if (pointLoss.value + trialPenalty <= maxObjective + ARMIJO_FRACTION * stepSize * slope) break;
    stepSize = stepSize > MIN_STEP_SIZE ? stepSize / BACKTRACKING_RATIO : 0;
    theta = start.theta.map((value, k) =>
      stepSize ? value + stepSize * (target[k] - value) : value,
    );
    pointLoss = scaledLoss.evaluateLoss(blocks.variables, theta);
    trialPenalty = penalty.computeTotal(blocks, theta);
  }
  return { theta, pointLoss, stepSize };
}
