// Heavy-tailed targets. Each is split into its winsorized value and its excess over that value.
import { moments } from "@tunekit/linalg";
import type { RegressionData } from "@tunekit/model";

/** With fewer values, the tail quantiles cannot be estimated. */
const MIN_VALUE_COUNT = 10;
/** The size of the systematic sample that estimates the quantiles, which bounds the cost of sorting. */
const QUANTILE_SAMPLE_SIZE = 4096;

/** The quantiles `fraction` and 1 − `fraction`, each moved outward by `margin` times the distance between them. */
interface Fences {
  fraction: number;
  margin: number;
}

/** For isolated outliers. It is 11.6 standard deviations of a normal target, which is never clipped. */
const OUTLIER_FENCES: Fences = { fraction: 0.01, margin: 2 };
/** For outliers too numerous for `OUTLIER_FENCES`. It is wide, so that ordinary skewed targets are within it. */
const EXTREME_FENCES: Fences = { fraction: 0.05, margin: 20 };

/** Clips `values` to the fences. Returns `values` itself if none is outside, or if the quantiles are equal. */
export function winsorize(
  values: Float64Array,
  { fraction, margin }: Fences = { ...OUTLIER_FENCES, margin: 0 },
): Float64Array {
  if (values.length < MIN_VALUE_COUNT) return values;
  const sorted = new Float64Array(Math.min(values.length, QUANTILE_SAMPLE_SIZE))
    .map((_, i, { length }) => values[Math.floor((i * values.length) / length)])
    .sort();
  const tailCount = Math.ceil(fraction * sorted.length);
  const [low, high] = [sorted[tailCount], sorted[sorted.length - 1 - tailCount]];
  const padding = margin * high - margin * low;
  const [lower, upper] = [low - padding, high + padding];
  if (low === high || values.every((value) => value >= lower && value <= upper)) return values;
  const clipped = new Float64Array(values.length);
  for (let i = 0; i < clipped.length; i++) clipped[i] = Math.min(upper, Math.max(lower, values[i]));
  return clipped;
}

/** The targets with their outliers clipped, or `y` itself if it has none. */
export function clipOutliers(y: Float64Array): Float64Array {
  return winsorize(winsorize(y, OUTLIER_FENCES), EXTREME_FENCES);
}

/** Adds the weighted mean of the excess, `y − clipped`, to every clipped target, which restores the mean of `y`. */
export function poolExcess(
  y: Float64Array,
  clipped: Float64Array,
  weights?: Float64Array,
): Float64Array {
  const excess = y.map((value, row) => value - clipped[row]);
  const { mean } = moments(excess, weights);
  return clipped.map((value) => value + mean);
}

/** Gives the rows with outlying targets `outlierWeight`, clips those targets, and lists them in `dropped`. */
export function dropTargetOutliers<Data extends RegressionData>(
  data: Data,
  outlierWeight: number,
): { data: Data; dropped: number[] } {
  const y = winsorize(data.y, OUTLIER_FENCES);
  const weights = data.weights?.slice() ?? new Float64Array(y.length).fill(1);
  const rows = [...y.keys()].filter((row) => y[row] !== data.y[row] && weights[row] > 0);
  for (const row of rows) weights[row] = outlierWeight;
  const dropped = rows.map((row) => data.y[row]);
  return { data: y === data.y ? data : { ...data, y, weights }, dropped };
}
