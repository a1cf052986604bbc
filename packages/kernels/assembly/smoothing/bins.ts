// Histograms with logarithmic bins.

/**
 * bins[i] = bins[i]·count + the bin of x[i] + shift ≥ 0. There are `binsPerOctave` bins per doubling
 * of x[i] + shift + resolution, and the last of the `count` includes all larger values. `bins` must have space for
 * n rounded up to a multiple of 4.
 */
export function assignLogBins(
  x: usize,
  shift: f64,
  resolution: f64,
  binsPerOctave: i32,
  count: i32,
  bins: usize,
  n: i32,
): void {
  const s = f64x2.splat(shift);
  const u = f64x2.splat(resolution);
  // The high word of a positive double is its logarithm, piecewise linear, with 20 fraction bits.
  const origin = i32x4.splat(<i32>(reinterpret<u64>(resolution) >> 32));
  const density = i32x4.splat(binsPerOctave);
  const width = i32x4.splat(count);
  const last = i32x4.splat(count - 1);
  for (; n > 0; n -= 4, x += 32, bins += 16) {
    const a = f64x2.add(f64x2.add(v128.load(x), s), u);
    const b = f64x2.add(f64x2.add(v128.load(x, 16), s), u);
    const octaves = i32x4.shr_u(i32x4.sub(v128.shuffle<i32>(a, b, 1, 3, 5, 7), origin), 8);
    const indices = i32x4.min_u(i32x4.shr_u(i32x4.mul(octaves, density), 12), last);
    v128.store(bins, i32x4.add(i32x4.mul(v128.load(bins), width), indices));
  }
}

/**
 * Adds one record per point to its bin of `histogram`: weight·first[i], weight·second[i], then
 * records[i, …], where weight is records[i, 0] and is positive. Records are row-major with an
 * even `width`. It lists the bins that were empty in `usedBins`, and returns how many there are.
 */
export function addToBins(
  bins: usize,
  records: usize,
  width: i32,
  first: usize,
  second: usize,
  histogram: usize,
  usedBins: usize,
  n: i32,
): i32 {
  const size = (<usize>width) << 3;
  let count = 0;
  for (; n > 0; n--, bins += 4, records += size, first += 8, second += 8) {
    const bin = load<i32>(bins);
    const at = histogram + <usize>bin * (size + 16);
    const head = v128.load(at, 16);
    if (i64x2.extract_lane(head, 0) === 0) store<i32>(usedBins + 4 * count++, bin);
    const pair = v128.load64_lane(second, v128.load64_zero(first), 1);
    v128.store(at, f64x2.add(v128.load(at), f64x2.mul(pair, v128.load64_splat(records))));
    v128.store(at, f64x2.add(head, v128.load(records)), 16);
    for (let k: usize = 16; k < size; k += 16) {
      v128.store(at + k, f64x2.add(v128.load(at + k, 16), v128.load(records + k)), 16);
    }
  }
  return count;
}

/**
 * Empties the `count` bins that `addToBins` listed, writing to `out` vectors that are `stride` values apart: the
 * weighted means of the first `meanCount` of `first` and `second`, then the sums of `sumCount` record fields.
 */
export function flushBins(
  histogram: usize,
  width: i32,
  usedBins: usize,
  count: i32,
  meanCount: i32,
  sumCount: i32,
  out: usize,
  stride: i32,
): void {
  const strideBytes = (<usize>stride) << 3;
  for (; count > 0; count--, usedBins += 4, out += 8) {
    const bin = histogram + 8 * load<i32>(usedBins) * (width + 2);
    let to = out;
    for (let k = 0; k < meanCount; k++, to += strideBytes) {
      store<f64>(to, load<f64>(bin + 8 * k) / load<f64>(bin, 16));
    }
    for (let k = 0; k < sumCount; k++, to += strideBytes)
      store<f64>(to, load<f64>(bin + 8 * k, 16));
    for (let k = 0; k <= width; k += 2) v128.store(bin + 8 * k, f64x2.splat(0));
  }
}
