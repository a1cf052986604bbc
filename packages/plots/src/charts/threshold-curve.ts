import * as Plot from "@observablehq/plot";
import { checkList, toVector } from "@tunekit/linalg";
import { computeExtent, createLinearAxis } from "../draw/axis.js";
import { drawFrame } from "../draw/frame.js";
import { BLUE, ORANGE } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";
import { formatNumber } from "../text.js";

const CALLER = "thresholdCurve";

/** Draws the precision and the recall of flagging the rows whose probability is at least a threshold. */
export function thresholdCurve(
  points: readonly { threshold: number; precision: number; recall: number }[],
  options?: LabeledOptions,
): string {
  const { label, ...canvas } = readChartOptions(CALLER, options, createLabelRule("threshold"));
  checkList(`${CALLER}: points`, points);
  const [x, precision, recall] = (["threshold", "precision", "recall"] as const).map((key) =>
    toVector(
      `${CALLER}: ${key}`,
      Array.from(points, (point) => point?.[key]),
    ),
  );
  const [low, high] = computeExtent(x).map((value) => formatNumber(value, 2));
  const createMark = (y: Float64Array, color: string): Plot.Markish =>
    points.length > 1
      ? Plot.line(points, { x, y, stroke: color, strokeWidth: 2 })
      : Plot.dot(points, { x, y, fill: color });
  return drawFrame(canvas, {
    description: `Precision and recall at thresholds from ${low} to ${high}.`,
    x: createLinearAxis(label, [0, ...x], 0.02),
    y: createLinearAxis("fraction", [0, 1], 0.04),
    legend: [
      { label: "precision", color: BLUE, symbol: "━" },
      { label: "recall", color: ORANGE, symbol: "━" },
    ],
    marks: [createMark(precision, BLUE), createMark(recall, ORANGE)],
  });
}
