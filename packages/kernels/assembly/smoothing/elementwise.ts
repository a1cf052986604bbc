// Elementwise maps and comparisons of f64 vectors. Unless stated, `out` may be `x`.
import { exp, log, multiply } from "../../../linalg/assembly/env";
import { storeUpTo } from "../../../linalg/assembly/lanes";

/** Up to this exponent, repeated multiplication is faster than exp(p·ln x). */
const MAX_MULTIPLIED_POWER = 8;

/** Returns min x[i], or infinity if `n` is 0. */
export function findMinimum(x: usize, n: i32): f64 {
  let a = f64x2.splat(Infinity);
  let b = a;
  for (; n >= 8; n -= 8, x += 64) {
    a = f64x2.pmin(a, f64x2.pmin(v128.load(x), v128.load(x, 16)));
    b = f64x2.pmin(b, f64x2.pmin(v128.load(x, 32), v128.load(x, 48)));
  }
  for (; n > 0; n--, x += 8) a = f64x2.pmin(a, v128.load64_splat(x));
  a = f64x2.pmin(a, b);
  return Math.min(f64x2.extract_lane(a, 0), f64x2.extract_lane(a, 1));
}

/** out[i] = 1 where x[i] < limit, and 0 elsewhere. */
export function markBelow(x: usize, limit: f64, out: usize, n: i32): void {
  const l = f64x2.splat(limit);
  const one = f64x2.splat(1);
  for (; n > 0; n -= 2, x += 16, out += 16) {
    storeUpTo(out, v128.and(one, f64x2.lt(v128.load(x), l)), n);
  }
}

/** Compare-exchange: low[i], high[i] = min(low[i], high[i]), max(low[i], high[i]). */
export function sortPairs(low: usize, high: usize, n: i32): void {
  for (; n > 0; n -= 2, low += 16, high += 16) {
    const a = v128.load(low);
    const b = v128.load(high);
    storeUpTo(low, f64x2.pmin(a, b), n);
    storeUpTo(high, f64x2.pmax(a, b), n);
  }
}

/** out[i] = x[i]ᵖ for x[i] ≥ 0, except that 0ᵖ is 0 for any negative p too. `out` must not be `x`. */
export function raiseToPower(x: usize, p: f64, out: usize, n: i32): void {
  if (p === 2) {
    multiply(x, x, out, n);
    return;
  }
  const one = f64x2.splat(1);
  const doubledPower = <i32>(2 * p);
  if (doubledPower === 2 * p && doubledPower >= 0 && doubledPower <= 2 * MAX_MULTIPLIED_POWER) {
    for (; n > 0; n -= 2, x += 16, out += 16) {
      const base = v128.load(x);
      let result = one;
      if (doubledPower & 1) result = f64x2.sqrt(base);
      for (let k = doubledPower >> 1; k > 0; k--) result = f64x2.mul(result, base);
      storeUpTo(out, result, n);
    }
    return;
  }
  log(x, out, n);
  exp(out, p, out, n);
  if (findMinimum(x, n) > 0) return;
  for (; n > 0; n -= 2, x += 16, out += 16) {
    storeUpTo(out, v128.and(v128.load(out), f64x2.gt(v128.load(x), f64x2.splat(0))), n);
  }
}
