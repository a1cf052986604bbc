import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { isList, Random, toVector, type VectorInput } from "@tunekit/linalg";
import { createLinearAxis } from "../draw/axis.js";
import { createDiagonalMark, drawFrame } from "../draw/frame.js";
import { BLUE, ORANGE } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";
import { formatNumber, formatPercent } from "../text.js";

/** Predictions with their bounds, as `predictInterval` gives them. */
export interface PredictionIntervals {
  prediction: VectorInput;
  lower: VectorInput;
  upper: VectorInput;
}

const CALLER = "predictedVsActual";
const MAX_POINT_COUNT = 600;

/** A seeded random sample of the rows, plus those with the extreme targets and residuals. */
function selectRowsToDraw(y: Float64Array, predicted: Float64Array): number[] {
  if (y.length <= MAX_POINT_COUNT) return [...y.keys()];
  const findArgmax = (score: (row: number) => number): number => {
    let best = 0;
    for (let row = 1; row < y.length; row++) if (score(row) > score(best)) best = row;
    return best;
  };
  const extremes = [1, -1].flatMap((sign) => [
    findArgmax((row) => sign * y[row]),
    findArgmax((row) => sign * (y[row] - predicted[row])),
  ]);
  const rows = new Set([...extremes, ...new Random().sample(y.length, MAX_POINT_COUNT)]);
  return [...rows].slice(0, MAX_POINT_COUNT);
}

/** Draws each row's actual value against its prediction, with its interval if given. */
export function predictedVsActual(
  actual: VectorInput,
  predicted: VectorInput | PredictionIntervals,
  options?: LabeledOptions,
): string {
  const { label, ...canvas } = readChartOptions(CALLER, options, createLabelRule(""));
  const y = toVector(`${CALLER}: actual`, actual);
  const readVector = (name: string, values: VectorInput): Float64Array =>
    toVector(`${CALLER}: ${name}`, values, y.length);
  const intervals = isList(predicted) ? undefined : (predicted as PredictionIntervals);
  const x = readVector("predicted", intervals ? intervals.prediction : (predicted as VectorInput));
  // Without intervals, each row's bounds are its own value.
  const lower = intervals ? readVector("lower", intervals.lower) : y;
  const upper = intervals ? readVector("upper", intervals.upper) : y;
  const isInside = (row: number): boolean => lower[row] <= y[row] && y[row] <= upper[row];
  const coverage = y.reduce((count, _, row) => count + Number(isInside(row)), 0) / y.length;

  const rows = selectRowsToDraw(y, x);
  const points = rows.map((i) => ({ x: x[i], y: y[i], low: lower[i], high: upper[i] }));
  const axis = createLinearAxis(`predicted ${label}`.trim(), points.flatMap(Object.values), 0.03);
  const total = formatCount(y.length, "row");
  const countLabel = rows.length < y.length ? `${formatNumber(rows.length)} of ${total}` : total;
  const isDense = rows.length > 150;
  const inside = points.filter((_, k) => isInside(rows[k]));
  const outside = points.filter((_, k) => !isInside(rows[k]));
  const dot = { x: "x", y: "y", r: isDense ? 2 : 2.75 };
  const rule = { x: "x", y1: "low", y2: "high", stroke: BLUE };

  return drawFrame(canvas, {
    description: `Actual against predicted values for ${total}.${intervals ? ` The intervals hold ${formatPercent(coverage)} of them.` : ""}`,
    x: axis,
    y: { ...axis, label: `actual ${label}`.trim() },
    legend: [
      { label: countLabel, color: BLUE },
      !!intervals && { label: "interval", color: BLUE, symbol: "│" },
      !!intervals && { label: `${formatPercent(1 - coverage)} outside`, color: ORANGE },
    ],
    marks: [
      intervals && Plot.ruleX(points, { ...rule, strokeOpacity: isDense ? 0.16 : 0.3 }),
      createDiagonalMark(axis),
      Plot.dot(inside, { ...dot, fill: BLUE, fillOpacity: isDense ? 0.6 : 0.8 }),
      Plot.dot(outside, { ...dot, fill: ORANGE, fillOpacity: 0.9 }),
    ],
  });
}
