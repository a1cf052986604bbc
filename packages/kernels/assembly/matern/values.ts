// Elementwise steps of the Matérn kernel.
import { storeUpTo } from "../../../linalg/assembly/lanes";

/** out[i] = √x[i] */
export function computeSquareRoots(x: usize, out: usize, n: i32): void {
  for (; n > 0; n -= 2, x += 16, out += 16) storeUpTo(out, f64x2.sqrt(v128.load(x)), n);
}

/** out[i] = (1 + a·x[i] + b·x[i]²)·y[i] */
export function multiplyByQuadratic(x: usize, a: f64, b: f64, y: usize, out: usize, n: i32): void {
  const one = f64x2.splat(1);
  const linear = f64x2.splat(a);
  const square = f64x2.splat(b);
  for (; n > 0; n -= 2, x += 16, y += 16, out += 16) {
    const u = v128.load(x);
    const quadratic = f64x2.add(one, f64x2.mul(u, f64x2.add(linear, f64x2.mul(square, u))));
    storeUpTo(out, f64x2.mul(quadratic, v128.load(y)), n);
  }
}
