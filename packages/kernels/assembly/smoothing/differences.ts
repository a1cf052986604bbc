// Coordinate differences from a query. Points are column-major, and `stride` counts elements.
import { storeUpTo } from "../../../linalg/assembly/lanes";

/**
 * out[i] = Σⱼ |points[i, j] − query[j]|ᵖ, where `doubledPower` = 2p is an integer of at least 2.
 * Points are read in blocks of eight, so up to seven are read past the end.
 */
export function sumPoweredDifferences(
  points: usize,
  stride: i32,
  columns: i32,
  query: usize,
  doubledPower: i32,
  out: usize,
  n: i32,
): void {
  const strideBytes = (<usize>stride) << 3;
  const end = query + ((<usize>columns) << 3);
  for (; n > 0; n -= 8, points += 64, out += 64) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let q = query, x = points; q < end; q += 8, x += strideBytes) {
      const center = v128.load64_splat(q);
      const g0 = f64x2.abs(f64x2.sub(v128.load(x), center));
      const g1 = f64x2.abs(f64x2.sub(v128.load(x, 16), center));
      const g2 = f64x2.abs(f64x2.sub(v128.load(x, 32), center));
      const g3 = f64x2.abs(f64x2.sub(v128.load(x, 48), center));
      let t0 = g0;
      let t1 = g1;
      let t2 = g2;
      let t3 = g3;
      if (doubledPower & 1) {
        t0 = f64x2.mul(t0, f64x2.sqrt(g0));
        t1 = f64x2.mul(t1, f64x2.sqrt(g1));
        t2 = f64x2.mul(t2, f64x2.sqrt(g2));
        t3 = f64x2.mul(t3, f64x2.sqrt(g3));
      }
      for (let k = doubledPower >> 1; k > 1; k--) {
        t0 = f64x2.mul(t0, g0);
        t1 = f64x2.mul(t1, g1);
        t2 = f64x2.mul(t2, g2);
        t3 = f64x2.mul(t3, g3);
      }
      s0 = f64x2.add(s0, t0);
      s1 = f64x2.add(s1, t1);
      s2 = f64x2.add(s2, t2);
      s3 = f64x2.add(s3, t3);
    }
    storeUpTo(out, s0, n);
    if (n > 2) storeUpTo(out + 16, s1, n - 2);
    if (n > 4) storeUpTo(out + 32, s2, n - 4);
    if (n > 6) storeUpTo(out + 48, s3, n - 6);
  }
}

/** out[i] = |x[i] − center| */
export function computeAbsoluteDifferences(x: usize, center: f64, out: usize, n: i32): void {
  const c = f64x2.splat(center);
  for (; n >= 4; n -= 4, x += 32, out += 32) {
    v128.store(out, f64x2.abs(f64x2.sub(v128.load(x), c)));
    v128.store(out, f64x2.abs(f64x2.sub(v128.load(x, 16), c)), 16);
  }
  for (; n > 0; n--, x += 8, out += 8) store<f64>(out, Math.abs(load<f64>(x) - center));
}

/** out[i] += 1 where x[i] differs from `value`. */
export function countUnequal(x: usize, value: f64, out: usize, n: i32): void {
  const v = f64x2.splat(value);
  const one = f64x2.splat(1);
  for (; n >= 2; n -= 2, x += 16, out += 16) {
    v128.store(out, f64x2.add(v128.load(out), v128.and(one, f64x2.ne(v128.load(x), v))));
  }
  if (n > 0 && load<f64>(x) !== value) store<f64>(out, load<f64>(out) + 1);
}
