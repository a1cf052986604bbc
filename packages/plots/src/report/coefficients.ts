import type { Fitted } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { type Matrix, range } from "@tunekit/linalg";
import type { Coefficients } from "../charts/selected-features.js";
import { readFeatures } from "../features.js";
import { formatNumber } from "../text.js";
import { CHART_OPTIONS, type Figure, type Grid } from "./outline.js";
import type { Path } from "./tuning.js";

/** What a linear model has, and other models lack. */
type LinearFit = Partial<Coefficients & { intercept: number }>;

const MAX_ROW_COUNT = 100;

/** A linear model's selected features, their path if it was traced, and a table of coefficients. */
export function createCoefficientCards(
  { model, hyperparameters }: Fitted,
  trainingX: Matrix,
  path?: Path,
): (Figure | Grid)[] {
  const { coef, classes, intercept } = model.estimator as LinearFit;
  if (!coef) return [];
  const X = model.estimator.encodeFeatures(trainingX);
  const names = model.featureNames;
  const features = readFeatures("outlineReport", coef.length, { names, X, classes });
  // Only coefficients that are nonzero somewhere on the path are kept, to bound the outline's size.
  const indices = [...range(coef.length)].filter(
    (j) => j === 0 || coef[j] !== 0 || path?.coefs.some((other) => other[j] !== 0),
  );
  const scales = indices.map(features.getScale);
  const computeEffects = (values: ArrayLike<number>): Float64Array =>
    Float64Array.from(indices, (j, k) => values[j] * scales[k]);
  const effects = computeEffects(coef);
  const options = { ...CHART_OPTIONS, names: indices.map(features.getName), label: features.label };
  const selected = [...effects.keys()]
    .filter((k) => coef[indices[k]] !== 0)
    .sort((a, b) => Math.abs(effects[b]) - Math.abs(effects[a]));
  const used = new Set(selected.map((k) => indices[k] % X.columns)).size;
  const isSingleScore = coef.length === X.columns;
  const score = isSingleScore ? `the log odds of ${classes?.[1]}` : "each class's score";

  const bars: Figure = {
    heading: "Selected features",
    caption: `The model uses ${formatNumber(used)} of ${formatCount(X.columns, "feature")}. Bars show how each moves ${classes ? score : "the prediction"}.`,
    chart: "selectedFeatures",
    args: [{ coef: effects }, options],
  };
  const lines: Figure | undefined = path && {
    heading: "Coefficient path",
    caption: "Read from right to left: coefficients grow as the penalty falls.",
    chart: "coefficientPath",
    args: [
      { alphas: path.alphas, coefs: path.coefs.map(computeEffects) },
      { ...options, alpha: hyperparameters.alpha },
    ],
  };
  const rows = selected
    .slice(0, MAX_ROW_COUNT)
    .map((k) => [options.names[k], formatNumber(coef[indices[k]], 6)]);
  if (isSingleScore && intercept !== undefined)
    rows.unshift(["(intercept)", formatNumber(intercept, 6)]);
  const table: Grid = {
    heading: "Coefficients",
    header: ["feature", "in its own units"],
    rows,
    numeric: [1],
  };
  if (selected.length > MAX_ROW_COUNT) {
    table.caption = `The ${MAX_ROW_COUNT} largest effects of ${formatNumber(selected.length)}.`;
  }
  return [...(lines ? [lines] : []), bars, ...(rows.length > 0 ? [table] : [])];
}
