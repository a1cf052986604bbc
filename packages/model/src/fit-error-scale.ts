// Fits an ErrorScale by forward selection, with each bin's factor shrunk toward 1 (empirical Bayes).
import { computeDotProduct, moments, normalizeWeights, range, take } from "@tunekit/linalg";
import {
  computeConformalScore,
  computeErrorQuantiles,
  type ErrorQuantiles,
  getErrorQuantile,
} from "./conformal.js";
import { computeErrorScales, type ErrorScale } from "./error-scale.js";
import { meanLoss } from "./losses.js";

/** The coverage level that the skew and the knots are optimized for, which is the usual one. */
export const REFERENCE_LEVEL = 0.9;

/** The candidates for the skew of an interval. */
const SKEWS = [0, -0.15, 0.15, -0.3, 0.3, -0.5, 0.5, -0.7, 0.7];

/** Each knot is estimated from at least this many rows, and there are at most this many knots. */
const KNOTS = { minRowCount: 100, maxCount: 12 };

/** Bounds the number of columns that a prediction reads. */
const MAX_STEP_COUNT = 10;

/** An error counts as at most this many times its scale, so that outliers do not decide a bin. */
const MAX_RATIO = 5;

/** The least factor of one step, which keeps scales positive where every error is 0. */
const MIN_FACTOR = 0.2;

/** Each bin's deviation from the overall mean, and how far to trust it. */
interface BinEffect {
  /** Relative to the overall mean. */
  offsets: Float64Array;
  /** The fraction of each offset that is not sampling noise. */
  shrinkages: Float64Array;
  /** The chi-squared statistic, less the level that chance would reach among the candidates. */
  gain: number;
}

/** Creates a function that estimates the effect of a binning on `values`. `weights` sum to 1. */
function createEffectEstimator(
  values: Float64Array,
  weights: Float64Array,
  candidateCount: number,
): (bins: Int32Array) => BinEffect {
  const { mean, deviation } = moments(values, weights);
  // The tail bound of Laurent and Massart (2000), at a probability of 1 / (candidateCount + 1).
  const tail = Math.log(candidateCount + 1);
  return (bins) => {
    const binCount = bins.reduce((a, b) => Math.max(a, b)) + 1;
    const [sums, totals, squares] = [0, 0, 0].map(() => new Float64Array(binCount));
    for (let i = 0; i < bins.length; i++) {
      sums[bins[i]] += weights[i] * (values[i] / mean - 1);
      totals[bins[i]] += weights[i];
      squares[bins[i]] += weights[i] ** 2;
    }
    const offsets = sums.map((sum, bin) => sum / totals[bin] || 0);
    const precisions = totals.map(
      (total, bin) => ((total * mean) / deviation) ** 2 / squares[bin] || 0,
    );
    const chiSquared = offsets.reduce((sum, offset, bin) => sum + offset ** 2 * precisions[bin], 0);
    const degrees = precisions.filter((precision) => precision > 0).length - 1;
    // The variance between bins, by the method of moments (DerSimonian and Laird, 1986).
    const total = precisions.reduce((a, b) => a + b);
    const variance =
      (chiSquared - degrees) / (total - computeDotProduct(precisions, precisions) / total);
    const hasEffect = degrees > 0 && variance > 0;
    const shrinkages = precisions.map((precision) =>
      hasEffect ? 1 - 1 / (1 + variance * precision) : 0,
    );
    const gain = hasEffect ? chiSquared - degrees - 2 * Math.sqrt(degrees * tail) - 2 * tail : 0;
    return { offsets, shrinkages, gain };
  };
}

/** Multiplies each bin's entry of `factors` by its shrunken effect. */
function applyEffect(factors: Float64Array, { offsets, shrinkages }: BinEffect): void {
  for (const [bin, offset] of offsets.entries())
    factors[bin] *= Math.max(MIN_FACTOR, 1 + shrinkages[bin] * offset);
}

/** Places knots at even quantiles of `predictions`, and assigns each row to the knot of its quantile. */
function computeKnots(predictions: Float64Array): { knots: Float64Array; bins: Int32Array } {
  const sorted = predictions.toSorted();
  const count = Math.max(
    1,
    Math.min(KNOTS.maxCount, Math.floor(sorted.length / KNOTS.minRowCount)),
  );
  const getQuantile = (k: number): number => sorted[Math.floor((k / count) * sorted.length)];
  const knots = Float64Array.from(new Set(Array.from(range(count), (k) => getQuantile(k + 0.5))));
  const bins = Int32Array.from(predictions, (value) => {
    const above = knots.findIndex((knot) => knot > value);
    if (above <= 0) return above < 0 ? knots.length - 1 : 0;
    return value - knots[above - 1] < knots[above] - value ? above - 1 : above;
  });
  return { knots, bins };
}

