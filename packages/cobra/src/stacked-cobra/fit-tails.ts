import { moments } from "@tunekit/linalg";
import type { RegressionData } from "@tunekit/model";
import type { Calibration } from "../ensemble/types.js";
import { computeRowMedians } from "../stacking/linear-stack.js";
import { hasLowerError } from "../stacking/significance.js";
import { blendTails, type TailBlend } from "./extrapolation.js";

/** The targets in each tail. Trees average several rows per leaf, so they flatten before the extreme. */
const TARGET_TAIL = { fraction: 0.05, maxRows: 10 };
/** The width of the trend's ramp, relative to the distance between the tails. From 0.25 to 1 it matters little. */
const RAMP_WIDTH = 0.5;
/** The tail fractions of the median prediction at which saturation starts, and at which it is complete. */
const SATURATION_TAIL = { start: 0.25, end: 0.1 };
/** The t statistic at which a tail is rejected. Only a few rows of a small sample lie in it, and they cannot reach this. */
const REJECTION_T_STATISTIC = 2.5;
/** Beyond this many rows, new rows outside the range become rare, so less evidence rejects a tail. */
const SMALL_SAMPLE_ROWS = 200;

/**
 * Creates the blending rule of each tail, and keeps it unless it significantly increases the error of
 * `heldOut`. In time order there is none, since the folds already measure extrapolation.
 */
export function fitTails(
  { data, plan, roles }: Calibration<RegressionData>,
  heldOut: Float64Array,
): TailBlend[] {
  if (!roles || plan.ordered) return [];
  const rejectionStatistic =
    REJECTION_T_STATISTIC * Math.sqrt(Math.min(1, SMALL_SAMPLE_ROWS / data.y.length));
  const { mean } = moments(data.y, data.weights);
  const ascending = [data.y.toSorted(), computeRowMedians(data.X).sort()];
  return [ascending, ascending.map((values) => values.toReversed())]
    .map(([targets, medians]): TailBlend => {
      const getIndex = (fraction: number): number => Math.round(fraction * (targets.length - 1));
      const start = targets[Math.min(getIndex(TARGET_TAIL.fraction), TARGET_TAIL.maxRows)];
      const end = start + RAMP_WIDTH * (start - targets[getIndex(1 - TARGET_TAIL.fraction)]);
      const medianRamp = {
        start: medians[getIndex(SATURATION_TAIL.start)],
        end: medians[getIndex(SATURATION_TAIL.end)],
      };
      return { linear: roles.linear, kernel: roles.kernel, trendRamp: { start, end }, medianRamp };
    })
    .filter(({ trendRamp: { start, end }, medianRamp }) => {
      // If outliers move the mean past a tail's start, ordinary predictions lie in that tail.
      const isBeyondMean = Math.sign(start - mean) * Math.sign(end - start) > 0;
      return isBeyondMean && medianRamp.start !== medianRamp.end;
    })
    .filter((tail) => {
      const blended = blendTails([tail], data.X, heldOut);
      return !hasLowerError(data, heldOut, blended, rejectionStatistic);
    });
}
