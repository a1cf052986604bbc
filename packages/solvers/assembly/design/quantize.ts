// 16-bit quantization of vectors, whose dot products take a quarter of the memory traffic and
// instructions.

/**
 * Writes round(x[i] / step) to `out` as 16-bit integers, and returns step = max|x| / `maxLevel`.
 * `maxLevel` is below 32768.
 */
export function quantize(x: usize, n: i32, maxLevel: f64, out: usize): f64 {
  const pairedBytes = (<usize>(n & ~1)) << 3;
  const last = n & 1 ? load<f64>(x + pairedBytes) : 0;
  let maxLanes = f64x2.splat(Math.abs(last));
  for (let k: usize = 0; k < pairedBytes; k += 16)
    maxLanes = f64x2.pmax(maxLanes, f64x2.abs(v128.load(x + k)));
  const largest = Math.max(f64x2.extract_lane(maxLanes, 0), f64x2.extract_lane(maxLanes, 1));
  const factor = largest > 1e-300 ? maxLevel / largest : 0;
  // Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits.
  const roundingBias = f64x2.splat(6755399441055744);
  for (let k: usize = 0; k < pairedBytes; k += 16, out += 4) {
    const rounded = f64x2.add(f64x2.mul(v128.load(x + k), f64x2.splat(factor)), roundingBias);
    v128.store32_lane(out, v128.shuffle<i16>(rounded, rounded, 0, 4, 0, 0, 0, 0, 0, 0), 0);
  }
  if (n & 1) store<i16>(out, <i32>nearest(last * factor));
  return largest / maxLevel;
}

/**
 * out[j] = Σ a[i, j]·x[i] for 16-bit integers. `rows` is a multiple of 16. Each of the four lanes
 * sums a quarter of a column's products, and must stay below 2³¹.
 */
export function dotQuantizedColumns(a: usize, rows: i32, columns: i32, x: usize, out: usize): void {
  const end = (<usize>rows) << 1;
  for (; columns > 0; columns--, a += end, out += 8) {
    let sums = i32x4.splat(0);
    for (let k: usize = 0; k < end; k += 32) {
      const low = i32x4.dot_i16x8_s(v128.load(a + k), v128.load(x + k));
      const high = i32x4.dot_i16x8_s(v128.load(a + k, 16), v128.load(x + k, 16));
      sums = i32x4.add(sums, i32x4.add(low, high));
    }
    const swapped = i32x4.shuffle(sums, sums, 2, 3, 0, 1);
    const pair = f64x2.add(f64x2.convert_low_i32x4_s(sums), f64x2.convert_low_i32x4_s(swapped));
    store<f64>(out, f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1));
  }
}
