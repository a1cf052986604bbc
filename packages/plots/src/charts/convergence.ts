import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { rule } from "@tunekit/options";
import { computeExtent, createLinearAxis, createLogAxis } from "../draw/axis.js";
import { drawFrame } from "../draw/frame.js";
import { getSeriesColor } from "../draw/palette.js";
import { throwInvalidInput } from "../errors.js";
import { type LabeledOptions, readChartOptions } from "../options.js";
import { readNamedSteps, type Searches, type Step, selectTrajectory } from "../search.js";
import { subsampleEvenly } from "../subsample.js";

/** The options of {@link convergence}. */
export interface ConvergenceOptions extends LabeledOptions {
  /**
   * The plotted quantity: the `"loss"` (default), its `"gap"` to the lowest loss, or the norm of
   * the `"gradient"`. The last two use a logarithmic axis.
   */
  measure?: "loss" | "gap" | "gradient";
  /** The loss that gaps are measured from; by default, the lowest of any search. */
  lowest?: number;
}

const CALLER = "convergence";
const LABELS = { loss: "loss", gap: "loss above the lowest", gradient: "gradient norm" };
const MAX_POINT_COUNT = 400;

/** Gaps are clipped below at this fraction of the largest gap, since a log axis cannot show 0. */
const MIN_RELATIVE_GAP = 1e-8;

/** Draws the loss, gap or gradient norm at each step of one or more searches. */
export function convergence(searches: Searches, options?: ConvergenceOptions): string {
  const { measure, lowest, ...canvas } = readChartOptions(CALLER, options, {
    measure: rule.optional(rule.oneOf(["loss", "gap", "gradient"] as const), "loss"),
    lowest: rule.optional(rule.number()),
    label: rule.optional(rule.string()),
  });
  const label = canvas.label ?? LABELS[measure];
  const runs = readNamedSteps(CALLER, searches).map(({ name, steps }) => ({
    name,
    steps: selectTrajectory(steps),
  }));
  const losses = runs.flatMap(({ steps }) => steps.map(({ loss }) => loss));
  const [minLoss, maxLoss] = computeExtent(losses);
  const referenceLoss = lowest ?? minLoss;
  const measures = {
    loss: ({ loss }: Step): number => loss,
    gap: ({ loss }: Step): number =>
      Math.max(loss - referenceLoss, MIN_RELATIVE_GAP * (maxLoss - referenceLoss)),
    gradient: ({ gradNorm }: Step): number => gradNorm || Number.NaN,
  };
  const lines = runs
    .map(({ steps }) => steps.map((step) => [step.number, measures[measure](step)]))
    .map((line) => line.filter(([, y]) => Number.isFinite(y)))
    .map((line) => subsampleEvenly(line, MAX_POINT_COUNT));
  const points = lines.flat();
  if (points.length === 0) throwInvalidInput(CALLER, `no step has a finite ${LABELS[measure]}`);
  const values = points.map(([, y]) => y);
  const lengths = runs.map(({ name, steps }) =>
    `${name} ${formatCount(steps.at(-1)?.number ?? 0, "step")}`.trim(),
  );

  return drawFrame(canvas, {
    description: `${label} at each step: ${lengths.join(", ")}.`,
    x: createLinearAxis("step", [1, 2, ...points.map(([x]) => x)], 0.02),
    y: measure === "loss" ? createLinearAxis(label, values) : createLogAxis(label, values),
    hasIntegerX: true,
    legend: runs.flatMap(({ name }, k) => (name ? { label: name, color: getSeriesColor(k) } : [])),
    marks: lines.map((line, k) => [
      Plot.line(line, { stroke: getSeriesColor(k), strokeWidth: 1.75 }),
      Plot.dot(line.length <= 30 ? line : line.slice(-1), { fill: getSeriesColor(k), r: 2.75 }),
    ]),
  });
}
