// Matrix products in single precision, which fit twice as many values in a register.

/** out[i] = (x[i] − shift)·weights[i] as f32, followed by zeros up to a multiple of 4. */
export function narrowColumn(x: usize, shift: f64, weights: usize, out: usize, n: i32): void {
  const shifts = f64x2.splat(shift);
  let i: usize = 0;
  for (; i + 2 <= <usize>n; i += 2) {
    const pair = f64x2.mul(f64x2.sub(v128.load(x + 8 * i), shifts), v128.load(weights + 8 * i));
    v128.store64_lane(out + 4 * i, f32x4.demote_f64x2_zero(pair), 0);
  }
  for (; i < <usize>((n + 3) & ~3); i++) {
    const value = i < <usize>n ? (load<f64>(x + 8 * i) - shift) * load<f64>(weights + 8 * i) : 0;
    store<f32>(out + 4 * i, <f32>value);
  }
}

function accumulateSingleLanes(target: usize, lanes: v128): void {
  const high = f64x2.promote_low_f32x4(f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  const pair = f64x2.add(f64x2.promote_low_f32x4(lanes), high);
  store<f64>(target, load<f64>(target) + f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1));
}

/**
 * C[0..3, 0..3] += AᵀB, for f32 columns of `depth` values, rounded up to a multiple of 4, and an f64
 * matrix C. Strides count elements.
 */
export function multiplySingleTile(
  a: usize,
  b: usize,
  stride: i32,
  c: usize,
  strideC: i32,
  depth: i32,
): void {
  const step = (<usize>stride) << 2;
  const a1 = a + step;
  const a2 = a1 + step;
  const b1 = b + step;
  const b2 = b1 + step;
  let s00 = f32x4.splat(0);
  let s10 = s00;
  let s20 = s00;
  let s01 = s00;
  let s11 = s00;
  let s21 = s00;
  let s02 = s00;
  let s12 = s00;
  let s22 = s00;
  for (let k: usize = 0; k < (<usize>depth) << 2; k += 16) {
    const u = v128.load(b + k);
    const v = v128.load(b1 + k);
    const w = v128.load(b2 + k);
    let x = v128.load(a + k);
    s00 = f32x4.add(s00, f32x4.mul(x, u));
    s01 = f32x4.add(s01, f32x4.mul(x, v));
    s02 = f32x4.add(s02, f32x4.mul(x, w));
    x = v128.load(a1 + k);
    s10 = f32x4.add(s10, f32x4.mul(x, u));
    s11 = f32x4.add(s11, f32x4.mul(x, v));
    s12 = f32x4.add(s12, f32x4.mul(x, w));
    x = v128.load(a2 + k);
    s20 = f32x4.add(s20, f32x4.mul(x, u));
    s21 = f32x4.add(s21, f32x4.mul(x, v));
    s22 = f32x4.add(s22, f32x4.mul(x, w));
  }
  const c1 = c + ((<usize>strideC) << 3);
  const c2 = c1 + ((<usize>strideC) << 3);
  accumulateSingleLanes(c, s00);
  accumulateSingleLanes(c + 8, s10);
  accumulateSingleLanes(c + 16, s20);
  accumulateSingleLanes(c1, s01);
  accumulateSingleLanes(c1 + 8, s11);
  accumulateSingleLanes(c1 + 16, s21);
  accumulateSingleLanes(c2, s02);
  accumulateSingleLanes(c2 + 8, s12);
  accumulateSingleLanes(c2 + 16, s22);
}
