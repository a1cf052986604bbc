// The register-blocked microkernel of matrix products. Matrices are column-major; strides count
// elements.
import { sumLanes } from "../lanes";

function accumulateLanes(target: usize, factor: f64, lanes: v128): void {
  store<f64>(target, load<f64>(target) + factor * sumLanes(lanes));
}

/** C[0..4, 0..2] += factor·AᵀB, for 4 columns of A and 2 of B that are `depth` long. */
export function multiplyTile(
  a: usize,
  strideA: i32,
  b: usize,
  strideB: i32,
  c: usize,
  strideC: i32,
  depth: i32,
  factor: f64,
): void {
  const a1 = a + ((<usize>strideA) << 3);
  const a2 = a1 + ((<usize>strideA) << 3);
  const a3 = a2 + ((<usize>strideA) << 3);
  const b1 = b + ((<usize>strideB) << 3);
  const end = (<usize>(depth & ~1)) << 3;
  let s00 = f64x2.splat(0);
  let s10 = s00;
  let s20 = s00;
  let s30 = s00;
  let s01 = s00;
  let s11 = s00;
  let s21 = s00;
  let s31 = s00;
  if (depth & 1) {
    const u = v128.load64_zero(b + end);
    const v = v128.load64_zero(b1 + end);
    s00 = f64x2.mul(v128.load64_zero(a + end), u);
    s01 = f64x2.mul(v128.load64_zero(a + end), v);
    s10 = f64x2.mul(v128.load64_zero(a1 + end), u);
    s11 = f64x2.mul(v128.load64_zero(a1 + end), v);
    s20 = f64x2.mul(v128.load64_zero(a2 + end), u);
    s21 = f64x2.mul(v128.load64_zero(a2 + end), v);
    s30 = f64x2.mul(v128.load64_zero(a3 + end), u);
    s31 = f64x2.mul(v128.load64_zero(a3 + end), v);
  }
  for (let k: usize = 0; k < end; k += 16) {
    const u = v128.load(b + k);
    const v = v128.load(b1 + k);
    let x = v128.load(a + k);
    s00 = f64x2.add(s00, f64x2.mul(x, u));
    s01 = f64x2.add(s01, f64x2.mul(x, v));
    x = v128.load(a1 + k);
    s10 = f64x2.add(s10, f64x2.mul(x, u));
    s11 = f64x2.add(s11, f64x2.mul(x, v));
    x = v128.load(a2 + k);
    s20 = f64x2.add(s20, f64x2.mul(x, u));
    s21 = f64x2.add(s21, f64x2.mul(x, v));
    x = v128.load(a3 + k);
    s30 = f64x2.add(s30, f64x2.mul(x, u));
    s31 = f64x2.add(s31, f64x2.mul(x, v));
  }
  const c1 = c + ((<usize>strideC) << 3);
  accumulateLanes(c, factor, s00);
  accumulateLanes(c + 8, factor, s10);
  accumulateLanes(c + 16, factor, s20);
  accumulateLanes(c + 24, factor, s30);
  accumulateLanes(c1, factor, s01);
  accumulateLanes(c1 + 8, factor, s11);
  accumulateLanes(c1 + 16, factor, s21);
  accumulateLanes(c1 + 24, factor, s31);
}
