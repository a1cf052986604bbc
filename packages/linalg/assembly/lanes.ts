// Inlined helpers for the AssemblyScript modules of every package.

/** Returns the sum of both f64 lanes. */
export function sumLanes(v: v128): f64 {
  return f64x2.extract_lane(v, 0) + f64x2.extract_lane(v, 1);
}

/** Stores both lanes, or only the first if the remaining count `n` is 1. */
export function storeUpTo(out: usize, lanes: v128, n: i32): void {
  if (n > 1) v128.store(out, lanes);
  else v128.store64_lane(out, lanes, 0);
}

/** Returns `indices[k]` from an i32 array, or k if the address `indices` is 0. */
export function loadIndex(indices: usize, k: i32): usize {
  return indices ? load<usize>(indices + (k << 2)) : k;
}
