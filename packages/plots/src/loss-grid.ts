import { checkList, formatValue, toVector, type VectorInput } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { computeExtent, createLogSpace } from "./draw/axis.js";
import { throwInvalidInput } from "./errors.js";
import {
  getCoordinates,
  readNamedSteps,
  type Searches,
  type Step,
  selectScanSteps,
  selectTrajectory,
} from "./search.js";

/** Named parameters and their bounds. */
interface Domain {
  parameters: readonly string[];
  lower: VectorInput;
  upper: VectorInput;
}

/** A function of one or two bounded parameters, such as `await model.objective()`. */
export interface LossFunction extends Domain {
  value(params: Float64Array): number;
}

/** A loss evaluated on a regular grid, as plain data. Positive ranges are log-spaced. */
export interface LossGrid extends Domain {
  /** The number of points per parameter, at the centers of equal cells between its bounds. */
  points: number;
  /** The first parameter varies fastest. */
  losses: VectorInput;
}

function checkBounds(caller: string, loss: Domain): void {
  checkList(`${caller}: parameters`, loss?.parameters);
  const { length } = loss.parameters;
  if (length > 2)
    throwInvalidInput(caller, `a loss can be drawn over 1 or 2 parameters, not ${length}`);
  const upper = toVector(`${caller}: upper`, loss.upper, length);
  for (const [k, low] of toVector(`${caller}: lower`, loss.lower, length).entries()) {
    if (low >= upper[k])
      throwInvalidInput(caller, `lower[${k}] is ${low}, which is not below ${upper[k]}`);
  }
}

/** The grid's values of parameter `k`. */
export function getGridValues(grid: Omit<LossGrid, "losses">, k: number): number[] {
  return createLogSpace([grid.lower[k], grid.upper[k]], grid.points, 0.5);
}

/** The options of {@link sampleLoss}. */
export interface SampleOptions {
  /** Points along each parameter; by default 60 for one parameter, and 25 for two. */
  points?: number;
  /** Narrows positive bounds, which may span many decades, to the region of these searches. */
  around?: Searches;
}

/** The factor by which a grid extends beyond a search's range, for one parameter and for two. */
const MARGIN_FACTORS = [2, 8];

/** The trajectory and the better half of the scan, whose full range would dwarf it. */
function selectFocusSteps(steps: Step[]): Step[] {
  const scan = selectScanSteps(steps).sort((a, b) => a.loss - b.loss);
  return [...scan.slice(0, scan.length / 2), ...selectTrajectory(steps)];
}

function narrowBounds(caller: string, loss: Domain, searches: Searches): Domain {
  const { parameters } = loss;
  const marginFactor = MARGIN_FACTORS[parameters.length - 1];
  const points = readNamedSteps(caller, searches)
    .flatMap(({ steps }) => (parameters.length === 1 ? steps : selectFocusSteps(steps)))
    .map((step) => getCoordinates(caller, step, parameters));
  const bounds = Array.from(loss.lower, (lower, k) => {
    const [min, max] = computeExtent(points.map((point) => point[k]));
    const low = Math.max(lower, min / marginFactor);
    const high = Math.min(loss.upper[k], max * marginFactor);
    return lower > 0 && points.length > 0 && low < high ? [low, high] : [lower, loss.upper[k]];
  });
  return { parameters, lower: bounds.map(([low]) => low), upper: bounds.map(([, high]) => high) };
}

/**
 * Evaluates a loss on a grid. Charts do this themselves; call it to draw one loss many times, or to
 * compute in a worker and draw in the page.
 */
export function sampleLoss(loss: LossFunction, options?: SampleOptions): LossGrid {
  const caller = "sampleLoss";
  checkBounds(caller, loss);
  if (typeof loss.value !== "function") {
    throwInvalidInput(caller, `value must be a function, but is ${formatValue(loss.value)}`);
  }
  const { parameters } = loss;
  const { points, around } = readOptions<SampleOptions & { points: number }>(caller, options, {
    points: rule.optional(rule.integer({ min: 2, max: 500 }), parameters.length === 1 ? 60 : 25),
    around: rule.unchecked(),
  });
  const { lower, upper } = around === undefined ? loss : narrowBounds(caller, loss, around);
  const shape = { parameters, lower, upper, points };
  const axes = parameters.map((_, k) => getGridValues(shape, k));
  const losses = Float64Array.from({ length: points ** axes.length }, (_, index) =>
    loss.value(
      Float64Array.from(axes, (axis, k) => axis[Math.floor(index / points ** k) % points]),
    ),
  );
  return { ...shape, losses };
}

/** Returns a validated grid over `count` parameters, sampling `loss` if it is a function. */
export function toLossGrid(
  caller: string,
  loss: LossFunction | LossGrid,
  count: number,
  around?: Searches,
): LossGrid {
  checkBounds(caller, loss);
  checkList(`${caller}: parameters`, loss.parameters, count);
  const grid = "losses" in loss ? loss : sampleLoss(loss, { around });
  rule.integer({ min: 2 })(grid.points, `${caller}: points`);
  checkList(`${caller}: losses`, grid.losses, grid.points ** count);
  if (!Array.from(grid.losses).some(Number.isFinite))
    throwInvalidInput(caller, "the loss is nowhere finite");
  return grid;
}
