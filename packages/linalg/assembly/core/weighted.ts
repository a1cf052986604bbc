// BLAS level-1 operations with a weight per element. Every `usize` is a byte address.
import { sumLanes } from "../lanes";

function multiplyAtOffset(a: usize, b: usize, offset: usize): v128 {
  return f64x2.mul(v128.load(a + offset), v128.load(b + offset));
}

/** Σ weights[i]·a[i]·b[i] */
export function weightedDot(weights: usize, a: usize, b: usize, n: i32): f64 {
  const end = (<usize>n) << 3;
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let k: usize = 0;
  for (; k + 32 <= end; k += 32) {
    s0 = f64x2.add(s0, f64x2.mul(multiplyAtOffset(weights, a, k), v128.load(b + k)));
    s1 = f64x2.add(s1, f64x2.mul(multiplyAtOffset(weights, a, k + 16), v128.load(b + k, 16)));
  }
  let total = sumLanes(f64x2.add(s0, s1));
  for (; k < end; k += 8) total += load<f64>(weights + k) * load<f64>(a + k) * load<f64>(b + k);
  return total;
}

/** y[i] += factor·weights[i]·x[i] */
export function weightedAxpy(factor: f64, weights: usize, x: usize, y: usize, n: i32): void {
  const end = (<usize>n) << 3;
  const f = f64x2.splat(factor);
  let k: usize = 0;
  for (; k + 32 <= end; k += 32) {
    const low = f64x2.mul(f, multiplyAtOffset(weights, x, k));
    const high = f64x2.mul(f, multiplyAtOffset(weights, x, k + 16));
    v128.store(y + k, f64x2.add(v128.load(y + k), low));
    v128.store(y + k, f64x2.add(v128.load(y + k, 16), high), 16);
  }
  for (; k < end; k += 8) {
    store<f64>(y + k, load<f64>(y + k) + factor * (load<f64>(weights + k) * load<f64>(x + k)));
  }
}
