import { formatCount } from "@tunekit/data";
import { checkList, toVector } from "@tunekit/linalg";
import { drawBars } from "../draw/bars.js";
import { BLUE, GRAY } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";

const CALLER = "featureImportances";

/** Draws the importances of columns as bars, largest first. */
export function featureImportances(
  importances: readonly { column: string; importance: number }[],
  options?: LabeledOptions,
): string {
  const { label, ...canvas } = readChartOptions(CALLER, options, createLabelRule("importance"));
  checkList(`${CALLER}: importances`, importances);
  const values = Array.from(importances, (entry) => entry?.importance);
  const bars = Array.from(toVector(`${CALLER}: importance`, values), (value, i) => ({
    name: `${importances[i].column}`,
    value,
    color: value > 0 ? BLUE : GRAY,
  })).sort((a, b) => b.value - a.value);
  const description = `The importance of ${formatCount(bars.length, "column")}; the largest is that of ${bars[0].name}.`;
  return drawBars(canvas, { description, label, bars, isRounded: true });
}
