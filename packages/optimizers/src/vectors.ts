import type { Box } from "@tunekit/gradients/calls";

/** Whether two vectors of the same length have equal entries. */
export function areEqual(a: Float64Array, b: Float64Array): boolean {
  for (let i = 0, n = a.length; i < n; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** 1 if the bounds let `x` move by `step`, else 0. Branch-free, since that is unpredictable. */
function canMove(x: number, step: number, lower: number, upper: number): number {
  return 1 ^ ((+(x <= lower) & +(step < 0)) | (+(x >= upper) & +(step > 0)));
}

/** Zeroes the entries of `v` along which `box` prevents `x` from moving by `sign`·`v`. */
export function projectVector(v: Float64Array, sign: number, x: Float64Array, box: Box): void {
  const { lower, upper } = box;
  for (let i = 0; i < v.length; i++) v[i] *= canMove(x[i], sign * v[i], lower[i], upper[i]);
}

/** The derivative along the projection of `v` at `x`, where the gradient is `grad`. */
export function getSlope(v: Float64Array, x: Float64Array, grad: Float64Array, box: Box): number {
  const { lower, upper } = box;
  let slope = 0;
  for (let i = 0; i < v.length; i++)
    slope += grad[i] * v[i] * canMove(x[i], v[i], lower[i], upper[i]);
  return slope;
}

/** Entry `k` of `count` evenly spaced numbers from `from` to `to`, inclusive. */
export function getLinspaceEntry(from: number, to: number, count: number, k: number): number {
  return k === 0 ? from : k === count - 1 ? to : from + k * ((to - from) / (count - 1));
}
