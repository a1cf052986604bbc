import * as Plot from "@observablehq/plot";
import { checkList, toVector, type VectorInput } from "@tunekit/linalg";
import { computeExtent, createLinearAxis } from "../draw/axis.js";
import { drawBars } from "../draw/bars.js";
import { drawFrame } from "../draw/frame.js";
import { BLUE } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";
import { formatNumber, truncateMiddle } from "../text.js";

/** A model's mean prediction when one column is set to each of several values in every row. */
export interface DependenceCurve {
  column: string;
  /** Increasing numbers or dates, or the names of categories. */
  values: readonly number[] | readonly Date[] | readonly string[];
  predictions: VectorInput;
}

const CALLER = "partialDependence";
const DAY_MS = 86_400_000;

/** Draws a partial dependence: a line over numbers or dates, or a bar for each category. */
export function partialDependence(curve: DependenceCurve, options?: LabeledOptions): string {
  const { label, ...canvas } = readChartOptions(
    CALLER,
    options,
    createLabelRule("mean prediction"),
  );
  const predictions = toVector(`${CALLER}: predictions`, curve?.predictions);
  const { column, values } = curve;
  checkList(`${CALLER}: values`, values, predictions.length);
  const [low, high] = computeExtent(predictions).map((value) => formatNumber(value));
  const description = `${label} against ${truncateMiddle(column, 60)}: from ${low} to ${high}.`;
  if (typeof values[0] === "string") {
    const bars = Array.from(predictions, (value, i) => ({
      name: `${values[i]}`,
      value,
      color: BLUE,
    }));
    return drawBars(canvas, { description, label, bars: bars.sort((a, b) => b.value - a.value) });
  }
  const positions = toVector(`${CALLER}: values`, values.map(Number));
  const x = createLinearAxis(`${column}`, positions);
  if (values[0] instanceof Date) {
    // A tick is at no particular time of day, so that is shown only if the axis spans few days.
    const length = x.domain[1] - x.domain[0] > 7 * DAY_MS ? 10 : 16;
    x.format = (tick) => new Date(tick).toISOString().slice(0, length).replace("T", " ");
  }
  const points = Array.from(predictions, (value, i) => [positions[i], value]);
  return drawFrame(canvas, {
    description,
    x,
    y: createLinearAxis(label, predictions),
    marks: [
      Plot.line(points, { stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(points, { r: 2.5, fill: BLUE }),
    ],
  });
}
