// The symmetric matrix-vector product (BLAS symv).
import { sumLanes } from "../lanes";
import { axpy, dot } from "./vector";

/** out = A·x, from the upper triangle of a square A, which is read once, two columns at a time. */
export function multiplySymmetric(a: usize, size: i32, x: usize, out: usize): void {
  const strideBytes = (<usize>size) << 3;
  const evenBytes = (<usize>(size & ~1)) << 3;
  for (let end: usize = 0; end < evenBytes; end += 16, a += 2 * strideBytes) {
    const b = a + strideBytes;
    const xa = v128.load64_splat(x + end);
    const xb = v128.load64_splat(x + end, 8);
    const diagonalBlock = v128.load(b + end);
    const xPair = v128.load(x + end);
    let sumA = f64x2.mul(xPair, v128.load64_lane(b + end, v128.load64_zero(a + end), 1));
    let sumB = f64x2.mul(xPair, diagonalBlock);
    for (let k: usize = 0; k < end; k += 16) {
      const u = v128.load(a + k);
      const v = v128.load(b + k);
      const w = v128.load(x + k);
      sumA = f64x2.add(sumA, f64x2.mul(u, w));
      sumB = f64x2.add(sumB, f64x2.mul(v, w));
      const update = f64x2.add(f64x2.mul(u, xa), f64x2.mul(v, xb));
      v128.store(out + k, f64x2.add(v128.load(out + k), update));
    }
    store<f64>(out + end, sumLanes(sumA));
    store<f64>(out + end, sumLanes(sumB), 8);
  }
  if (size & 1) {
    store<f64>(out + evenBytes, dot(a, x, size));
    axpy(load<f64>(x + evenBytes), a, out, size - 1);
  }
}
