// Finds the values of a numeric column that a wide gap separates from all others.

/** A gap of this many times the range of the other values is rare even in a heavy tail. */
const MIN_GAP = 3;
/** The range of the other values says too little unless this many lie strictly inside it. */
const MIN_INTERIOR_COUNT = 10;
/** At most this fraction of the values on each side are outliers, unless they are sentinels. */
const MAX_OUTLIER_FRACTION = 0.05;
/** The quantiles come from about this many values. */
const QUANTILE_SAMPLE_SIZE = 1000;

/** Returns the lowest and highest of `values` that are strictly between `low` and `high`. */
function findRange(values: Float64Array, low: number, high: number): number[] {
  let [min, max] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < min && value > low && value < high) min = value;
    if (value > max && value > low && value < high) max = value;
  }
  return [min, max];
}

/** Whether `value` is far outside [low, high], a range that is well supported by `values`. */
function isIsolated(values: Float64Array, value: number, low: number, high: number): boolean {
  if (!(Math.max(low - value, value - high) > MIN_GAP * (high - low))) return false;
  return values.filter((other) => other > low && other < high).length >= MIN_INTERIOR_COUNT;
}

/** Returns the codes for "unknown": isolated extremes that repeat, or that are all nines. */
export function findSentinels(values: Float64Array): number[] {
  const [min, max] = findRange(values, -Infinity, Infinity);
  const [low, high] = findRange(values, min, max);
  const isSentinel = (value: number, from: number, to: number): boolean =>
    isIsolated(values, value, from, to) &&
    (/^-?9+(\.9+)?$/.test(String(value)) || values.indexOf(value) < values.lastIndexOf(value));
  const hasBoth = isSentinel(min, low, high) && isSentinel(max, low, high);
  const sentinels = [
    ...(hasBoth || isSentinel(min, low, max) ? [min] : []),
    ...(hasBoth || isSentinel(max, min, high) ? [max] : []),
  ];
  if (sentinels.length === 0) return [];
  return [...sentinels, ...findSentinels(values.filter((value) => !sentinels.includes(value)))];
}

/**
 * Returns bounds that lie in the gaps between the outliers and the other values, or `undefined` if
 * there are no outliers. A side that has none is unbounded.
 */
export function findInlierRange(values: Float64Array): [number, number] | undefined {
  const stride = Math.ceil(values.length / QUANTILE_SAMPLE_SIZE);
  const sample = new Float64Array(Math.ceil(values.length / stride));
  for (let k = 0; k < sample.length; k++) sample[k] = values[k * stride];
  sample.sort();
  const tailCount = Math.ceil(MAX_OUTLIER_FRACTION * (sample.length - 1));
  const [low, high] = [sample[tailCount], sample[sample.length - 1 - tailCount]];
  const [min, max] = findRange(values, -Infinity, Infinity);
  /** Extends the range from `origin` to `edge` outward, value by value, until it meets a gap. */
  function findBound(origin: number, edge: number, extreme: number): number {
    const side = Math.sign(extreme - edge);
    if (!isIsolated(values, extreme, low, high)) return Infinity;
    const tail = values.filter((value) => side * (value - edge) > 0).sort((a, b) => side * (a - b));
    let last = edge;
    for (const value of tail) {
      const bound = last + MIN_GAP * (last - origin);
      if (side * (value - bound) > 0) return side * bound;
      last = value;
    }
    return Infinity;
  }
  const range: [number, number] = [-findBound(high, low, min), findBound(low, high, max)];
  return range.some(Number.isFinite) ? range : undefined;
}
