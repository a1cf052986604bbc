// Beyond the range of the training targets, trees are constant and radial kernels decay, which
// validation on the training rows cannot detect. There the prediction moves to the trend: the linear
// model's prediction, adjusted toward kernel ridge's. The stack's weights were not validated there.
import type { DenseMatrix } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";
import { computeRowMedians } from "../stacking/linear-stack.js";

/** A linear ramp from 0 at `start` to 1 at `end`, and constant outside. `end` may be below `start`. */
export interface Ramp {
  start: number;
  end: number;
}

/** The blending rule for one tail. The trend's weight is the product of the two ramps. */
export interface TailBlend {
  /** The columns of the two base learners that extrapolate. */
  linear: number;
  kernel: number;
  /**
   * Of the less extreme of those learners: how far it lies outside the bulk of the targets. One
   * learner alone can be extreme inside the training range, near an outlying target.
   */
  trendRamp: Ramp;
  /**
   * Of the base learners' median prediction: whether they are saturated in the same tail. If they are
   * not, the trend is extreme because of an outlying feature value, and gains no weight.
   */
  medianRamp: Ramp;
}

/**
 * The limits of the trend's adjustment, relative to the linear model's distance from the bulk of the
 * predictions. Kernel ridge may peak near an outlier. Regularization shrinks slopes, so `outward` is larger.
 */
const MAX_ADJUSTMENT = { inward: 0.05, outward: 0.15 };

function evaluateRamp({ start, end }: Ramp, value: number): number {
  return Math.max(0, Math.min(1, (value - start) / (end - start))) || 0;
}

/** Returns `prediction` blended with the trend, in each of `tails`. */
export function blendTails(
  tails: readonly TailBlend[],
  X: DenseMatrix,
  prediction: Float64Array,
): Float64Array {
  if (tails.length === 0) return prediction;
  const { inward, outward } = MAX_ADJUSTMENT;
  const medians = computeRowMedians(X);
  return prediction.map((value, i) =>
    tails.reduce((blended, { linear, kernel, trendRamp, medianRamp }) => {
      // Multiplying by the sign makes either tail an upper one.
      const sign = Math.sign(trendRamp.end - trendRamp.start);
      const [a, b] = [sign * X.get(i, linear), sign * X.get(i, kernel)];
      const distance = Math.abs(a - sign * medianRamp.start);
      const adjustment = Math.max(-inward * distance, Math.min(outward * distance, (b - a) / 2));
      const weight =
        evaluateRamp(trendRamp, sign * Math.min(a, b)) * evaluateRamp(medianRamp, medians[i]);
      return blended + weight * (sign * (a + adjustment) - blended);
    }, value),
  );
}

/** Creates the schema of saved {@link TailBlend}s over `learnerCount` base learners. */
export function createTailsSchema(learnerCount: number): v.GenericSchema<unknown, TailBlend[]> {
  const ramp = v.strictObject({ start: saved.finite(), end: saved.finite() });
  const column = v.pipe(saved.count(), v.ltValue(learnerCount));
  return v.array(
    v.strictObject({ linear: column, kernel: column, trendRamp: ramp, medianRamp: ramp }),
  );
}
