import { inferColumnFormat, readNumbers } from "@tunekit/data";
import { moments, take } from "@tunekit/linalg";
import {
  computeErrorQuantiles,
  computeErrorScales,
  fitErrorScale,
  getErrorQuantile,
  REFERENCE_LEVEL,
} from "@tunekit/model";
import type { EncodedDataset } from "../dataset.js";
import { computeQuantiles } from "../monitoring/create-profile.js";
import { readBins } from "../monitoring/training-profile.js";
import type { TableModel } from "../table-model.js";
import type { SplitResult } from "../validation/cross-validate-split.js";
import type { IntervalCalibration, Period } from "./row-intervals.js";

function measurePeriod({ table, rows }: EncodedDataset, column: string, later: Int32Array): Period {
  const format = inferColumnFormat(table, column, rows);
  const times = readNumbers(table, column, format, rows);
  const quantiles = computeQuantiles(times);
  const [start, end] = [quantiles[0], quantiles[10]];
  const cutoff = times.reduce(
    (max, time) => (time < times[later[0]] && time > max ? time : max),
    start,
  );
  return { column, format, start, end, horizon: end - cutoff };
}

/** Calibrates a regressor's intervals on the first of `results` that is not split by time, if any. */
export function calibrateIntervals(
  { profile }: TableModel,
  data: EncodedDataset,
  results: SplitResult[],
): IntervalCalibration | undefined {
  const main = results.find(({ split }) => split !== "time");
  const laterResult = results.find(({ split }) => split === "time");
  if (!main || !profile) return undefined;

  const createBinReader =
    ({ rows }: SplitResult) =>
    (j: number): Int32Array =>
      readBins(data.table, profile.columns[j], take(data.rows, rows));
  // The time of a row says nothing about the errors of later rows.
  const columns = profile.columns.map(({ column }, j) =>
    column === laterResult?.column ? undefined : createBinReader(main)(j),
  );
  const [y, predictions] = [main.actual, main.predicted.values] as Float64Array[];
  const { scale, quantiles } = fitErrorScale(y, predictions, { columns, weights: main.weights });
  const targets = data.y as Float64Array;
  const range = computeQuantiles(targets);
  const target = { min: range[0], max: range[10], deviation: moments(targets).deviation };
  if (!laterResult) return { scale, quantiles, target };

  const { actual, predicted, weights, column, rows } = laterResult;
  const values = predicted.values as Float64Array;
  const scales = computeErrorScales(scale, values, createBinReader(laterResult));
  const laterQuantiles = computeErrorQuantiles(actual as Float64Array, values, {
    weights,
    scales,
    skew: quantiles.skew,
  });
  const [laterError, mainError] = [laterQuantiles, quantiles].map((each) =>
    getErrorQuantile(each, REFERENCE_LEVEL),
  );
  const errorRatio = mainError > 0 ? Math.max(1, laterError / mainError) : 1;
  const period = column === undefined ? undefined : measurePeriod(data, column, rows);
  return { scale, quantiles, target, later: { errorRatio, period } };
}
