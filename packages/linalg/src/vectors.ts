/** Below this, a sum of squares may include terms that underflowed (f64 reaches 1e-308). */
const MIN_SAFE_SQUARE = 1e-200;

/** The largest offset² / variance at which the one-pass variance is kept: it loses about 4 bits. */
const MAX_CANCELLATION = 16;

/** Returns the indices 0, 1, …, count − 1. */
export function range(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** Gathers `values[indices[i]]` into a new array of the same type. */
export function take<T extends Float64Array | Int32Array>(
  values: T,
  indices: ArrayLike<number>,
): T {
  // One loop per array type keeps each element access monomorphic in V8.
  if (values instanceof Int32Array) {
    const gathered = new Int32Array(indices.length);
    for (let i = 0; i < gathered.length; i++) gathered[i] = values[indices[i]];
    return gathered as T;
  }
  const gathered = new Float64Array(indices.length);
  for (let i = 0; i < gathered.length; i++) gathered[i] = values[indices[i]];
  return gathered as T;
}

/** Returns the dot product Σ a[i]·b[i] over `[start, end)`. */
export function computeDotProduct(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  start = 0,
  end = a.length,
): number {
  let total = 0;
  for (let i = start; i < end; i++) total += a[i] * b[i];
  return total;
}

/** Returns the Euclidean norm over `[start, end)`, without overflow or underflow. */
export function norm(values: ArrayLike<number>, start = 0, end = values.length): number {
  return end === start + 1 ? Math.abs(values[start]) : computeScaledNorm(values, start, end);
}

function computeScaledNorm(values: ArrayLike<number>, start: number, end: number): number {
  const sumOfSquares = computeDotProduct(values, values, start, end);
  if (sumOfSquares > MIN_SAFE_SQUARE && sumOfSquares < Infinity) return Math.sqrt(sumOfSquares);
  let scale = 0;
  for (let i = start; i < end; i++) scale = Math.max(scale, Math.abs(values[i]));
  if (scale === 0 || scale === Infinity) return scale;
  let squares = 0;
  for (let i = start; i < end; i++) squares += (values[i] / scale) ** 2;
  return scale * Math.sqrt(squares);
}

/** Returns `weights`, or `count` equal weights, normalized to sum to 1. */
export function normalizeWeights(count: number, weights?: Float64Array): Float64Array {
  if (!weights) return new Float64Array(count).fill(1 / count);
  const maxWeight = weights.reduce((a, b) => Math.max(a, b), 0);
  const total = weights.reduce((sum, weight) => sum + weight / maxWeight, 0);
  return weights.map((weight) => weight / maxWeight / total);
}

/** Computes target += scale·v in place (BLAS axpy). */
export function addScaled(target: Float64Array, scale: number, v: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += scale * v[i];
  return target;
}

/** A weighted mean and population standard deviation. */
export interface Moments {
  mean: number;
  deviation: number;
}

/** Computes the moments of `values`. A constant gives exactly that mean, and a deviation of 0. */
export function moments(values: Float64Array, weights?: Float64Array): Moments {
  return computeSliceMoments(values, 0, values.length, weights, 0);
}

/**
 * {@link moments} of `length` values from index `start`, together with implicit zeros of total
 * weight `zeroWeight`, as in a sparse column. `weights` is indexed from 0.
 */
export function computeSliceMoments(
  values: Float64Array,
  start: number,
  length: number,
  weights: Float64Array | undefined,
  zeroWeight: number,
): Moments {
  let first = 0;
  while (first < length && weights?.[first] === 0) first++;
  const origin = zeroWeight > 0 || first === length ? 0 : values[start + first];
  let center = origin;
  let scale = 1;
  for (let isSecondPass = false; ; isSecondPass = true) {
    let total = zeroWeight;
    let sum = 0;
    let absoluteSum = 0;
    let squares = zeroWeight && zeroWeight * (center * scale) ** 2;
    let i = 0;
    // Unrolling by two halves the dependency chains of additions, which bound this loop's speed.
    for (; !weights && i + 1 < length; i += 2) {
      const a = (values[start + i] - center) * scale;
      const b = (values[start + i + 1] - center) * scale;
      sum += a + b;
      absoluteSum += Math.abs(a) + Math.abs(b);
      squares += a * a + b * b;
    }
    total += i;
    for (; i < length; i++) {
      const weight = weights ? weights[i] : 1;
      if (weight === 0) continue;
      const difference = (values[start + i] - center) * scale;
      total += weight;
      sum += weight * difference;
      absoluteSum += Math.abs(difference);
      squares += weight * difference * difference;
    }
    if (isSecondPass) return { mean: center, deviation: Math.sqrt(squares / total) / scale };
    if (absoluteSum === 0) return { mean: origin, deviation: 0 };

    // One shifted pass suffices unless its squares cancel, overflow or underflow. In that case, a
    // second pass centers on the mean and rescales the differences.
    const offset = sum / total;
    const variance = squares / total - offset * offset;
    center = origin + offset;
    if (
      offset * offset < MAX_CANCELLATION * variance &&
      variance > MIN_SAFE_SQUARE &&
      variance < 1 / MIN_SAFE_SQUARE
    )
      return { mean: center, deviation: Math.sqrt(variance) };
    scale = 1 / Math.min(absoluteSum, Number.MAX_VALUE);
  }
}
