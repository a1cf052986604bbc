import * as Plot from "@observablehq/plot";
import { rule } from "@tunekit/options";
import { computeExtent, createLogAxis, createLogSpace } from "../draw/axis.js";
import { createRingMark, drawFrame } from "../draw/frame.js";
import { BLUE, GRAY, getSeriesColor, ORANGE } from "../draw/palette.js";
import { getGridValues, type LossFunction, type LossGrid, toLossGrid } from "../loss-grid.js";
import { type ChartOptions, readChartOptions } from "../options.js";
import {
  findBest,
  getCoordinates,
  readNamedSteps,
  type Searches,
  type Step,
  selectScanSteps,
  selectTrajectory,
} from "../search.js";
import { subsampleEvenly } from "../subsample.js";
import { formatNumber } from "../text.js";

/** The options of {@link lossSurface}. */
export interface LossSurfaceOptions extends ChartOptions {
  /** The search to trace over the surface, or several by name. */
  path?: Searches;
}

const CALLER = "lossSurface";
const CONTOUR_COUNT = 11;
const MAX_STEP_COUNT = 300;

/** Contour levels spaced logarithmically above the minimum, which resolves the region near it. */
function computeContourLevels(losses: number[]): number[] {
  const sorted = losses.toSorted((a, b) => a - b);
  const [lowest, high] = [sorted[0], sorted[Math.floor(0.95 * (sorted.length - 1))]];
  const low = sorted[Math.floor(0.015 * sorted.length)];
  const minGap = Math.max(low - lowest, (high - lowest) / 1000);
  if (!(minGap > 0)) return [lowest];
  return createLogSpace([minGap, high - lowest], CONTOUR_COUNT).map((gap) => lowest + gap);
}

/** The marks of one search: its scan points, trajectory and best point. */
function createTrace(steps: Step[], grid: LossGrid, color: string, ring?: string): Plot.Markish {
  if (steps.length === 0) return null;
  const getPoints = (subset: Step[]): number[][] =>
    subsampleEvenly(subset, MAX_STEP_COUNT).map((step) =>
      getCoordinates(CALLER, step, grid.parameters),
    );
  const scan = getPoints(selectScanSteps(steps)).filter((point) =>
    point.every((value, k) => value >= grid.lower[k] && value <= grid.upper[k]),
  );
  const trajectory = getPoints(selectTrajectory(steps));
  const [[bestX, bestY]] = getPoints([findBest(steps)]);
  return [
    Plot.dot(scan, { symbol: "times", stroke: color, r: 2.25, strokeWidth: 1 }),
    Plot.line(trajectory, { stroke: color, strokeWidth: 1.75 }),
    Plot.dot(trajectory, { fill: color, r: trajectory.length > 40 ? 1.5 : 2.5 }),
    createRingMark(bestX, bestY, ring),
  ];
}

function createContourMark(grid: LossGrid, color: string): Plot.Markish {
  const { lower, upper, points } = grid;
  const losses = Array.from(grid.losses);
  const [, highest] = computeExtent(losses);
  const [xs, ys] = [getGridValues(grid, 0), getGridValues(grid, 1)];
  return Plot.contour(losses, {
    width: points,
    height: points,
    x: (_, i) => xs[i % points],
    y: (_, i) => ys[Math.floor(i / points)],
    x1: lower[0],
    x2: upper[0],
    y1: lower[1],
    y2: upper[1],
    // A contour encloses the values above its level, so the loss is negated.
    value: (loss: number) => -(Number.isFinite(loss) ? loss : highest),
    thresholds: computeContourLevels(losses.filter(Number.isFinite)).map((level) => -level),
    fill: color,
    fillOpacity: 0.075,
    stroke: color,
    strokeOpacity: 0.45,
    strokeWidth: 0.6,
  });
}

/** Draws a loss's contours over two parameters, darkest at the minimum, with trajectories. */
export function lossSurface(loss: LossFunction | LossGrid, options?: LossSurfaceOptions): string {
  const { path, ...canvas } = readChartOptions(CALLER, options, {
    path: rule.unchecked<Searches | undefined>(),
  });
  const runs = path === undefined ? [] : readNamedSteps(CALLER, path);
  const grid = toLossGrid(CALLER, loss, 2, path);
  const { parameters, lower, upper } = grid;
  const [x, y] = parameters.map((name, k) => createLogAxis(name, [lower[k], upper[k]], 0));
  const [lowest, highest] = computeExtent(Array.from(grid.losses));
  const isSingleSearch = runs[0]?.name === "";
  const contourColor = runs.length > 0 && !isSingleSearch ? GRAY : BLUE;
  const colors = runs.map((_, k) => (isSingleSearch ? ORANGE : getSeriesColor(k)));
  const traces = runs.map(({ steps }, k) =>
    createTrace(steps, grid, colors[k], isSingleSearch ? undefined : colors[k]),
  );
  const hasScan = isSingleSearch && selectScanSteps(runs[0].steps).length > 0;
  return drawFrame(canvas, {
    description: `The loss over ${parameters.join(" and ")}, from ${formatNumber(lowest)} to ${formatNumber(highest)}.`,
    x,
    y,
    legend: [
      hasScan && { label: "scan", color: ORANGE, symbol: "×" },
      ...runs.map(({ name }, k) => ({ label: name || "search", color: colors[k] })),
      isSingleSearch && { label: "best", color: "currentColor", symbol: "○" },
      { label: "lower loss", color: contourColor, symbol: "■" },
    ],
    marks: [createContourMark(grid, contourColor), ...traces],
  });
}
