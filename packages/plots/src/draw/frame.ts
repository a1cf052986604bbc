import * as Plot from "@observablehq/plot";
import type { Canvas } from "../options.js";
import { estimateTextWidth, fitText } from "../text.js";
import { type Axis, computeTicks, formatTick } from "./axis.js";
import { type Drawing, toSvg } from "./svg.js";

/** Marks on two continuous axes. */
export interface Frame extends Pick<Drawing, "description" | "legend"> {
  x: Axis;
  y: Axis;
  /** Whether x is a count, so that its ticks must be integers. */
  hasIntegerX?: boolean;
  marks: Plot.Markish[];
}

/** Draws marks with axes and grid lines. The tick count adapts to the width of the labels. */
export function drawFrame(canvas: Canvas, { x, y, hasIntegerX, marks, ...drawing }: Frame): string {
  const { width } = canvas;
  const height = Math.min(0.66 * width, 400);
  const yTicks = computeTicks(y, Math.max(3, (canvas.height ?? height) / 45));
  const marginLeft = estimateTextWidth(...yTicks.map(formatTick)) + 10;
  const formatX = x.format ?? formatTick;
  const tickWidth = estimateTextWidth(...computeTicks(x, 6).map(formatX));
  const xTickCount = Math.max(2, (width - marginLeft) / (tickWidth + 26));
  const xTicks = computeTicks(x, xTickCount, hasIntegerX ? 1 : 0);
  const style = { text: formatTick, tickSize: 0, labelArrow: "none", tickPadding: 6 } as const;
  const xLabel = fitText(x.label, 0.8 * width);
  return toSvg(canvas, {
    ...drawing,
    height,
    plot: {
      marginLeft,
      marginRight: Math.max(12, tickWidth / 2),
      marginTop: 26,
      marginBottom: 40,
      x: { type: x.type, domain: x.domain, clamp: true },
      y: { type: y.type, domain: y.domain, clamp: true },
      color: { type: "identity" },
      marks: [
        Plot.gridX(xTicks, { strokeOpacity: 0.08 }),
        Plot.gridY(yTicks, { strokeOpacity: 0.08 }),
        Plot.frame({ anchor: "bottom", strokeOpacity: 0.35 }),
        Plot.axisX(xTicks, { ...style, text: formatX, label: xLabel, labelAnchor: "center" }),
        Plot.axisY(yTicks, { ...style, label: fitText(y.label, 0.9 * width) }),
        ...marks,
      ],
    },
  });
}

/** The line on which y equals x. */
export function createDiagonalMark({ domain }: Axis): Plot.Markish {
  const endpoints = domain.map((at) => [at, at]);
  return Plot.line(endpoints, { strokeOpacity: 0.5, strokeWidth: 1, strokeDasharray: "4,4" });
}

/** A ring that marks the best point. */
export function createRingMark(x: number, y: number, stroke = "currentColor"): Plot.Markish {
  return Plot.dot([[x, y]], { r: 7, stroke, strokeWidth: 1.75 });
}
