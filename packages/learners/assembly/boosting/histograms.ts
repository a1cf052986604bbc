// A histogram entry is one i64 that packs the sums of the quantized gradient, the quantized Hessian
// and the row count, so that adding a row is one integer addition. Four columns form a group, whose
// entries are interleaved: a bin of the group is 32 bytes.

/** Copies `packed[row]` of the `n` `rows` (i32) to `gathered`, and writes their sum to `total`. */
export function gatherEntries(
  rows: usize,
  n: i32,
  packed: usize,
  gathered: usize,
  total: usize,
): void {
  let sum: i64 = 0;
  for (const end = rows + (n << 2); rows < end; rows += 4, gathered += 8) {
    const entry = load<i64>(packed + (load<i32>(rows) << 3));
    store<i64>(gathered, entry);
    sum += entry;
  }
  store<i64>(total, sum);
}

function addToEntry(entries: usize, index: usize, value: i64): void {
  const address = entries + (index << 3);
  store<i64>(address, load<i64>(address) + value);
}

/** The rows that are read ahead together. Their cache misses then overlap. */
const PREFETCH_COUNT = 32;

/** Reads both ends of the next rows' `bytes`, since Wasm has no prefetch instruction. */
function prefetchRows(rows: usize, last: usize, indices: usize, bytes: i32): i32 {
  let sum = 0;
  for (const end = min(last, rows + 4 * PREFETCH_COUNT); rows < end; rows += 4) {
    const address = indices + bytes * load<i32>(rows);
    sum += load<u8>(address) + load<u8>(address + bytes - 1);
  }
  return sum;
}

/** Adds `gathered[i]` to the entries at the `width` indices (u16) that `indices` has for `rows[i]`. */
export function addDenseRows(
  rows: usize,
  n: i32,
  gathered: usize,
  indices: usize,
  width: i32,
  entries: usize,
): i32 {
  let checksum = 0;
  for (let i = 0, last = rows + (n << 2); i < n; i++, rows += 4, gathered += 8) {
    if (i % PREFETCH_COUNT === 0) checksum += prefetchRows(rows, last, indices, 2 * width);
    const value = load<i64>(gathered);
    let address = indices + 2 * width * load<i32>(rows);
    for (const end = address + 2 * (width & ~7); address < end; address += 16) {
      addToEntry(entries, load<u16>(address), value);
      addToEntry(entries, load<u16>(address, 2), value);
      addToEntry(entries, load<u16>(address, 4), value);
      addToEntry(entries, load<u16>(address, 6), value);
      addToEntry(entries, load<u16>(address, 8), value);
      addToEntry(entries, load<u16>(address, 10), value);
      addToEntry(entries, load<u16>(address, 12), value);
      addToEntry(entries, load<u16>(address, 14), value);
    }
    if (width & 4) {
      addToEntry(entries, load<u16>(address), value);
      addToEntry(entries, load<u16>(address, 2), value);
      addToEntry(entries, load<u16>(address, 4), value);
      addToEntry(entries, load<u16>(address, 6), value);
      address += 8;
    }
    if (width & 2) {
      addToEntry(entries, load<u16>(address), value);
      addToEntry(entries, load<u16>(address, 2), value);
      address += 4;
    }
    if (width & 1) addToEntry(entries, load<u16>(address), value);
  }
  // Returning the prefetched values keeps the compiler from removing their loads.
  return checksum;
}

/** As {@link addDenseRows}, where row r has `indices[rowStarts[r]..rowStarts[r + 1])` (i32). */
export function addSparseRows(
  rows: usize,
  n: i32,
  gathered: usize,
  indices: usize,
  rowStarts: usize,
  entries: usize,
): void {
  for (const last = rows + (n << 2); rows < last; rows += 4, gathered += 8) {
    const value = load<i64>(gathered);
    const start = rowStarts + (load<i32>(rows) << 2);
    const end = indices + (load<i32>(start, 4) << 1);
    for (let address = indices + (load<i32>(start) << 1); address < end; address += 2)
      addToEntry(entries, load<u16>(address), value);
  }
}

/**
 * Sets the default bin of `n` sparse columns to the histogram's first entry, the total, minus their
 * other bins. A column is three i32 byte offsets: its first bin, its end, and its default bin.
 */
export function fillDefaultBins(histogram: usize, columns: usize, n: i32): void {
  for (; n > 0; n--, columns += 12) {
    let remainder = load<i64>(histogram);
    const end = histogram + load<i32>(columns, 4);
    for (let bin = histogram + load<i32>(columns); bin < end; bin += 32)
      remainder -= load<i64>(bin);
    store<i64>(histogram + load<i32>(columns, 8), remainder);
  }
}

/** Adds the i64 values in the `bytes` at `source`, a multiple of 16, to those at `target`. */
export function addEntries(target: usize, source: usize, bytes: i32): void {
  for (const end = target + bytes; target < end; target += 16, source += 16)
    v128.store(target, i64x2.add(v128.load(target), v128.load(source)));
}

/** Subtracts the `bytes` of histogram `child`, a multiple of 32, from `parent`. */
export function subtractHistogram(parent: usize, child: usize, bytes: i32): void {
  for (const end = parent + bytes; parent < end; parent += 32, child += 32) {
    v128.store(parent, i64x2.sub(v128.load(parent), v128.load(child)));
    v128.store(parent, i64x2.sub(v128.load(parent, 16), v128.load(child, 16)), 16);
  }
}

