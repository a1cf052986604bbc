// The best split of a histogram. A bin has two f64 (G, H) in `sums` and an i32 in `counts`.

/**
 * Finds the threshold among `n` bins that maximizes Σ G² / H over both children. Returns the
 * last left bin, or −1 if no score exceeds `minScore`. Each accepted score raises `minScore` to
 * score·growth + margin. `params` holds eight f64: the node's G, H and row count; one that is unused; a child's
 * minimum H and minimum row count; growth; margin. The best score is written after them.
 */
export function findBestThreshold(
  sums: usize,
  counts: usize,
  n: i32,
  params: usize,
  minScore: f64,
): i32 {
  const minCount = <i32>load<f64>(params, 40);
  let left = f64x2.splat(0);
  let i = 0;
  for (let takenCount = load<i32>(counts); takenCount < minCount && i < n - 1; ) {
    left = f64x2.add(left, v128.load(sums + (i << 4)));
    takenCount += load<i32>(counts + (++i << 2));
  }
  let end = n - 1;
  for (let takenCount = load<i32>(counts + (end << 2)); takenCount < minCount && end > i; ) {
    takenCount += load<i32>(counts + (--end << 2));
  }

  // Children with gradient sums s and T − s, and Hessian sums a and W − a, score (T² + (sW − Ta)² /
  // (a·(W − a))) / W. In this form the comparison with `minScore` needs no division. Each iteration
  // tests two thresholds.
  const sum = load<f64>(params);
  const weight = load<f64>(params, 8);
  const inverse = 1 / weight;
  const T = f64x2.splat(sum);
  const W = f64x2.splat(weight);
  const minHessian = v128.load64_splat(params, 32);
  let scaledMinScore = f64x2.splat(minScore * weight - sum * sum);
  let best = -1;
  for (; i < end; i += 2) {
    const first = f64x2.add(left, v128.load(sums + (i << 4)));
    left = f64x2.add(first, v128.load(sums + (i << 4), 16));
    const a = f64x2.shuffle(first, left, 1, 3);
    const b = f64x2.sub(W, a);
    const differences = f64x2.sub(f64x2.mul(f64x2.shuffle(first, left, 0, 2), W), f64x2.mul(a, T));
    const squares = f64x2.mul(differences, differences);
    const products = f64x2.mul(a, b);
    const isBetter = f64x2.gt(squares, f64x2.mul(scaledMinScore, products));
    if (!v128.any_true(isBetter)) continue;

    const ratios = f64x2.div(squares, products);
    const allowed = i64x2.bitmask(v128.and(isBetter, f64x2.ge(f64x2.pmin(a, b), minHessian)));
    for (let k = 0; k < 2; k++) {
      const ratio = k ? f64x2.extract_lane(ratios, 1) : f64x2.extract_lane(ratios, 0);
      const score = (sum * sum + ratio) * inverse;
      if (!((allowed >> k) & 1) || !(score > minScore) || i + k >= end) continue;
      if (load<i32>(counts + ((i + k) << 2)) === 0) continue;
      best = i + k;
      store<f64>(params, score, 64);
      minScore = score * load<f64>(params, 48) + load<f64>(params, 56);
    }
    scaledMinScore = f64x2.splat(minScore * weight - sum * sum);
  }
  return best;
}
