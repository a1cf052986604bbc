import { formatCount } from "@tunekit/data";
import { toVector, type VectorInput } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { drawBars } from "../draw/bars.js";
import { BLUE, ORANGE } from "../draw/palette.js";
import { createFeatureRules, type FeatureOptions, readFeatures } from "../features.js";
import { readChartOptions } from "../options.js";

/** A fitted linear model, or just its coefficients. */
export interface Coefficients {
  coef: VectorInput;
  /** With more than two classes, `coef` is concatenated by class. */
  classes?: readonly Label[];
}

const CALLER = "selectedFeatures";

/** Draws the non-zero coefficients of a linear model as bars, largest first. */
export function selectedFeatures(model: Coefficients, options?: FeatureOptions): string {
  const given = readChartOptions(CALLER, options, createFeatureRules());
  const coef = toVector(`${CALLER}: coef`, model?.coef);
  const features = readFeatures(CALLER, coef.length, { ...given, classes: model.classes });
  const bars = [];
  for (const [index, coefficient] of coef.entries()) {
    if (coefficient === 0) continue;
    const value = coefficient * features.getScale(index);
    bars.push({ name: features.getName(index), value, color: value > 0 ? BLUE : ORANGE });
  }
  bars.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const largest = bars.length > 0 ? `; the largest is ${bars[0].name}` : "";
  return drawBars(given, {
    description: `${formatCount(bars.length, "non-zero coefficient")}${largest}.`,
    label: bars.length > 0 ? features.label : "Every coefficient is zero.",
    bars,
  });
}
