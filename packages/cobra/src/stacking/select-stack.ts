// Chooses how constrained a stack is. Free weights overfit small, heavy-tailed or time-ordered samples.
import { DenseMatrix, range } from "@tunekit/linalg";
import { type FitContext, type RegressionData, selectData } from "@tunekit/model";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { fitCombiner } from "./fit-combiner.js";
import { STACK_FITTERS, type StackData } from "./fit-linear-stack.js";
import { fitRobustStack } from "./fit-robust-stack.js";
import { applyStack, type LinearStack } from "./linear-stack.js";
import { hasLowerError } from "./significance.js";
import { computeOvershoots, removeOutlierBias } from "./target-outliers.js";

/**
 * The default booster is validated on four fifths of the rows and at a high learning rate, so its errors
 * are about this fraction too large beside the leave-one-out errors of kernel ridge and the forest.
 */
const BOOSTER_PESSIMISM = 0.03;

/** Moves the predictions in `column` toward the targets. They then serve only to fit weights. */
function discountErrors(data: StackData, column: number): StackData {
  const X = new DenseMatrix({
    rows: data.X.rows,
    columns: data.X.columns,
    values: data.X.values.slice(),
  });
  const predictions = X.getColumn(column);
  for (const [row, target] of data.y.entries()) {
    predictions[row] += BOOSTER_PESSIMISM * (target - predictions[row]);
  }
  return { ...data, X };
}

/**
 * Fits a regularized convex stack, or an unconstrained non-negative one if its cross-validated error
 * is significantly lower.
 *
 * In time order, errors are correlated within a fold, so neither an intercept nor a t test is
 * reliable. The stack of least error is then selected, with each base learner alone as a candidate.
 */
export async function selectStack(
  calibration: Calibration<RegressionData>,
  context: FitContext,
): Promise<CombinerFit<LinearStack>> {
  const { data, plan, roles } = calibration;
  function evaluate(fit: (rows: StackData) => LinearStack): Promise<CombinerFit<LinearStack>> {
    const fitUnbiased: typeof fit = (rows) => removeOutlierBias(fit(rows), rows);
    return fitCombiner(calibration, plan.ordered ? fit : fitUnbiased, applyStack, context);
  }
  const unconstrained = await evaluate(STACK_FITTERS.stacking);
  if (!plan.ordered) {
    const overshoots = computeOvershoots(calibration);
    const robust = await evaluate((training) =>
      fitRobustStack(roles ? discountErrors(training, roles.trees) : training, overshoots),
    );
    return hasLowerError(data, unconstrained.heldOut, robust.heldOut) ? unconstrained : robust;
  }
  const validatedRows = range(data.y.length).filter(
    (row) => !Number.isNaN(unconstrained.heldOut[row]),
  );
  const bestLearner = STACK_FITTERS.best(selectData(data, validatedRows));
  let best = unconstrained;
  for (const fitStack of [STACK_FITTERS.convex, STACK_FITTERS.mean, () => bestLearner]) {
    const candidate = await evaluate(fitStack);
    if (hasLowerError(data, candidate.heldOut, best.heldOut, 0)) best = candidate;
  }
  return best;
}
