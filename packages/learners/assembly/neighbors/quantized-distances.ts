// Distances between points with 16-bit coordinates, eight multiply-adds to an instruction.
import { sumLanes } from "../../../linalg/assembly/lanes";

function addProducts(sum: v128, points: v128, query: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(points, query));
}

/** ‖x‖² + ‖q‖² − 2x·q. Intermediate sums may overflow, but the result fits. */
function convertToDistances(products: v128, norms: v128, queryNorm: v128): v128 {
  return i32x4.sub(i32x4.add(norms, queryNorm), i32x4.shl(products, 1));
}

/**
 * Rounds `scale` times a point of `pairCount` pairs of f64 to i16. It writes each pair, and then the i32
 * squared norm of them all, `stride` bytes apart. Returns the norm of the rounding error.
 */
export function quantizePoint(
  point: usize,
  pairCount: i32,
  scale: f64,
  out: usize,
  stride: i32,
): f64 {
  let norm = i32x4.splat(0);
  let squaredError = f64x2.splat(0);
  for (; pairCount > 0; pairCount--, point += 16, out += stride) {
    const scaled = f64x2.mul(v128.load(point), f64x2.splat(scale));
    const nearest = f64x2.nearest(scaled);
    const differences = f64x2.sub(nearest, scaled);
    squaredError = f64x2.add(squaredError, f64x2.mul(differences, differences));
    const integers = i32x4.trunc_sat_f64x2_s_zero(nearest);
    const shorts = i16x8.narrow_i32x4_s(integers, integers);
    norm = addProducts(norm, shorts, shorts);
    store<i32>(out, i32x4.extract_lane(shorts, 0));
  }
  store<i32>(out, i32x4.extract_lane(norm, 0));
  return Math.sqrt(sumLanes(squaredError));
}

/** Σ (a[i] − b[i])² over `pairCount` pairs of f64. */
export function computeSquaredDistance(a: usize, b: usize, pairCount: i32): f64 {
  let sum = f64x2.splat(0);
  for (; pairCount > 0; pairCount--, a += 16, b += 16) {
    const differences = f64x2.sub(v128.load(a), v128.load(b));
    sum = f64x2.add(sum, f64x2.mul(differences, differences));
  }
  return sumLanes(sum);
}

function appendMatches(distances: v128, limits: v128, first: i32, out: usize): usize {
  for (let lanes = i32x4.bitmask(i32x4.le_s(distances, limits)); lanes; lanes &= lanes - 1) {
    const lane = ctz(lanes);
    v128.store(out + 8, distances);
    store<i32>(out, load<i32>(out + 8 + (lane << 2)), 4);
    store<i32>(out, first + lane);
    out += 8;
  }
  return out;
}

/**
 * Lists the points within a squared distance `limit` of `query`, as (index, squared distance)
 * pairs of i32 in `out`, which must have space for two more pairs than points. It returns their number.
 *
 * Both are as {@link quantizePoint} writes them: the query with a stride of 4 bytes, and the points
 * interleaved in `groupCount` groups of 16, with a stride of 64. Squared distances must fit an i32.
 */
export function findPointsWithin(
  points: usize,
  groupCount: i32,
  pairCount: i32,
  query: usize,
  limit: i32,
  out: usize,
): i32 {
  const limits = i32x4.splat(limit);
  const queryEnd = query + ((<usize>pairCount) << 2);
  const queryNorm = v128.load32_splat(queryEnd);
  let end = out;
  for (let first = 0; first < groupCount << 4; first += 16) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = query; at < queryEnd; at += 4, points += 64) {
      const q = v128.load32_splat(at);
      s0 = addProducts(s0, v128.load(points), q);
      s1 = addProducts(s1, v128.load(points, 16), q);
      s2 = addProducts(s2, v128.load(points, 32), q);
      s3 = addProducts(s3, v128.load(points, 48), q);
    }
    s0 = convertToDistances(s0, v128.load(points), queryNorm);
    s1 = convertToDistances(s1, v128.load(points, 16), queryNorm);
    s2 = convertToDistances(s2, v128.load(points, 32), queryNorm);
    s3 = convertToDistances(s3, v128.load(points, 48), queryNorm);
    points += 64;
    const minima = i32x4.min_s(i32x4.min_s(s0, s1), i32x4.min_s(s2, s3));
    if (!v128.any_true(i32x4.le_s(minima, limits))) continue;
    end = appendMatches(s0, limits, first, end);
    end = appendMatches(s1, limits, first + 4, end);
    end = appendMatches(s2, limits, first + 8, end);
    end = appendMatches(s3, limits, first + 12, end);
  }
  return <i32>((end - out) >> 3);
}