/**
 * Returns the greatest gain Σ G² / (H + λ) − G₀² / (H₀ + λ) of a split into children of at least
 * `minCount` rows, in quantized units, or 0. Writes its lane and its last left bin to `out`, of 8 i32.
 * Each of the `groupCount` `groups` is two i32: its bin count, and the stride between its candidate
 * thresholds, whose phase is random. `laneMasks` has one i32 per lane: −1 to search it, or 0.
 */
export function findBestSplit(
  histogram: usize,
  groups: usize,
  groupCount: i32,
  laneMasks: usize,
  gradientShift: i32,
  hessianShift: i32,
  lambda: f64,
  minCount: i32,
  seed: u32,
  out: usize,
): f64 {
  const total = load<i64>(histogram);
  const gradientSum = <f64>(total >> gradientShift);
  const hessianSum = <f64>((total & (((<i64>1) << gradientShift) - 1)) >> hessianShift);
  const countMask = i32x4.splat((1 << hessianShift) - 1);
  const hessianMask = i32x4.splat((1 << (gradientShift - hessianShift)) - 1);
  const maxCount = (<i32>total & ((1 << hessianShift) - 1)) - minCount;
  const countLimits = i32x4.splat(maxCount + 1);
  const countFloors = i32x4.splat(minCount - 1);
  // With a = H + λ on the left, b on the right and W = a + b, the children's Σ G² / (H + λ) is
  // G₀² / W + W·(G − a·G₀ / W)² / (a·b). Only the last quotient depends on the threshold.
  const weight = hessianSum + 2 * lambda;
  const lambdas = f32x4.splat(<f32>lambda);
  const totalHessians = i32x4.splat(<i32>hessianSum);
  // The high word of an entry is G in these units, plus less than one quantum from the H field.
  const unit = <f64>(1 << (gradientShift - 32));
  const means = f32x4.splat(<f32>(<f64>(<i32>(total >> 32)) / weight));
  let bestScore = 0;
  let bestBin = 0;
  let bestLane = -1;
  let start = histogram + 32;
  for (let group = 0; group < groupCount; group++, groups += 8, laneMasks += 16) {
    const lastBin = load<i32>(groups) - 1;
    const stride = load<i32>(groups, 4);
    let address = start;
    const end = start + (lastBin << 5);
    start = end + 32;
    if (!v128.any_true(v128.load(laneMasks))) continue;
    seed = seed * 1664525 + 1013904223;
    const phase = <i32>(((seed >> 16) * stride) >> 16);
    const strides = i32x4.splat(stride);
    let bins = i32x4.splat(phase);
    let first = i64x2.splat(0);
    let second = first;
    let best = first;
    let bestBins = first;
    for (let last = address + (phase << 5); last < end; last += stride << 5) {
      do {
        first = i64x2.add(first, v128.load(address));
        second = i64x2.add(second, v128.load(address, 16));
        address += 32;
      } while (address <= last);
      const counts = v128.and(i32x4.shuffle(first, second, 0, 2, 4, 6), countMask);
      const gradients = f32x4.convert_i32x4_s(i32x4.shuffle(first, second, 1, 3, 5, 7));
      const shifted = i64x2.shr_u(first, hessianShift);
      const fields = i32x4.shuffle(shifted, i64x2.shr_u(second, hessianShift), 0, 2, 4, 6);
      const hessians = v128.and(fields, hessianMask);
      const a = f32x4.add(f32x4.convert_i32x4_s(hessians), lambdas);
      const b = f32x4.add(f32x4.convert_i32x4_s(i32x4.sub(totalHessians, hessians)), lambdas);
      const deviations = f32x4.sub(gradients, f32x4.mul(a, means));
      const scores = f32x4.div(f32x4.mul(deviations, deviations), f32x4.mul(a, b));
      const isValid = v128.and(i32x4.gt_s(counts, countFloors), i32x4.gt_s(countLimits, counts));
      // Non-negative floats have the order of their bits, and bins ascend, so maxima suffice.
      const keys = v128.and(scores, isValid);
      bestBins = i32x4.max_s(bestBins, v128.and(bins, i32x4.gt_s(keys, best)));
      best = i32x4.max_s(best, keys);
      bins = i32x4.add(bins, strides);
    }
    best = v128.and(best, v128.load(laneMasks));
    if (!v128.any_true(i32x4.gt_s(best, i32x4.splat(bestScore)))) continue;
    v128.store(out, best);
    v128.store(out, bestBins, 16);
    for (let lane = 0; lane < 4; lane++) {
      const key = load<i32>(out + (lane << 2));
      if (key <= bestScore) continue;
      bestScore = key;
      bestBin = load<i32>(out + (lane << 2), 16);
      bestLane = 4 * group + lane;
    }
  }
  if (bestLane < 0) return 0;
  store<i32>(out, bestLane);
  store<i32>(out, bestBin, 4);
  const score = <f64>reinterpret<f32>(bestScore) / (unit * unit);
  return weight * score + gradientSum * gradientSum * (1 / weight - 1 / (hessianSum + lambda));
}
