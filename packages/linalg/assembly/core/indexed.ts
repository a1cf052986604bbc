// Operations between a sparse vector (f64 `values` at i32 `indices`) and dense ones.

/** Returns the byte offset of element `indices[k]` in a dense vector. */
function loadByteOffset(indices: usize, k: i32): usize {
  return (<usize>load<i32>(indices + ((<usize>k) << 2))) << 3;
}

function loadValue(values: usize, k: i32): f64 {
  return load<f64>(values + ((<usize>k) << 3));
}

/** out[k] = weights[k]·x[indices[k]] */
export function gatherWeighted(x: usize, indices: usize, weights: usize, out: usize, n: i32): void {
  for (let k = 0; k < n; k++) {
    store<f64>(
      out + ((<usize>k) << 3),
      loadValue(weights, k) * load<f64>(x + loadByteOffset(indices, k)),
    );
  }
}

/** Returns the weighted mean of x over `indices`. Shifting by the first makes a constant exact. */
export function computeIndexedMean(indices: usize, n: i32, x: usize, weights: usize): f64 {
  const origin = load<f64>(x + loadByteOffset(indices, 0));
  let sum: f64 = 0;
  let total: f64 = 0;
  for (let k = 0; k < n; k++) {
    const offset = loadByteOffset(indices, k);
    sum += load<f64>(weights + offset) * (load<f64>(x + offset) - origin);
    total += load<f64>(weights + offset);
  }
  return origin + sum / total;
}
