import * as Plot from "@observablehq/plot";
import type { Canvas } from "../options.js";
import { estimateTextWidth, fitLabels, fitText, formatNumber, truncateMiddle } from "../text.js";
import { computeExtent } from "./axis.js";
import { type Drawing, toSvg } from "./svg.js";

/** One bar, from zero to its value. */
export interface Bar {
  name: string;
  value: number;
  color: string;
  /** The half-width of an error bar around `value`. */
  error?: number;
}

/** Named bars, from top to bottom. */
export interface Bars extends Pick<Drawing, "description" | "legend"> {
  bars: Bar[];
  /** What the values measure. */
  label: string;
  /** Whether values are rounded to three digits of the largest, since further digits are noise. */
  isRounded?: boolean;
}

/** The maximum number of bars that stays legible. */
const MAX_BAR_COUNT = 20;

/** The fraction of the width that names may take beside their bars. Longer names go above them. */
const MAX_NAME_FRACTION = 0.45;

/** Draws the first bars with their names and values, and counts the rest. */
export function drawBars(
  canvas: Canvas,
  { bars: all, label, isRounded, ...drawing }: Bars,
): string {
  const bars = all.slice(0, MAX_BAR_COUNT);
  const maxSize = Math.max(...bars.map(({ value }) => Math.abs(value)));
  const unit = isRounded ? 10 ** (Math.floor(Math.log10(maxSize)) - 2) : 0;
  const values = bars.map(({ value }) =>
    formatNumber(unit > 0 ? unit * Math.round(value / unit) : value),
  );
  const marginRight = estimateTextWidth(...values) + 10;
  const names = fitLabels(
    bars.map(({ name }) => name),
    canvas.width - marginRight,
  );
  const nameWidth = estimateTextWidth(...names);
  const areNamesAbove = nameWidth > MAX_NAME_FRACTION * canvas.width;
  const ranges = bars.flatMap(({ value, error }, y) =>
    error ? [{ y, x1: value - error, x2: value + error }] : [],
  );
  const [low, high] = computeExtent([
    0,
    ...bars.flatMap(({ value, error = 0 }) => [value, value + error]),
  ]);
  const omittedCount = all.length - bars.length;
  const heading = omittedCount ? `${label}; ${formatNumber(omittedCount)} more not shown` : label;
  const y = bars.map((_, i) => i);
  const title = bars.map(({ name }) => truncateMiddle(name, 200));
  const layout = areNamesAbove
    ? { step: 36, padding: 0.7, top: 36, left: 2, name: { textAnchor: "start", dy: -13 } as const }
    : {
        step: Math.max(20, Math.min(36, 220 / bars.length)),
        padding: 0.3,
        top: 26,
        left: nameWidth + 10,
        name: { textAnchor: "end", dx: -8 } as const,
      };
  return toSvg(canvas, {
    ...drawing,
    height: layout.top + 6 + bars.length * layout.step,
    plot: {
      marginLeft: layout.left,
      marginRight,
      marginTop: layout.top,
      marginBottom: 4,
      x: { domain: [low, high > low ? high : 1], axis: null, clamp: true },
      y: { type: "band", domain: y, axis: null, padding: layout.padding, paddingOuter: 0.3 },
      color: { type: "identity" },
      marks: [
        Plot.axisY([], { label: fitText(heading, canvas.width), labelAnchor: "top" }),
        Plot.barX(bars, { x1: 0, x2: "value", y, fill: "color", rx: 2, title }),
        !areNamesAbove ? Plot.ruleX([0], { strokeOpacity: 0.35 }) : null,
        ranges.length > 0
          ? Plot.ruleY(ranges, { y: "y", x1: "x1", x2: "x2", strokeWidth: 1.5 })
          : null,
        Plot.text(names, { y, frameAnchor: "left", ...layout.name }),
        Plot.text(values, { y, frameAnchor: "right", textAnchor: "start", dx: 8 }),
      ],
    },
  });
}
