// Distances from one query to `n` points. Points are column-major, and `stride` counts elements.

function squareDifference(x: v128, center: v128): v128 {
  const difference = f64x2.sub(x, center);
  return f64x2.mul(difference, difference);
}

function sumSquaredDifferences(
  points: usize,
  stride: i32,
  columns: i32,
  query: usize,
  out: usize,
  n: i32,
  takeSquareRoot: bool,
): void {
  const strideBytes = (<usize>stride) << 3;
  const end = query + ((<usize>columns) << 3);
  for (; n >= 8; n -= 8, points += 64, out += 64) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let q = query, x = points; q < end; q += 8, x += strideBytes) {
      const center = v128.load64_splat(q);
      s0 = f64x2.add(s0, squareDifference(v128.load(x), center));
      s1 = f64x2.add(s1, squareDifference(v128.load(x, 16), center));
      s2 = f64x2.add(s2, squareDifference(v128.load(x, 32), center));
      s3 = f64x2.add(s3, squareDifference(v128.load(x, 48), center));
    }
    if (takeSquareRoot) {
      s0 = f64x2.sqrt(s0);
      s1 = f64x2.sqrt(s1);
      s2 = f64x2.sqrt(s2);
      s3 = f64x2.sqrt(s3);
    }
    v128.store(out, s0);
    v128.store(out, s1, 16);
    v128.store(out, s2, 32);
    v128.store(out, s3, 48);
  }
  for (; n > 0; n--, points += 8, out += 8) {
    let total: f64 = 0;
    for (let q = query, x = points; q < end; q += 8, x += strideBytes) {
      const difference = load<f64>(x) - load<f64>(q);
      total += difference * difference;
    }
    store<f64>(out, takeSquareRoot ? Math.sqrt(total) : total);
  }
}

/** out[i] = Σⱼ (points[i, j] − query[j])² */
export function computeSquaredDistances(
  points: usize,
  stride: i32,
  columns: i32,
  query: usize,
  out: usize,
  n: i32,
): void {
  sumSquaredDifferences(points, stride, columns, query, out, n, false);
}

/** out[i] = √Σⱼ (points[i, j] − query[j])² */
export function computeEuclideanDistances(
  points: usize,
  stride: i32,
  columns: i32,
  query: usize,
  out: usize,
  n: i32,
): void {
  sumSquaredDifferences(points, stride, columns, query, out, n, true);
}
