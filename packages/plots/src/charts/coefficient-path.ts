import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { checkList, toVector, type VectorInput } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { createLinearAxis, createLogAxis } from "../draw/axis.js";
import { drawFrame } from "../draw/frame.js";
import { GRAY, getSeriesColor, SERIES_COUNT } from "../draw/palette.js";
import type { LegendEntry } from "../draw/svg.js";
import { createFeatureRules, type FeatureOptions, readFeatures } from "../features.js";
import { readChartOptions } from "../options.js";
import { subsampleEvenly } from "../subsample.js";
import { formatNumber, truncateMiddle } from "../text.js";

/** The coefficients at each penalty, as a linear model's `path` gives them. */
export interface PathCoefficients {
  alphas: VectorInput;
  coefs: readonly VectorInput[];
}

/** The options of {@link coefficientPath}. */
export interface CoefficientPathOptions extends FeatureOptions {
  /** The selected penalty, which is marked. The largest coefficients at it are named. */
  alpha?: number;
  /** The classes of a multinomial model, whose coefficients are concatenated by class. */
  classes?: readonly Label[];
}

const CALLER = "coefficientPath";
const MAX_LINE_COUNT = 40;
const MAX_ALPHA_COUNT = 100;

/** Draws the regularization path: each coefficient against alpha. */
export function coefficientPath(path: PathCoefficients, options?: CoefficientPathOptions): string {
  const { alpha, ...given } = readChartOptions(CALLER, options, {
    ...createFeatureRules(),
    alpha: rule.optional(rule.number({ min: 0 })),
    classes: rule.optional(rule.list(rule.unchecked<Label>())),
  });
  const alphas = toVector(`${CALLER}: alphas`, path?.alphas);
  checkList(`${CALLER}: coefs`, path.coefs, alphas.length);
  const points = subsampleEvenly([...alphas.keys()], MAX_ALPHA_COUNT).map((k) => ({
    x: alphas[k],
    coef: toVector(`${CALLER}: coefs[${k}]`, path.coefs[k], path.coefs[0]?.length),
  }));
  const { label, getName, getScale } = readFeatures(CALLER, points[0].coef.length, given);
  const distances = points.map(({ x }) => Math.abs(alpha ? Math.log(x / alpha) : x));
  const selected =
    points[distances.reduce((best, d, k) => (d < distances[best] ? k : best), 0)].coef;
  const getSize = (j: number): number => Math.abs(getScale(j) * selected[j]);
  const active = [...selected.keys()]
    .filter((j) => points.some(({ coef }) => coef[j] !== 0))
    .sort((a, b) => getSize(b) - getSize(a));
  const lines = active
    .slice(0, MAX_LINE_COUNT)
    .map((j) => points.map(({ x, coef }) => [x, getScale(j) * coef[j]]));
  const lineMarks = lines.map((line, k) =>
    Plot.line(line, { stroke: getSeriesColor(k), strokeWidth: k < SERIES_COUNT ? 2 : 0.75 }),
  );

  const legend: LegendEntry[] = active
    .slice(0, SERIES_COUNT)
    .map((j, k) => ({ label: truncateMiddle(getName(j), 32), color: getSeriesColor(k) }));
  if (lines.length > SERIES_COUNT) {
    const prefix = active.length > lines.length ? `${lines.length - SERIES_COUNT} of ` : "";
    legend.push({
      label: prefix + formatCount(active.length - SERIES_COUNT, "other"),
      color: GRAY,
    });
  }
  if (alpha !== undefined) {
    legend.push({ label: `chosen: ${formatNumber(alpha, 3)}`, color: "currentColor", symbol: "¦" });
  }
  const markedAlphas = alpha === undefined ? [] : [alpha];

  return drawFrame(given, {
    description: `${formatCount(active.length, "coefficient")} against the penalty alpha.`,
    x: createLogAxis("alpha", [...alphas, ...markedAlphas], 0.01),
    y: createLinearAxis(label, [0, ...lines.flat().map(([, y]) => y)]),
    legend,
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.35 }),
      lineMarks.reverse(),
      Plot.ruleX(markedAlphas, { strokeDasharray: "4,4" }),
    ],
  });
}
