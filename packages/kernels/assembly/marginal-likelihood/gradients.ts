// Steps of the gradient of the Gaussian-process marginal likelihood.
import { storeUpTo, sumLanes } from "../../../linalg/assembly/lanes";

/** y[i] *= a / x[i] + b + c·x[i], or y[i] = 0 where x[i] < minX. */
export function multiplyByLaurent(
  x: usize,
  a: f64,
  b: f64,
  c: f64,
  minX: f64,
  y: usize,
  n: i32,
): void {
  const inverse = f64x2.splat(a);
  const constant = f64x2.splat(b);
  const linear = f64x2.splat(c);
  const floor = f64x2.splat(minX);
  for (; n > 0; n -= 2, x += 16, y += 16) {
    const u = v128.load(x);
    const factor = f64x2.add(f64x2.div(inverse, u), f64x2.add(constant, f64x2.mul(linear, u)));
    storeUpTo(y, v128.andnot(f64x2.mul(factor, v128.load(y)), f64x2.lt(u, floor)), n);
  }
}

/** out[i] += weights[i]·(x[i] − center). Returns the sum of those terms. */
function addWeightedDifferences(x: usize, center: f64, weights: usize, out: usize, n: i32): f64 {
  const c = f64x2.splat(center);
  let sum = f64x2.splat(0);
  for (; n > 1; n -= 2, x += 16, weights += 16, out += 16) {
    const terms = f64x2.mul(v128.load(weights), f64x2.sub(v128.load(x), c));
    v128.store(out, f64x2.add(v128.load(out), terms));
    sum = f64x2.add(sum, terms);
  }
  if (n === 0) return sumLanes(sum);
  const last = load<f64>(weights) * (load<f64>(x) - center);
  store<f64>(out, load<f64>(out) + last);
  return sumLanes(sum) + last;
}

/**
 * out[i] += Σⱼ W[i, j]·(x[i] − x[j]): the product of x with the graph Laplacian of the symmetric
 * n × n matrix W. It reads W's strict upper triangle.
 */
export function addLaplacianProduct(x: usize, weights: usize, out: usize, n: i32): void {
  for (let j = 1; j < n; j++) {
    const sum = addWeightedDifferences(x, load<f64>(x + 8 * j), weights + 8 * j * n, out, j);
    store<f64>(out + 8 * j, load<f64>(out + 8 * j) - sum);
  }
}
