// Elementwise exp and log, to within a few units in the last place. `out` may be `x`.
import { storeUpTo } from "../lanes";

/** Adding 1.5·2⁵² rounds to an integer and leaves it in the low bits. */
const ROUNDING_BIAS: f64 = 6755399441055744;

/** The Taylor series' remainder is below 2⁻⁶⁴ for x < ln 2. */
const TAYLOR_DEGREE = 20;

/** exp(x) for x in [0, ln 2), by Horner's rule. `Math.exp` would add a 2 kB table to every bundle. */
function computeTableEntry(x: f64): f64 {
  let series: f64 = 1;
  for (let k = TAYLOR_DEGREE; k > 0; k--) series = 1 + (series * x) / k;
  return series;
}

/** exp's lookup table holds 2^(j / TABLE_SIZE) for j in [0, TABLE_SIZE). */
const TABLE_SIZE = 256;
const EXP_TABLE = memory.data(8 * TABLE_SIZE, 16);
for (let j = 0; j < TABLE_SIZE; j++) {
  // Subtract the bits that j adds when the rounded argument is shifted into the exponent field.
  const bits = reinterpret<u64>(computeTableEntry((j * Math.LN2) / TABLE_SIZE));
  store<u64>(EXP_TABLE + 8 * j, bits - ((<u64>j) << 44));
}

// Constants are stored in memory because V8 rebuilds a vector literal on each use (4 instructions).
// For exp: the input range, the rounding bias, 1 / step, the step's high and low parts (Cody and
// Waite), and the Taylor coefficients 1/2!, 1/3! and 1/4!.
const EXP_CONSTANTS = memory.data<f64>([
  -708,
  709,
  ROUNDING_BIAS,
  TABLE_SIZE * Math.LOG2E,
  6.9314718036912382e-1 / TABLE_SIZE,
  1.9082149292705877e-10 / TABLE_SIZE,
  1 / 2.0,
  1 / 6.0,
  1 / 24.0,
]);
const LOG_CONSTANTS = memory.data<f64>([
  f64.MIN_NORMAL_VALUE,
  Math.SQRT1_2,
  1,
  ROUNDING_BIAS,
  ROUNDING_BIAS + 1023,
  Math.LN2,
]);
const ATANH_SERIES = memory.data<f64>([
  2,
  2 / 3.0,
  2 / 5.0,
  2 / 7.0,
  2 / 9.0,
  2 / 11.0,
  2 / 13.0,
  2 / 15.0,
  2 / 17.0,
  2 / 19.0,
]);

/** c[0] + c[1]·x */
function evaluateLinear(c: usize, x: v128): v128 {
  return f64x2.add(v128.load64_splat(c), f64x2.mul(v128.load64_splat(c, 8), x));
}

/** out[i] = exp(factor·x[i]); 0 below exp(−708), and capped at exp(709). */
export function exp(x: usize, factor: f64, out: usize, n: i32): void {
  const f = f64x2.splat(factor);
  const floor = v128.load64_splat(EXP_CONSTANTS);
  const ceiling = v128.load64_splat(EXP_CONSTANTS, 8);
  const roundingBias = v128.load64_splat(EXP_CONSTANTS, 16);
  const inverseStep = v128.load64_splat(EXP_CONSTANTS, 24);
  const stepHigh = v128.load64_splat(EXP_CONSTANTS, 32);
  const stepLow = v128.load64_splat(EXP_CONSTANTS, 40);
  const c2 = v128.load64_splat(EXP_CONSTANTS, 48);
  const c3 = v128.load64_splat(EXP_CONSTANTS, 56);
  const c4 = v128.load64_splat(EXP_CONSTANTS, 64);
  for (; n > 0; n -= 2, x += 16, out += 16) {
    // Range reduction: u = k·ln(2)/TABLE_SIZE + r. The table and the exponent field give the
    // exponential of the first term, and a degree-4 Taylor polynomial gives exp(r).
    const raw = f64x2.mul(f, v128.load(x));
    const u = f64x2.pmin(raw, ceiling);
    const rounded = f64x2.add(f64x2.mul(u, inverseStep), roundingBias);
    const k = f64x2.sub(rounded, roundingBias);
    const r = f64x2.sub(f64x2.sub(u, f64x2.mul(k, stepHigh)), f64x2.mul(k, stepLow));
    const first = (i32x4.extract_lane(rounded, 0) & (TABLE_SIZE - 1)) << 3;
    const second = (i32x4.extract_lane(rounded, 2) & (TABLE_SIZE - 1)) << 3;
    const entries = v128.load64_lane(second, v128.load64_zero(first, EXP_TABLE), 1, EXP_TABLE);
    const power = i64x2.add(entries, i64x2.shl(rounded, 44));
    const r2 = f64x2.mul(r, r);
    const tail = f64x2.add(f64x2.add(c2, f64x2.mul(c3, r)), f64x2.mul(c4, r2));
    const series = f64x2.add(r, f64x2.mul(r2, tail));
    const result = v128.andnot(f64x2.add(power, f64x2.mul(power, series)), f64x2.lt(raw, floor));
    storeUpTo(out, result, n);
  }
}

/**
 * out[i] = ln(x[i]) for finite x[i]. Inputs below 2⁻¹⁰²² are clamped to it, and give about −708.
 */
export function log(x: usize, out: usize, n: i32): void {
  const minNormal = v128.load64_splat(LOG_CONSTANTS);
  const rootHalf = v128.load64_splat(LOG_CONSTANTS, 8);
  const one = v128.load64_splat(LOG_CONSTANTS, 16);
  const roundingBias = v128.load64_splat(LOG_CONSTANTS, 24);
  const exponentBias = v128.load64_splat(LOG_CONSTANTS, 32);
  const ln2 = v128.load64_splat(LOG_CONSTANTS, 40);
  const offset = i64x2.sub(one, rootHalf);
  for (; n > 0; n -= 2, x += 16, out += 16) {
    // Split v = 2ᵏ·m with m in [√½, √2).
    const shifted = i64x2.add(f64x2.pmax(v128.load(x), minNormal), offset);
    const k = f64x2.sub(v128.or(i64x2.shr_u(shifted, 52), roundingBias), exponentBias);
    const m = i64x2.add(i64x2.shr_u(i64x2.shl(shifted, 12), 12), rootHalf);
    // ln m = 2·atanh(s), a series in z = s². Estrin's scheme shortens the dependency chain.
    const s = f64x2.div(f64x2.sub(m, one), f64x2.add(m, one));
    const z = f64x2.mul(s, s);
    const z2 = f64x2.mul(z, z);
    const z4 = f64x2.mul(z2, z2);
    const p0 = f64x2.add(
      evaluateLinear(ATANH_SERIES, z),
      f64x2.mul(z2, evaluateLinear(ATANH_SERIES + 16, z)),
    );
    const p1 = f64x2.add(
      evaluateLinear(ATANH_SERIES + 32, z),
      f64x2.mul(z2, evaluateLinear(ATANH_SERIES + 48, z)),
    );
    const p2 = evaluateLinear(ATANH_SERIES + 64, z);
    const series = f64x2.add(p0, f64x2.mul(z4, f64x2.add(p1, f64x2.mul(z4, p2))));
    const result = f64x2.add(f64x2.mul(k, ln2), f64x2.mul(s, series));
    storeUpTo(out, result, n);
  }
}
