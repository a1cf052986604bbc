import { formatCount } from "@tunekit/data";
import { checkList, toVector } from "@tunekit/linalg";
import { type Bar, drawBars } from "../draw/bars.js";
import { BLUE, GRAY } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";
import { formatNumber } from "../text.js";

/** A model and its loss. */
export interface NamedLoss {
  name: string;
  loss: number;
  /** Drawn as an error bar on each side of the loss. */
  standardError?: number;
  /** Whether the bar is colored. By default, only the one with the lowest loss is. */
  isHighlighted?: boolean;
}

/** A fitted ensemble, or just its losses. */
export interface EnsembleLosses {
  machines: readonly { name: string; cvLoss: number }[];
  cvLoss: number;
}

function createSortedBars(where: string, models: readonly NamedLoss[]): Bar[] {
  const losses = Array.from(models, (model) => model?.loss);
  return [...toVector(where, losses)]
    .map((value, i) => {
      const { name, standardError: error, isHighlighted } = models[i];
      return { name: `${name}`, value, error, color: isHighlighted ? BLUE : GRAY };
    })
    .sort((a, b) => a.value - b.value);
}

/** Draws the models' losses as bars, lowest first. */
export function ranking(models: readonly NamedLoss[], options?: LabeledOptions): string {
  const { label, ...canvas } = readChartOptions("ranking", options, createLabelRule("loss"));
  checkList("ranking: models", models);
  const bars = createSortedBars("ranking: loss", models);
  const [best] = bars;
  if (models.every(({ isHighlighted }) => isHighlighted === undefined)) best.color = BLUE;
  return drawBars(canvas, {
    description: `${label} of ${formatCount(bars.length, "model")}. ${best.name} is lowest, at ${formatNumber(best.value)}.`,
    label: `${label}, lower is better`,
    bars,
  });
}

/** Draws the cross-validated loss of an ensemble and of each base learner. */
export function machineLosses(ensemble: EnsembleLosses, options?: LabeledOptions): string {
  const caller = "machineLosses";
  const rules = createLabelRule("cross-validated loss");
  const { label, ...canvas } = readChartOptions(caller, options, rules);
  checkList(`${caller}: machines`, ensemble?.machines);
  const [value] = toVector(`${caller}: cvLoss`, [ensemble.cvLoss]);
  const machines = Array.from(ensemble.machines, (m) => ({ name: m?.name, loss: m?.cvLoss }));
  const bars = createSortedBars(`${caller}: the machines' cvLoss`, machines);
  return drawBars(canvas, {
    description: `${label}: ${formatNumber(value)} for the ensemble, and ${formatNumber(bars[0].value)} for its best machine, ${bars[0].name}.`,
    label: `${label}, lower is better`,
    bars: [{ name: "ensemble", value, color: BLUE }, ...bars],
  });
}
