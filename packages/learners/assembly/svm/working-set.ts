// Working set selection for SMO. A new maximum is rare in a scan, so four entries are tested at a time.

/** The i with the largest a[i] + b[i], or −1 if all are −∞. A later i must be larger by `margin`. */
export function findMaxSum(a: usize, b: usize, n: i32, margin: f64): i32 {
  let bestIndex = -1;
  let threshold: f64 = -Infinity;
  let thresholds = f64x2.splat(threshold);
  for (let first = 0; first < n; first += 4, a += 32, b += 32) {
    const low = f64x2.add(v128.load(a), v128.load(b));
    const high = f64x2.add(v128.load(a, 16), v128.load(b, 16));
    if (!v128.any_true(v128.or(f64x2.gt(low, thresholds), f64x2.gt(high, thresholds)))) continue;
    for (let k = 0; k < min(4, n - first); k++) {
      const sum = load<f64>(a + 8 * k) + load<f64>(b + 8 * k);
      const isLarger = sum > threshold;
      bestIndex = select(first + k, bestIndex, isLarger);
      threshold = select(sum + margin, threshold, isLarger);
    }
    thresholds = f64x2.splat(threshold);
  }
  return bestIndex;
}

function testGains(violations: v128, curvatures: v128, tolerance: v128, thresholds: v128): v128 {
  const above = f64x2.gt(f64x2.mul(violations, violations), f64x2.mul(thresholds, curvatures));
  return v128.and(above, f64x2.gt(violations, tolerance));
}

/**
 * Of the i whose violation = descent − a[i] − b[i] is above `tolerance`, the one with the largest
 * violation² / (diagonal − c[i]), or −1. A later i must be larger by the factor `tieFactor`.
 */
export function findMaxGain(
  descent: f64,
  a: usize,
  b: usize,
  diagonal: f64,
  c: usize,
  n: i32,
  tolerance: f64,
  tieFactor: f64,
): i32 {
  const descents = f64x2.splat(descent);
  const diagonals = f64x2.splat(diagonal);
  const tolerances = f64x2.splat(tolerance);
  let bestIndex = -1;
  let threshold: f64 = 0;
  let thresholds = f64x2.splat(threshold);
  for (let first = 0; first < n; first += 4, a += 32, b += 32, c += 32) {
    const low = f64x2.sub(descents, f64x2.add(v128.load(a), v128.load(b)));
    const high = f64x2.sub(descents, f64x2.add(v128.load(a, 16), v128.load(b, 16)));
    const lowMask = testGains(low, f64x2.sub(diagonals, v128.load(c)), tolerances, thresholds);
    const highMask = testGains(
      high,
      f64x2.sub(diagonals, v128.load(c, 16)),
      tolerances,
      thresholds,
    );
    if (!v128.any_true(v128.or(lowMask, highMask))) continue;
    let lanes = i64x2.bitmask(lowMask) | (i64x2.bitmask(highMask) << 2);
    for (lanes &= (1 << min(4, n - first)) - 1; lanes; lanes &= lanes - 1) {
      const k = ctz(lanes);
      const violation = descent - (load<f64>(a + 8 * k) + load<f64>(b + 8 * k));
      const gain = (violation * violation) / (diagonal - load<f64>(c + 8 * k));
      if (!(gain > threshold)) continue;
      bestIndex = first + k;
      threshold = tieFactor * gain;
    }
    thresholds = f64x2.splat(threshold);
  }
  return bestIndex;
}
