// Removes the effects of other columns from the target, before categories are encoded by its mean.
import { range } from "@tunekit/linalg";
import type { StatisticTargets } from "./target-statistics.js";
import type { TypedMatrix } from "./typed-matrix.js";
import { estimateVarianceRatio, sumByCategory } from "./variance-ratio.js";

/** A number's effect is a step function of this many quantile bins. */
const BIN_COUNT = 16;
/** The quantiles come from about this many rows. */
const QUANTILE_SAMPLE_SIZE = 1000;
/** Backfitting passes. The residuals converge much faster than the effects of correlated columns. */
const PASS_COUNT = 4;

/** Returns each value's quantile bin, and `BIN_COUNT` for a missing value. */
function assignBins(values: Float64Array): Float64Array {
  const stride = Math.ceil(values.length / QUANTILE_SAMPLE_SIZE);
  const sample = values.filter((value, row) => row % stride === 0 && !Number.isNaN(value)).sort();
  const edges = Float64Array.from(
    range(BIN_COUNT),
    (k) => sample[Math.floor((k * sample.length) / BIN_COUNT)],
  );
  return values.map((value) => {
    let bin = 0;
    for (let step = BIN_COUNT / 2; step >= 1; step /= 2)
      if (value >= edges[bin + step]) bin += step;
    return Number.isNaN(value) ? BIN_COUNT : bin;
  });
}

function addEffect(
  residuals: Float64Array,
  codes: Float64Array,
  effect: Float64Array,
  sign: number,
): void {
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) residuals[row] += sign * effect[codes[row]];
  }
}

/**
 * Fits an additive model of all columns by backfitting, and returns a function that gives the targets
 * of one categorical column: its partial residuals. A grade of diamond then gets its effect on the
 * price at equal weight. The effects of categories with more than `BIN_COUNT` values are not removed,
 * because each depends on few targets, which would leak through the cross-fitting.
 */
export function createTargetAdjuster(
  X: TypedMatrix,
  { targets, weights }: StatisticTargets,
): (column: number) => Float64Array[] {
  const terms = X.features
    .map(({ categoryCount }, column) => ({
      column,
      codes: categoryCount ? X.getColumn(column) : assignBins(X.getColumn(column)),
      levelCount: categoryCount ?? BIN_COUNT + 1,
      isCategory: categoryCount !== undefined,
    }))
    .sort((a, b) => +a.isCategory - +b.isCategory);
  const fits = targets.map((target) => {
    const residuals = target.slice();
    const effects = terms.map(({ levelCount }): Float64Array => new Float64Array(levelCount));
    for (let pass = 0; pass < PASS_COUNT; pass++) {
      for (const [t, { codes, levelCount }] of terms.entries()) {
        addEffect(residuals, codes, effects[t], 1);
        const summary = sumByCategory(codes, levelCount, residuals, weights);
        const priorWeight = estimateVarianceRatio(summary);
        effects[t] = summary.sums.map((sum, k) => sum / (summary.totals[k] + priorWeight) || 0);
        addEffect(residuals, codes, effects[t], -1);
      }
    }
    return { residuals, effects };
  });
  return (column) =>
    fits.map(({ residuals, effects }) => {
      const partial = residuals.slice();
      for (const [t, term] of terms.entries()) {
        const isKept = term.column === column || (term.isCategory && term.levelCount > BIN_COUNT);
        if (isKept) addEffect(partial, term.codes, effects[t], 1);
      }
      return partial;
    });
}