/** The validation rows that a scale is fitted to. `weights` sum to 1. */
interface Sample {
  y: Float64Array;
  predictions: Float64Array;
  weights: Float64Array;
  columns: (Int32Array | undefined)[];
  knotBins: Int32Array;
}

function computeSampleScales(scale: ErrorScale, { predictions, columns }: Sample): Float64Array {
  return computeErrorScales(scale, predictions, (column) => columns[column] as Int32Array);
}

/** Fits `scale` to the mean absolute error. Each step updates the knots, and the column that gains most. */
function fitMeanError(scale: ErrorScale, sample: Sample): void {
  const { y, predictions, weights, columns, knotBins } = sample;
  function createEstimator(): (bins: Int32Array) => BinEffect {
    const ratios = computeSampleScales(scale, sample).map((value, i) =>
      Math.min(MAX_RATIO, Math.abs(y[i] - predictions[i]) / value),
    );
    return createEffectEstimator(ratios, weights, columns.length + 1);
  }
  for (let step = 0; step < MAX_STEP_COUNT; step++) {
    const knotEffect = createEstimator()(knotBins);
    if (step === 0 || knotEffect.gain > 0) applyEffect(scale.knotScales, knotEffect);
    const estimateEffect = createEstimator();
    const effects = columns.map((bins) => bins && estimateEffect(bins));
    const gains = effects.map((effect) => effect?.gain ?? 0);
    const column = gains.reduce((best, gain, j) => (gain > (gains[best] ?? 0) ? j : best), -1);
    const effect = effects[column];
    if (!effect && knotEffect.gain <= 0) return;
    if (!effect) continue;
    let term = scale.terms.find((each) => each.column === column);
    if (!term) {
      term = { column, factors: effect.offsets.map(() => 1) };
      scale.terms.push(term);
    }
    applyEffect(term.factors, effect);
  }
}

/** Selects the skew of the narrowest interval. A gain within the quantile's sampling error is ignored. */
function selectSkew({ y, predictions, weights }: Sample, scales: Float64Array): number {
  const widths = SKEWS.map((skew) => {
    const quantiles = computeErrorQuantiles(y, predictions, { weights, scales, skew });
    return getErrorQuantile(quantiles, REFERENCE_LEVEL) * (skew ? 1 + 1 / Math.sqrt(y.length) : 1);
  });
  return SKEWS[widths.indexOf(Math.min(...widths))];
}

/** Moves each knot toward its own rows' quantile, as far as their coverage differs beyond chance. */
function equalizeCoverage(scale: ErrorScale, sample: Sample, skew: number): void {
  const { y, predictions, weights, knotBins } = sample;
  const scales = computeSampleScales(scale, sample);
  const scores = y.map(
    (value, i) => computeConformalScore(value - predictions[i], skew) / scales[i],
  );
  function computeQuantile(rows: Int32Array): number {
    const options = { weights: take(weights, rows) };
    const quantiles = computeErrorQuantiles(
      take(scores, rows),
      new Float64Array(rows.length),
      options,
    );
    return getErrorQuantile(quantiles, REFERENCE_LEVEL);
  }
  const rows = range(y.length);
  const overall = computeQuantile(rows);
  const isMissed = scores.map((score) => Number(score > overall));
  const { shrinkages } = createEffectEstimator(isMissed, weights, 1)(knotBins);
  const offsets = shrinkages.map(
    (shrinkage, k) =>
      shrinkage && overall && computeQuantile(rows.filter((i) => knotBins[i] === k)) / overall - 1,
  );
  applyEffect(scale.knotScales, { offsets, shrinkages, gain: 0 });
}

/**
 * Learns the scale of targets − outputs from the outputs and from `columns` of bin codes, and the
 * conformal quantiles of the scaled errors. `outputs` are NaN, or come from fits that excluded the row.
 */
export function fitErrorScale(
  targets: Float64Array,
  outputs: Float64Array,
  options: { columns?: (Int32Array | undefined)[]; weights?: Float64Array } = {},
): { scale: ErrorScale; quantiles: ErrorQuantiles } {
  const rows = range(targets.length).filter((row) => Number.isFinite(outputs[row]));
  const [y, predictions] = [take(targets, rows), take(outputs, rows)];
  const weights = normalizeWeights(y.length, options.weights && take(options.weights, rows));
  const columns = options.columns?.map((bins) => bins && take(bins, rows)) ?? [];
  const { knots, bins: knotBins } = computeKnots(predictions);
  const sample = { y, predictions, weights, columns, knotBins };
  const meanError = meanLoss("mae", y, predictions, weights);
  const scale: ErrorScale = { knots, knotScales: knots.map(() => meanError || 1), terms: [] };
  fitMeanError(scale, sample);
  const skew = selectSkew(sample, computeSampleScales(scale, sample));
  equalizeCoverage(scale, sample, skew);
  const scales = computeSampleScales(scale, sample);
  return { scale, quantiles: computeErrorQuantiles(y, predictions, { weights, scales, skew }) };
}
