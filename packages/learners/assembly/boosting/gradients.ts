// From a loss's derivatives to the quantized, sampled rows that a tree is grown on. A pair is two
// f64: a row's weighted negative gradient G and weighted Hessian H.

/** A uniform u32 for each value of `counter`: a Weyl step, and two multiply-xorshift rounds. */
function hashCounter(counter: u32): u32 {
  const spread = counter * 0x9e3779b9;
  const mixed = (spread ^ (spread >> 16)) * 0x85ebca6b;
  return (mixed ^ (mixed >> 13)) * 0xc2b2ae35;
}

/** Rounds both lanes of `pair` × `scales` to i64. Adding 1.5·2⁵² leaves them in the mantissa. */
function toFixedPoint(pair: v128, scales: v128): v128 {
  const rounder = f64x2.splat(6755399441055744);
  return i64x2.sub(f64x2.add(f64x2.mul(pair, scales), rounder), rounder);
}

/**
 * Writes the pair of each of `n` rows, and their absolute sums to `sums`. If `n` is odd, one more row
 * is read, whose weight must be 0.
 */
export function computeGradientPairs(
  gradients: usize,
  hessians: usize,
  weights: usize,
  pairs: usize,
  n: i32,
  sums: usize,
): void {
  let sum = f64x2.splat(0);
  for (; n > 0; n -= 2, gradients += 16, hessians += 16, weights += 16, pairs += 32) {
    const negatives = f64x2.mul(v128.load(weights), f64x2.neg(v128.load(gradients)));
    const curvatures = f64x2.mul(v128.load(weights), v128.load(hessians));
    const first = f64x2.shuffle(negatives, curvatures, 0, 2);
    const second = f64x2.shuffle(negatives, curvatures, 1, 3);
    sum = f64x2.add(sum, f64x2.add(f64x2.abs(first), f64x2.abs(second)));
    v128.store(pairs, first);
    v128.store(pairs, second, 16);
  }
  v128.store(sums, sum);
}

/**
 * Samples each of `n` rows with probability p = min(1, gradientRate·|G| + weightRate·weight), and
 * returns the sample size. `rows` receives the sampled rows and then the others, both ascending.
 * `samples` receives each sampled pair divided by its p, and `sums` three i64: their absolute
 * sums times the pair at `scales`, and the sample size.
 */
export function sampleRows(
  pairs: usize,
  weights: usize,
  n: i32,
  gradientRate: f64,
  weightRate: f64,
  seed: u32,
  rows: usize,
  scratch: usize,
  samples: usize,
  scales: usize,
  sums: usize,
): i32 {
  let count = 0;
  for (let row = 0; row < n; row++, seed++) {
    const rate = gradientRate * abs(load<f64>(pairs + (row << 4)));
    const probability = rate + weightRate * load<f64>(weights + (row << 3));
    store<i32>(rows + (count << 2), row);
    store<i32>(scratch + ((row - count) << 2), row);
    store<f64>(samples + (count << 4), probability);
    count += <i32>(<f64>(<i32>(hashCounter(seed) >> 1)) < probability * 2147483648);
  }
  memory.copy(rows + (count << 2), scratch, (n - count) << 2);
  let sum = f64x2.splat(0);
  for (const end = rows + (count << 2); rows < end; rows += 4, samples += 16) {
    const probability = f64x2.pmin(v128.load64_splat(samples), f64x2.splat(1));
    const pair = f64x2.div(v128.load(pairs + (load<i32>(rows) << 4)), probability);
    v128.store(samples, pair);
    sum = i64x2.add(sum, toFixedPoint(f64x2.abs(pair), v128.load(scales)));
  }
  store<i64>(sums, count, 16);
  v128.store(sums, sum);
  return count;
}

/**
 * Scales the `n` pairs in `samples`, rounds them stochastically (Shi et al., 2022), and writes
 * `packed[row]` = G·2^gradientShift + H·2^hessianShift + 1 (i64) for their `rows`.
 */
export function quantizePairs(
  samples: usize,
  rows: usize,
  n: i32,
  gradientScale: f64,
  hessianScale: f64,
  gradientShift: i32,
  hessianShift: i32,
  seed: u32,
  packed: usize,
): void {
  // Fixed-point values have 16 fractional bits, to which the dither is added.
  const scales = f64x2(gradientScale * 65536, hessianScale * 65536);
  for (const end = rows + (n << 2); rows < end; rows += 4, samples += 16) {
    const row = load<i32>(rows);
    const fixed = toFixedPoint(v128.load(samples), scales);
    const dither = <i64>(hashCounter(seed + row) >> 16);
    const gradient = (i64x2.extract_lane(fixed, 0) + dither) >> 16;
    const hessian = (i64x2.extract_lane(fixed, 1) + dither) >> 16;
    store<i64>(packed + (row << 3), (gradient << gradientShift) + (hessian << hessianShift) + 1);
  }
}

/** Adds to three i64 `sums` the pairs of the `n` `rows` (i32) times the pair at `scales`, and `n`. */
export function sumPairs(rows: usize, n: i32, pairs: usize, scales: usize, sums: usize): void {
  const factors = v128.load(scales);
  let sum = v128.load(sums);
  for (const end = rows + (n << 2); rows < end; rows += 4)
    sum = i64x2.add(sum, toFixedPoint(v128.load(pairs + (load<i32>(rows) << 4)), factors));
  v128.store(sums, sum);
  store<i64>(sums, load<i64>(sums, 16) + n, 16);
}

/** Adds `step` to the f64 `scores` of the `n` `rows` (i32). */
export function addToScores(rows: usize, n: i32, step: f64, scores: usize): void {
  for (const end = rows + (n << 2); rows < end; rows += 4) {
    const address = scores + (load<i32>(rows) << 3);
    store<f64>(address, load<f64>(address) + step);
  }
}
