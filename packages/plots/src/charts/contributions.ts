import { checkList, toVector } from "@tunekit/linalg";
import { drawBars } from "../draw/bars.js";
import { BLUE, ORANGE } from "../draw/palette.js";
import { createLabelRule, type LabeledOptions, readChartOptions } from "../options.js";

const CALLER = "contributions";

/** Draws how much each column raises or lowers one prediction, in the given order. */
export function contributions(
  entries: readonly { column: string; contribution: number }[],
  options?: LabeledOptions,
): string {
  const { label, ...canvas } = readChartOptions(CALLER, options, createLabelRule("contribution"));
  checkList(`${CALLER}: entries`, entries);
  const values = Array.from(entries, (entry) => entry?.contribution);
  const bars = Array.from(toVector(`${CALLER}: contribution`, values), (value, i) => ({
    name: `${entries[i].column}`,
    value,
    color: value > 0 ? BLUE : ORANGE,
  }));
  const description = `Each column's contribution to a prediction; the first is that of ${bars[0].name}.`;
  return drawBars(canvas, { description, label, bars, isRounded: true });
}
