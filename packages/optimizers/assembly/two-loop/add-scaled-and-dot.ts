import { sumLanes } from "../../../linalg/assembly/lanes";

/**
 * One step of L-BFGS's two-loop recursion: q = scale·q + factor·mask·v, then returns q·next. Every `usize`
 * but `byteLength` is the byte address of a vector of f64. `byteLength` is a multiple of 16.
 */
export function addScaledAndDot(
  q: usize,
  scale: f64,
  mask: usize,
  factor: f64,
  v: usize,
  next: usize,
  byteLength: usize,
): f64 {
  const factors = f64x2.splat(factor);
  const scales = f64x2.splat(scale);
  let sums = f64x2.splat(0);
  for (let k: usize = 0; k < byteLength; k += 16) {
    const term = f64x2.mul(factors, f64x2.mul(v128.load(mask + k), v128.load(v + k)));
    const entries = f64x2.add(f64x2.mul(scales, v128.load(q + k)), term);
    v128.store(q + k, entries);
    sums = f64x2.add(sums, f64x2.mul(entries, v128.load(next + k)));
  }
  return sumLanes(sums);
}
