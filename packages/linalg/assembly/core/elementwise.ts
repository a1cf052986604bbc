// Elementwise maps and comparisons of f64 vectors. Unless stated, `out` may be `x`.
import { storeUpTo } from "../lanes";

/** out[i] = max(x[i], floor) */
export function clampBelow(x: usize, floor: f64, out: usize, n: i32): void {
  const f = f64x2.splat(floor);
  for (; n > 0; n -= 2, x += 16, out += 16) storeUpTo(out, f64x2.pmax(v128.load(x), f), n);
}

/** out[i] = 1 / (x[i] + shift) */
export function reciprocal(x: usize, shift: f64, out: usize, n: i32): void {
  const s = f64x2.splat(shift);
  const one = f64x2.splat(1);
  for (; n > 0; n -= 2, x += 16, out += 16) {
    storeUpTo(out, f64x2.div(one, f64x2.add(v128.load(x), s)), n);
  }
}

/** out[i] = max(a[i], b[i]); `out` may be either input. */
export function takeMaxima(a: usize, b: usize, out: usize, n: i32): void {
  for (; n > 0; n -= 2, a += 16, b += 16, out += 16) {
    storeUpTo(out, f64x2.pmax(v128.load(a), v128.load(b)), n);
  }
}
