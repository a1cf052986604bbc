// Raises many values to one power by table lookup, several times faster than exp(p·ln x).

import { exp, log } from "../../../linalg/assembly/env";
import { storeUpTo } from "../../../linalg/assembly/lanes";

// A table holds the power of each mantissa bin's midpoint, the power of each binary exponent,
// and the binomial series of (1 + r)ᵖ. The offsets are in bytes.
const MANTISSA_BINS = 256;
const EXPONENTS = 2048;
const EXPONENT_OFFSET = 8 * MANTISSA_BINS;
const SERIES_OFFSET = EXPONENT_OFFSET + 8 * EXPONENTS;
const TERMS = 5;

/** Four bit masks: the mantissa, the exponent of 1, the bits that identify a bin, and half a bin. */
const MASK_OFFSET = SERIES_OFFSET + 8 * TERMS;

/** The number of doubles in a table for {@link addTabledPowers}. */
export function getPowerTableLength(): i32 {
  return MANTISSA_BINS + EXPONENTS + TERMS + 4;
}

/** Fills `table` for a power from 0 to 10, which is then accurate to 13 digits. Results saturate near 1e308. */
export function fillPowerTable(p: f64, table: usize): void {
  for (let j = 0; j < MANTISSA_BINS; j++) store<f64>(table + 8 * j, 1 + (j + 0.5) / MANTISSA_BINS);
  log(table, table, MANTISSA_BINS);
  for (let e = 0; e < EXPONENTS; e++)
    store<f64>(table + 8 * e, (e - 1023) * Math.LN2, EXPONENT_OFFSET);
  exp(table, p, table, MANTISSA_BINS + EXPONENTS);
  store<f64>(table, 0, EXPONENT_OFFSET);
  store<f64>(table, Infinity, SERIES_OFFSET - 8);
  store<u64>(table, 0xfffffffffffff, MASK_OFFSET);
  store<u64>(table, 0x3ff0000000000000, MASK_OFFSET + 8);
  store<u64>(table, 0xfffff00000000000, MASK_OFFSET + 16);
  store<u64>(table, 0x80000000000, MASK_OFFSET + 24);
  let binomial: f64 = 1;
  for (let k = 0; k < TERMS; k++) {
    binomial *= (p - k) / (k + 1);
    store<f64>(table + 8 * k, binomial, SERIES_OFFSET);
  }
}

/** out[i] += |x[i] − center|ᵖ, for the p of `table`. */
export function addTabledPowers(x: usize, center: f64, table: usize, out: usize, n: i32): void {
  const c = f64x2.splat(center);
  const mantissa = v128.load64_splat(table, MASK_OFFSET);
  const one = v128.load64_splat(table, MASK_OFFSET + 8);
  const binMask = v128.load64_splat(table, MASK_OFFSET + 16);
  const half = v128.load64_splat(table, MASK_OFFSET + 24);
  const c1 = v128.load64_splat(table, SERIES_OFFSET);
  const c2 = v128.load64_splat(table, SERIES_OFFSET + 8);
  const c3 = v128.load64_splat(table, SERIES_OFFSET + 16);
  const c4 = v128.load64_splat(table, SERIES_OFFSET + 24);
  const c5 = v128.load64_splat(table, SERIES_OFFSET + 32);
  for (; n > 0; n -= 2, x += 16, out += 16) {
    // |difference| = 2ᵉ·midpoint·(1 + r)
    const difference = f64x2.sub(v128.load(x), c);
    const a = i32x4.extract_lane(difference, 1);
    const b = i32x4.extract_lane(difference, 3);
    const firstBinPower = v128.load64_zero(table + ((a >> 9) & 0x7f8));
    const binPowers = v128.load64_lane(table + ((b >> 9) & 0x7f8), firstBinPower, 1);
    const firstExponentPower = v128.load64_zero(table + ((a >> 17) & 0x3ff8), EXPONENT_OFFSET);
    const exponentPowers = v128.load64_lane(
      table + ((b >> 17) & 0x3ff8),
      firstExponentPower,
      1,
      EXPONENT_OFFSET,
    );
    const m = v128.or(v128.and(difference, mantissa), one);
    const midpoint = v128.or(v128.and(m, binMask), half);
    const r = f64x2.div(f64x2.sub(m, midpoint), midpoint);
    const r2 = f64x2.mul(r, r);
    const high = f64x2.add(c4, f64x2.mul(c5, r));
    const rest = f64x2.add(f64x2.add(c2, f64x2.mul(c3, r)), f64x2.mul(r2, high));
    const series = f64x2.add(f64x2.add(one, f64x2.mul(c1, r)), f64x2.mul(r2, rest));
    storeUpTo(
      out,
      f64x2.add(v128.load(out), f64x2.mul(f64x2.mul(binPowers, exponentPowers), series)),
      n,
    );
  }
}
