// Conformal prediction intervals from the validation errors of any regressor (Vovk, 2015).
import { range, TunekitError } from "@tunekit/linalg";
import * as v from "valibot";
import type { PredictOptions } from "./estimator/contract.js";
import * as saved from "./saved/fields.js";

/** The options of `predictInterval`. */
export interface IntervalOptions extends PredictOptions {
  /** The fraction of new rows that the intervals should cover. Default 0.9. */
  level?: number;
}

/** A prediction and its bounds, for each row. */
export interface Interval {
  prediction: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
}

/** Absolute validation errors in ascending order, and the coverage level of each. */
export interface ErrorQuantiles {
  errors: Float64Array;
  levels: Float64Array;
  /** From −1 to 1, default 0. An interval extends (1 + skew) times the error up, and (1 − skew) down. */
  skew?: number;
}

/** A quantile is stored only if it reduces the miscoverage by this factor, which bounds the saved size. */
const THINNING_FACTOR = 0.998;

/** Absorbs the rounding error in cumulative sums of weights. */
const LEVEL_TOLERANCE = 1e-12;

/** The absolute value of a residual, relative to the extent of a skewed interval on its side. */
export function computeConformalScore(residual: number, skew = 0): number {
  return Math.abs(residual) / (1 + skew * Math.sign(residual));
}

/** Returns the smallest error whose coverage reaches `level`, or else the largest error. */
export function getErrorQuantile({ errors, levels }: ErrorQuantiles, level: number): number {
  return errors.at(levels.findIndex((coverage) => coverage >= level - LEVEL_TOLERANCE)) as number;
}

/**
 * Computes the conformal quantiles of |y − predictions| / scales, skipping rows whose prediction is
 * NaN. `predictions` must come from fits that excluded the row. `scales` are positive, default 1.
 */
export function computeErrorQuantiles(
  y: Float64Array,
  predictions: Float64Array,
  { weights, scales, skew }: { weights?: Float64Array; scales?: Float64Array; skew?: number } = {},
): ErrorQuantiles {
  const scores = predictions.map(
    (value, row) => computeConformalScore(y[row] - value, skew) / (scales?.[row] ?? 1),
  );
  const sortedRows = range(y.length)
    .filter((row) => Number.isFinite(scores[row]))
    .sort((a, b) => scores[a] - scores[b]);
  // A new row counts as one more row of mean weight, whose error may be the largest.
  const weightSum = sortedRows.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0);
  const totalWeight = weightSum + weightSum / sortedRows.length;
  const errors: number[] = [];
  const levels: number[] = [];
  let coveredWeight = 0;
  for (const [rank, row] of sortedRows.entries()) {
    coveredWeight += weights?.[row] ?? 1;
    const level = coveredWeight / totalWeight;
    const isRedundant = 1 - level > THINNING_FACTOR * (1 - (levels.at(-1) ?? 0));
    if (isRedundant && rank < sortedRows.length - 1) continue;
    errors.push(scores[row]);
    levels.push(level);
  }
  return {
    errors: Float64Array.from(errors),
    levels: Float64Array.from(levels),
    ...(skew && { skew }),
  };
}

/** Creates the schema of saved {@link ErrorQuantiles}. */
export function createErrorQuantilesSchema(): v.GenericSchema<unknown, ErrorQuantiles> {
  return v.pipe(
    v.strictObject({
      errors: saved.vector(),
      levels: saved.vector(),
      skew: v.optional(v.pipe(v.number(), v.gtValue(-1), v.ltValue(1))),
    }),
    v.check(({ errors, levels }) => errors.length === levels.length, "Expected a level per error"),
  );
}

/** Computes prediction ± scale · q, where q is the smallest error whose coverage reaches `level`. */
export function computeInterval(
  caller: string,
  prediction: Float64Array,
  quantiles: ErrorQuantiles,
  { level, scales }: { level: number; scales?: Float64Array },
): Interval {
  const { levels, skew = 0 } = quantiles;
  const maxCoverage = levels.at(-1) ?? 0;
  if (maxCoverage < level - LEVEL_TOLERANCE) {
    const requiredRowCount = Math.ceil(level / (1 - level) - 1e-9);
    const maxLevel = Math.floor(1e4 * maxCoverage) / 1e4;
    const message = `${caller}: level ${level} needs ${requiredRowCount} held-out rows; this fit supports at most ${maxLevel}.`;
    throw new TunekitError("invalid_option", message);
  }
  const error = getErrorQuantile(quantiles, level);
  const getHalfWidth = (row: number): number => error * (scales?.[row] ?? 1);
  return {
    prediction,
    lower: prediction.map((value, row) => value - (1 - skew) * getHalfWidth(row)),
    upper: prediction.map((value, row) => value + (1 + skew) * getHalfWidth(row)),
  };
}
