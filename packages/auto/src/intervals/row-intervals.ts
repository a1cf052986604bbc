// Per-row prediction intervals of a table model: conformal, and wider where rows are unlike training.
import { type ColumnFormat, createColumnFormatSchema, readNumbers } from "@tunekit/data/predict";
import {
  clipNegativeValues,
  computeErrorScales,
  computeInterval,
  createErrorQuantilesSchema,
  createErrorScaleSchema,
  type ErrorQuantiles,
  type ErrorScale,
  type Interval,
  saved,
} from "@tunekit/model";
import * as v from "valibot";
import type { RangeDistances, TableRows } from "../monitoring/out-of-range.js";
import { type ColumnProfile, readBins } from "../monitoring/training-profile.js";

/** The training period, in the units of `column`. */
export interface Period {
  column: string;
  format: ColumnFormat;
  start: number;
  end: number;
  /** The length of the part that was held out. */
  horizon: number;
}

/** What a regressor's validation errors imply for its intervals. */
export interface IntervalCalibration {
  /** Its columns are those of the training profile. */
  scale: ErrorScale;
  quantiles: ErrorQuantiles;
  /** The range and the standard deviation of the training targets. */
  target: { min: number; max: number; deviation: number };
  /** How many times larger the errors of later rows were. Without `period`, every new row is later. */
  later?: { errorRatio: number; period?: Period };
}

/** Rows of a table, with the distances that `measureRangeDistances` found. */
export interface IntervalRows extends TableRows {
  profiles: ColumnProfile[];
  ranges: RangeDistances[];
}

/**
 * Multiplies the scales of rows outside the training period by the validated error ratio. Beyond the
 * validated horizon, the excess variance grows linearly with time, as that of a random walk does.
 */
function widenByTime(
  scales: Float64Array,
  { errorRatio, period }: NonNullable<IntervalCalibration["later"]>,
  { table, rows }: IntervalRows,
): Float64Array {
  if (!period || !table.find(period.column)) return scales.map((scale) => scale * errorRatio);
  const { column, format, start, end, horizon } = period;
  const times = readNumbers(table, column, format, rows);
  return scales.map((scale, i) => {
    const gap = Math.max(start - times[i], times[i] - end);
    if (!(gap > 0)) return scale;
    const excess = (errorRatio ** 2 - 1) * Math.max(1, gap / horizon);
    return scale * Math.sqrt(1 + excess + gap / (end - start));
  });
}

/**
 * Adds a margin to the scales of rows outside the training range, where no error was measured: a
 * multiple of the target's deviation, and the part of the prediction that is beyond any target.
 */
function widenByRange(
  scales: Float64Array,
  prediction: Float64Array,
  { target, later }: IntervalCalibration,
  ranges: RangeDistances[],
): Float64Array {
  const columns = ranges.filter(({ profile }) => profile.column !== later?.period?.column);
  return scales.map((scale, i) => {
    const distance = columns.reduce((max, { distances }) => Math.max(max, distances[i]), 0);
    const excess = Math.max(0, target.min - prediction[i], prediction[i] - target.max);
    return (
      scale + Math.log1p(distance ** 2) * target.deviation + Math.min(1, distance ** 2) * excess
    );
  });
}

/** Computes the bounds of each prediction. Without `source`, they depend on the prediction alone. */
export function computeRowIntervals(
  calibration: IntervalCalibration,
  prediction: Float64Array,
  level: number,
  source?: IntervalRows,
): Interval {
  const { scale, quantiles, later, target } = calibration;
  // The validation errors were those of clipped predictions.
  const centers = clipNegativeValues(prediction.slice(), target.min >= 0);
  const getBins =
    source && ((j: number) => readBins(source.table, source.profiles[j], source.rows));
  let scales = computeErrorScales(scale, centers, getBins);
  if (source && later) scales = widenByTime(scales, later, source);
  if (source) scales = widenByRange(scales, prediction, calibration, source.ranges);
  return computeInterval("TableModel.predict", centers, quantiles, { level, scales });
}

/** Creates the schema of a saved {@link IntervalCalibration} over `columnCount` profiled columns. */
export function createCalibrationSchema(
  columnCount: number,
): v.GenericSchema<unknown, IntervalCalibration> {
  const finite = saved.finite();
  const positive = v.pipe(finite, v.gtValue(0));
  const period = v.pipe(
    v.strictObject({
      column: v.string(),
      format: createColumnFormatSchema(),
      start: finite,
      end: finite,
      horizon: positive,
    }),
    v.check(({ start, end }) => start < end, "Expected start before end"),
  );
  return v.strictObject({
    scale: createErrorScaleSchema(columnCount),
    quantiles: createErrorQuantilesSchema(),
    target: v.strictObject({ min: finite, max: finite, deviation: finite }),
    later: v.optional(
      v.strictObject({ errorRatio: v.pipe(finite, v.minValue(1)), period: v.optional(period) }),
    ),
  });
}
