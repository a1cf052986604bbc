import type { Box, Calls } from "@tunekit/gradients/calls";
import { TunekitError, type VectorInput } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import { createOptimizer, type Optimizer } from "./optimizer.js";
import type { Run, Status } from "./run.js";
import { getLinspaceEntry } from "./vectors.js";

/** The options of {@link grid}. */
export interface GridOptions {
  /** The values to evaluate, one list per coordinate. Values outside the bounds are skipped. */
  axes?: readonly VectorInput[];
  /** With no `axes`, the number of evenly spaced values per coordinate; 21 by default. */
  points?: number;
}

interface Settings {
  axes?: number[][];
  points: number;
}

/** The maximum size of a grid, limited because each point has a row in the history. */
const MAX_GRID_POINTS = 2_000_000;

/** Points per batch: enough to occupy the threads, and few enough for regular progress reports. */
const BATCH_SIZE = 64;

function resolveAxes(caller: string, { axes, points }: Settings, box: Box): number[][] {
  return Array.from(box.lower, (low, i) => {
    const high = box.upper[i];
    const length = Number.isFinite(high - low) ? points : 0;
    const values =
      axes?.[i] ?? Array.from({ length }, (_, k) => getLinspaceEntry(low, high, points, k));
    const inside = [...new Set(values)].filter((value) => value >= low && value <= high);
    if (inside.length > 0) return inside;
    const cause = axes ? `no value of axes[${i}] is inside the bounds` : "it needs axes or bounds";
    throw new TunekitError("invalid_option", `${caller}: the grid is empty: ${cause}.`);
  });
}

/** Point `index` of the Cartesian product, in row-major order. */
function getPoint(axes: number[][], index: number): Float64Array {
  const x = new Float64Array(axes.length);
  for (let i = axes.length - 1, remainder = index; i >= 0; i--) {
    x[i] = axes[i][remainder % axes[i].length];
    remainder = Math.floor(remainder / axes[i].length);
  }
  return x;
}

function* optimize(run: Run, settings: Settings): Calls<Status> {
  const { f, box } = run.problem;
  const axes = resolveAxes(f.caller, settings, box);
  const size = axes.reduce((product, axis) => product * axis.length, 1);
  if (size > MAX_GRID_POINTS) {
    const message = `${f.caller}: the grid has ${size} points; the limit is ${MAX_GRID_POINTS}.`;
    throw new TunekitError("too_large", message);
  }
  run.searchBox = {
    lower: Float64Array.from(axes, (axis) => axis.reduce((a, b) => Math.min(a, b))),
    upper: Float64Array.from(axes, (axis) => axis.reduce((a, b) => Math.max(a, b))),
  };
  const batchSize = f.hasBatch ? BATCH_SIZE : 1;
  for (let offset = 0; offset < size; offset += batchSize) {
    const length = Math.min(batchSize, size - offset);
    yield* run.visit(Array.from({ length }, (_, k) => getPoint(axes, offset + k)));
  }
  // The median of the tied minima is farthest from the edges of a plateau.
  const ties = run.history.filter(({ score }) => score === run.best.score);
  run.best = ties[ties.length >> 1];
  return "completed";
}

/** Grid search over the Cartesian product of the axes. Of tied minima, the median one wins. */
export function grid(options?: GridOptions): Optimizer {
  const rules = {
    axes: rule.optional(rule.list(rule.list(rule.number()))),
    points: rule.optional(rule.integer({ min: 2, max: MAX_GRID_POINTS }), 21),
  };
  return createOptimizer<Settings>({ name: "grid", family: "search", rules, optimize }, options);
}
