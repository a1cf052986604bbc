/** y[indices[k]] += factor·values[k], for a sparse vector of n f64 `values` at i32 `indices`. */
export function sparseAxpy(factor: f64, values: usize, indices: usize, y: usize, n: i32): void {
  for (; n > 0; n--, values += 8, indices += 4) {
    const target = y + ((<usize>load<i32>(indices)) << 3);
    store<f64>(target, load<f64>(target) + factor * load<f64>(values));
  }
}
