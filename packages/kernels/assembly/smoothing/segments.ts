// Segmented reductions over vectors of `count` consecutive segments with i32 `lengths`.
import { dot, shiftScale } from "../../../linalg/assembly/env";
import { findMinimum } from "./elementwise";

/** out[i] = x[i] − the minimum of its segment. Returns the minimum of the last segment. */
export function subtractMinima(x: usize, lengths: usize, count: i32, out: usize): f64 {
  let segmentMinimum: f64 = 0;
  for (let at: usize = 0; count > 0; count--, lengths += 4) {
    const n = load<i32>(lengths);
    segmentMinimum = findMinimum(x + at, n);
    shiftScale(x + at, -segmentMinimum, 1, out + at, n);
    at += 8 * n;
  }
  return segmentMinimum;
}

/** out[s] = Σ a[i]·b[i] over segment s. */
export function computeSegmentDots(
  a: usize,
  b: usize,
  lengths: usize,
  count: i32,
  out: usize,
): void {
  for (let at: usize = 0; count > 0; count--, lengths += 4, out += 8) {
    const n = load<i32>(lengths);
    store<f64>(out, dot(a + at, b + at, n));
    at += 8 * n;
  }
}
