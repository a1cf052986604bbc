import { addScaled } from "@tunekit/linalg";
import type { DatafitInput } from "@tunekit/model";
import type { BaseProblem } from "../base-problem.js";
import { getView, wrapView } from "../base-problem.js";
import type { Fit } from "../fit.js";
import { RowView } from "../row-view.js";

/**
 * Creates the loss on `val` of fits on `train`, by `datafit` or else the problem's own. If that loss
 * couples rows, it is the increase in the total loss when `val` joins `train`, per unit of weight
 * (Verweij and van Houwelingen, 1993). A small fold alone would compare few pairs of rows.
 */
export function createValidationLoss(
  train: BaseProblem,
  val: BaseProblem,
  datafit?: DatafitInput,
): (fit: Fit) => ReturnType<BaseProblem["loss"]> {
  const computeMeanLoss = (fit: Fit): ReturnType<BaseProblem["loss"]> => val.loss(fit, datafit);
  if (datafit || !val.datafit.createCouplingProduct) return computeMeanLoss;
  const { data, rows: trainRows } = getView(train);
  const allRows = Int32Array.from(new Set([...trainRows, ...getView(val).rows]));
  const [trainWeight, totalWeight] = [trainRows, allRows].map((rows) =>
    rows.reduce((sum, row) => sum + (data.weights?.[row] ?? 1), 0),
  );
  if (totalWeight === trainWeight) return computeMeanLoss;
  const ratio = trainWeight / (totalWeight - trainWeight);
  const union = wrapView(new RowView(data, allRows));
  return function* (fit) {
    const total = yield* union.loss(fit);
    const training = yield* train.loss(fit);
    return {
      value: total.value + ratio * (total.value - training.value),
      gradient() {
        const [a, b] = [total.gradient(), training.gradient()];
        const difference = addScaled(a.coef.slice(), -1, b.coef);
        return {
          coef: addScaled(a.coef, ratio, difference),
          intercept: a.intercept + ratio * (a.intercept - b.intercept),
        };
      },
    };
  };
}
