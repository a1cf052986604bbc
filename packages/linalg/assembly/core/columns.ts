// Matrix-vector products (BLAS gemv) for a column-major matrix. `columnIndices` is the address of
// the i32 indices of the columns to use, or 0 for the leading columns.
import { loadIndex, sumLanes } from "../lanes";
import { axpy, dot } from "./vector";

/** out[j] = Σᵢ a[i, columnIndices[j]]·x[i]. Blocks of four columns share each load of x. */
export function dotColumns(
  a: usize,
  rows: i32,
  columnIndices: usize,
  columns: i32,
  x: usize,
  out: usize,
): void {
  const stride = (<usize>rows) << 3;
  const evenRows = rows & ~1;
  const end = (<usize>evenRows) << 3;
  let j = 0;
  for (; j + 4 <= columns; j += 4, out += 32) {
    const a0 = a + loadIndex(columnIndices, j) * stride;
    const a1 = a + loadIndex(columnIndices, j + 1) * stride;
    const a2 = a + loadIndex(columnIndices, j + 2) * stride;
    const a3 = a + loadIndex(columnIndices, j + 3) * stride;
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let k: usize = 0; k < end; k += 16) {
      const v = v128.load(x + k);
      s0 = f64x2.add(s0, f64x2.mul(v, v128.load(a0 + k)));
      s1 = f64x2.add(s1, f64x2.mul(v, v128.load(a1 + k)));
      s2 = f64x2.add(s2, f64x2.mul(v, v128.load(a2 + k)));
      s3 = f64x2.add(s3, f64x2.mul(v, v128.load(a3 + k)));
    }
    if (rows > evenRows) {
      const v = v128.load64_zero(x + end);
      s0 = f64x2.add(s0, f64x2.mul(v, v128.load64_zero(a0 + end)));
      s1 = f64x2.add(s1, f64x2.mul(v, v128.load64_zero(a1 + end)));
      s2 = f64x2.add(s2, f64x2.mul(v, v128.load64_zero(a2 + end)));
      s3 = f64x2.add(s3, f64x2.mul(v, v128.load64_zero(a3 + end)));
    }
    store<f64>(out, sumLanes(s0));
    store<f64>(out, sumLanes(s1), 8);
    store<f64>(out, sumLanes(s2), 16);
    store<f64>(out, sumLanes(s3), 24);
  }
  for (; j < columns; j++, out += 8)
    store<f64>(out, dot(a + loadIndex(columnIndices, j) * stride, x, rows));
}

/** out += factor·A·x. Blocks of four columns share each store to `out`. */
export function addColumns(
  factor: f64,
  a: usize,
  rows: i32,
  columnIndices: usize,
  columns: i32,
  x: usize,
  out: usize,
): void {
  const stride = (<usize>rows) << 3;
  const end = (<usize>(rows & ~1)) << 3;
  let j = 0;
  for (; j + 4 <= columns; j += 4, x += 32) {
    const a0 = a + loadIndex(columnIndices, j) * stride;
    const a1 = a + loadIndex(columnIndices, j + 1) * stride;
    const a2 = a + loadIndex(columnIndices, j + 2) * stride;
    const a3 = a + loadIndex(columnIndices, j + 3) * stride;
    const x0 = f64x2.splat(factor * load<f64>(x));
    const x1 = f64x2.splat(factor * load<f64>(x, 8));
    const x2 = f64x2.splat(factor * load<f64>(x, 16));
    const x3 = f64x2.splat(factor * load<f64>(x, 24));
    for (let k: usize = 0; k < stride; k += 16) {
      const low = f64x2.add(f64x2.mul(x0, v128.load(a0 + k)), f64x2.mul(x1, v128.load(a1 + k)));
      const high = f64x2.add(f64x2.mul(x2, v128.load(a2 + k)), f64x2.mul(x3, v128.load(a3 + k)));
      const sum = f64x2.add(v128.load(out + k), f64x2.add(low, high));
      if (k < end) v128.store(out + k, sum);
      else v128.store64_lane(out + k, sum, 0);
    }
  }
  for (; j < columns; j++, x += 8)
    axpy(factor * load<f64>(x), a + loadIndex(columnIndices, j) * stride, out, rows);
}
