import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { accuracy, countCodes, encodeLabels, type Label } from "@tunekit/model";
import { BLUE, GRAY, ORANGE } from "../draw/palette.js";
import { toSvg } from "../draw/svg.js";
import { type ChartOptions, readChartOptions } from "../options.js";
import {
  estimateTextWidth,
  FONT_SIZE,
  fitLabels,
  formatNumber,
  formatPercent,
  truncateMiddle,
} from "../text.js";

interface ConfusionCounts {
  names: string[];
  /** By actual class, then by predicted class. */
  counts: number[][];
  /** Whether the last row and column pool several classes. */
  isPooled: boolean;
}

const CALLER = "confusionMatrix";
const MAX_CLASS_COUNT = 12;

/** Counts (actual, predicted) pairs. Above MAX_CLASS_COUNT classes, the rarest are pooled. */
function countPairs(actual: ArrayLike<Label>, predicted: ArrayLike<Label>): ConfusionCounts {
  const { classes, codes } = encodeLabels(CALLER, Array.from(actual).concat(Array.from(predicted)));
  const sizes = countCodes(codes);
  const isPooled = classes.length > MAX_CLASS_COUNT;
  const kept = [...classes.keys()]
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, isPooled ? MAX_CLASS_COUNT - 1 : MAX_CLASS_COUNT)
    .sort((a, b) => a - b);
  const names = kept.map((code) => String(classes[code]));
  if (isPooled) names.push(formatCount(classes.length - kept.length, "other"));
  const cellIndices = classes.map((_, c) => (kept.includes(c) ? kept.indexOf(c) : kept.length));
  const counts = names.map(() => names.map(() => 0));
  for (let row = 0; row < actual.length; row++) {
    counts[cellIndices[codes[row]]][cellIndices[codes[actual.length + row]]]++;
  }
  return { names, counts, isPooled };
}

/** Draws a confusion matrix, with each cell shaded by its fraction of the actual class. */
export function confusionMatrix(
  actual: ArrayLike<Label>,
  predicted: ArrayLike<Label>,
  options?: ChartOptions,
): string {
  const canvas = readChartOptions(CALLER, options, {});
  const correctFraction = accuracy(actual, predicted);
  const { names, counts, isPooled } = countPairs(actual, predicted);
  const cells = counts.flatMap((row, y) => {
    const total = row.reduce((sum, count) => sum + count);
    // The pooled diagonal cell contains both correct and incorrect predictions.
    const diagonalColor = isPooled && y === names.length - 1 ? GRAY : BLUE;
    return row.map((count, x) => ({
      x,
      y,
      count,
      color: count === 0 ? GRAY : x === y ? diagonalColor : ORANGE,
      opacity: count === 0 ? 0.08 : 0.14 + 0.46 * Math.sqrt(count / total),
      title: `${truncateMiddle(names[y], 40)} predicted as ${truncateMiddle(names[x], 40)}: ${formatCount(count, "row")}`,
    }));
  });
  const nonEmptyCells = cells.filter(({ count }) => count > 0);

  const rowLabels = fitLabels(names, 0.28 * canvas.width);
  const marginLeft = estimateTextWidth(...rowLabels) + 12;
  const cellSize = (canvas.width - marginLeft - 4) / names.length;
  const isRotated = names.length > 3 && estimateTextWidth(...rowLabels) > cellSize;
  const columnLabels = isRotated ? rowLabels : fitLabels(names, cellSize);
  const marginBottom = 40 + (isRotated ? 0.7 * estimateTextWidth(...columnLabels) : 0);
  const maxCountWidth = estimateTextWidth(...nonEmptyCells.map(({ count }) => formatNumber(count)));
  const xy = { x: "x", y: "y" };
  const band = { type: "band", domain: [...names.keys()], padding: 0.06, tickSize: 0 } as const;

  return toSvg(canvas, {
    description: `A confusion matrix of ${formatCount(actual.length, "row")}, ${formatPercent(correctFraction)} of them predicted right.`,
    height: Math.max(Math.min(0.66 * canvas.width, 400), 26 + marginBottom + 22 * names.length),
    legend: [
      { label: `${formatPercent(correctFraction)} right`, color: BLUE, symbol: "■" },
      { label: "wrong", color: ORANGE, symbol: "■" },
    ],
    plot: {
      marginLeft,
      marginBottom,
      marginTop: 22,
      marginRight: 4,
      x: {
        ...band,
        label: "predicted",
        tickFormat: (k) => columnLabels[k],
        tickRotate: isRotated ? -45 : 0,
      },
      y: { ...band, label: "actual", labelAnchor: "top", tickFormat: (k) => rowLabels[k] },
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        Plot.cell(cells, { ...xy, fill: "color", fillOpacity: "opacity", rx: 3, title: "title" }),
        Plot.text(nonEmptyCells, {
          ...xy,
          text: ({ count }) => formatNumber(count),
          fontSize: Math.round(FONT_SIZE * Math.min(1.25, (0.85 * cellSize) / maxCountWidth)),
          pointerEvents: "none",
        }),
      ],
    },
  });
}
