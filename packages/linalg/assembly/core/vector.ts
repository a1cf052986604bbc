// BLAS level-1 operations on f64 vectors. Every `usize` is a byte address, and `n` counts elements.
import { sumLanes } from "../lanes";

/** Σ a[i]·b[i] */
export function dot(a: usize, b: usize, n: i32): f64 {
  const end = a + ((<usize>n) << 3);
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (; a + 64 <= end; a += 64, b += 64) {
    s0 = f64x2.add(s0, f64x2.mul(v128.load(a), v128.load(b)));
    s1 = f64x2.add(s1, f64x2.mul(v128.load(a, 16), v128.load(b, 16)));
    s2 = f64x2.add(s2, f64x2.mul(v128.load(a, 32), v128.load(b, 32)));
    s3 = f64x2.add(s3, f64x2.mul(v128.load(a, 48), v128.load(b, 48)));
  }
  let total = sumLanes(f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3)));
  for (; a < end; a += 8, b += 8) total += load<f64>(a) * load<f64>(b);
  return total;
}

/** Σ x[i] */
export function sum(x: usize, n: i32): f64 {
  const end = x + ((<usize>n) << 3);
  let s0 = f64x2.splat(0);
  let s1 = s0;
  for (; x + 64 <= end; x += 64) {
    s0 = f64x2.add(s0, f64x2.add(v128.load(x), v128.load(x, 16)));
    s1 = f64x2.add(s1, f64x2.add(v128.load(x, 32), v128.load(x, 48)));
  }
  let total = sumLanes(f64x2.add(s0, s1));
  for (; x < end; x += 8) total += load<f64>(x);
  return total;
}

/** y[i] += factor·x[i] */
export function axpy(factor: f64, x: usize, y: usize, n: i32): void {
  const end = x + ((<usize>n) << 3);
  const f = f64x2.splat(factor);
  for (; x + 64 <= end; x += 64, y += 64) {
    v128.store(y, f64x2.add(v128.load(y), f64x2.mul(f, v128.load(x))));
    v128.store(y, f64x2.add(v128.load(y, 16), f64x2.mul(f, v128.load(x, 16))), 16);
    v128.store(y, f64x2.add(v128.load(y, 32), f64x2.mul(f, v128.load(x, 32))), 32);
    v128.store(y, f64x2.add(v128.load(y, 48), f64x2.mul(f, v128.load(x, 48))), 48);
  }
  for (; x < end; x += 8, y += 8) store<f64>(y, load<f64>(y) + factor * load<f64>(x));
}

/** out[i] = (x[i] + shift)·factor; `out` may be `x`. */
export function shiftScale(x: usize, shift: f64, factor: f64, out: usize, n: i32): void {
  const end = x + ((<usize>n) << 3);
  const s = f64x2.splat(shift);
  const f = f64x2.splat(factor);
  for (; x + 32 <= end; x += 32, out += 32) {
    v128.store(out, f64x2.mul(f64x2.add(v128.load(x), s), f));
    v128.store(out, f64x2.mul(f64x2.add(v128.load(x, 16), s), f), 16);
  }
  for (; x < end; x += 8, out += 8) store<f64>(out, (load<f64>(x) + shift) * factor);
}

/** out[i] = a[i]·b[i]; `out` may be either input. */
export function multiply(a: usize, b: usize, out: usize, n: i32): void {
  const end = a + ((<usize>n) << 3);
  for (; a + 32 <= end; a += 32, b += 32, out += 32) {
    v128.store(out, f64x2.mul(v128.load(a), v128.load(b)));
    v128.store(out, f64x2.mul(v128.load(a, 16), v128.load(b, 16)), 16);
  }
  for (; a < end; a += 8, b += 8, out += 8) store<f64>(out, load<f64>(a) * load<f64>(b));
}
