import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { formatValue, toVector, type VectorInput } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import { type Axis, computeExtent, createLinearAxis, createLogAxis } from "../draw/axis.js";
import { createRingMark, drawFrame } from "../draw/frame.js";
import { BLUE, ORANGE } from "../draw/palette.js";
import { throwInvalidInput } from "../errors.js";
import { getGridValues, type LossFunction, type LossGrid, toLossGrid } from "../loss-grid.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";
import { findBest, readSteps, type Search } from "../search.js";
import { subsampleEvenly } from "../subsample.js";
import { formatNumber } from "../text.js";

/** The validation loss along a regularization path, as a linear model's `path` returns it. */
export interface PathLosses {
  alphas: VectorInput;
  cvLoss: VectorInput;
  cvStandardError?: VectorInput;
}

/** The options of {@link validationCurve}. */
export interface ValidationCurveOptions extends LabeledOptions {
  /** The whole curve, to draw under the steps: a linear model's path, or a smoother's objective. */
  curve?: PathLosses | LossFunction | LossGrid;
  /** The hyperparameter on the x axis; by default, the first. */
  parameter?: string;
}

interface Point {
  x: number;
  loss: number;
  error?: number;
}

const CALLER = "validationCurve";
const MAX_POINT_COUNT = 300;

const getLowerBound = ({ loss, error = 0 }: Point): number => loss - error;
const getUpperBound = ({ loss, error = 0 }: Point): number => loss + error;

/** The loss axis. It is logarithmic if the losses span a factor of 4, to resolve the minimum. */
function createLossAxis(label: string, points: Point[]): Axis {
  const [minLoss, maxLoss] = computeExtent(points.map(({ loss }) => loss));
  const bounds = [...points.map(getLowerBound), ...points.map(getUpperBound)];
  if (minLoss <= 0 || maxLoss < 4 * minLoss) return createLinearAxis(label, bounds, 0.07);
  const clipped = bounds.map((bound) => Math.max(bound, minLoss / 2));
  return createLogAxis(label, clipped, 0.07);
}

function getCurvePoints(curve: ValidationCurveOptions["curve"], search: Search): Point[] {
  if (curve === undefined) return [];
  const where = `${CALLER}: curve`;
  if (!("alphas" in Object(curve))) {
    const grid = toLossGrid(where, curve as LossGrid, 1, search);
    return getGridValues(grid, 0).map((x, i) => ({ x, loss: grid.losses[i] }));
  }
  const { alphas, cvLoss, cvStandardError } = curve as PathLosses;
  const xs = toVector(`${where}.alphas`, alphas);
  const losses = toVector(`${where}.cvLoss`, cvLoss, xs.length);
  const errors =
    cvStandardError && toVector(`${where}.cvStandardError`, cvStandardError, xs.length);
  return Array.from(losses, (loss, i) => ({ x: xs[i], loss, error: errors?.[i] }));
}

/** Draws the validation loss against a hyperparameter, with each trial and the best one marked. */
export function validationCurve(search: Search, options?: ValidationCurveOptions): string {
  const { curve, parameter, label, ...canvas } = readChartOptions(CALLER, options, {
    curve: rule.unchecked<ValidationCurveOptions["curve"]>(),
    parameter: rule.optional(rule.string()),
    ...createLabelRule("validation loss"),
  });
  const all = readSteps(CALLER, search);
  if (all.length === 0) throwInvalidInput(CALLER, "the search has no step with a finite loss");
  const names = Object.keys(findBest(all).point);
  const name = parameter ?? names[0];
  if (!names.includes(name)) {
    const available = names.join(", ") || "none";
    throwInvalidInput(
      CALLER,
      `the search has no parameter ${formatValue(name)}. It has ${available}`,
    );
  }
  const trialPoints = all
    .map(({ point, loss }): Point => ({ x: point[name], loss }))
    .filter(({ x }) => Number.isFinite(x));
  const best = findBest(trialPoints);
  const steps = subsampleEvenly(trialPoints, MAX_POINT_COUNT);
  const line = subsampleEvenly(getCurvePoints(curve, search), MAX_POINT_COUNT);
  const hasErrors = line.some(({ error }) => error);
  const allPoints = [...steps, best, ...line];
  const xs = allPoints.map(({ x }) => x);
  const xy = { x: "x", y: "loss" };
  const band = { x: "x", y1: getLowerBound, y2: getUpperBound };
  // With several parameters, the steps do not lie on one curve.
  const trialLine = curve === undefined && names.length === 1 ? steps : [];

  return drawFrame(canvas, {
    description: `${label} against ${name}. The best of ${formatCount(trialPoints.length, "step")} is ${formatNumber(best.loss)}, at ${formatNumber(best.x)}.`,
    x: createLogAxis(name, xs),
    y: createLossAxis(label, allPoints),
    legend: [
      line.length > 0 && { label: hasErrors ? "curve ± 1 SE" : "curve", color: BLUE, symbol: "━" },
      { label: formatCount(trialPoints.length, "step"), color: ORANGE },
      { label: `best: ${formatNumber(best.x, 3)}`, color: "currentColor", symbol: "○" },
    ],
    marks: [
      hasErrors ? Plot.areaY(line, { ...band, fill: BLUE, fillOpacity: 0.15 }) : null,
      Plot.line(line, { ...xy, stroke: BLUE, strokeWidth: 2 }),
      Plot.line(trialLine, { ...xy, sort: "x", stroke: ORANGE, strokeOpacity: 0.4 }),
      Plot.dot(steps, { ...xy, fill: ORANGE, r: 3.2 }),
      createRingMark(best.x, best.loss),
    ],
  });
}
