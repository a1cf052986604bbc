// Operations on the `count` rows whose indices (i32) are in `rows`.

function loadRowValue(x: usize, row: usize): f64 {
  return load<f64>(x + ((<usize>load<i32>(row)) << 3));
}

/**
 * Stable partition: moves the rows whose i32 key is at most `limit` to the front, and returns their
 * count. `scratch` is as long as `rows`.
 */
export function partitionRows(
  rows: usize,
  count: i32,
  keys: usize,
  limit: i32,
  scratch: usize,
): i32 {
  const end = rows + ((<usize>count) << 2);
  let rightBytes: usize = 0;
  for (let address = rows; address < end; address += 4) {
    // Write to both outputs and advance one, since a branch here would be unpredictable.
    const row = load<i32>(address);
    store<i32>(address - rightBytes, row);
    store<i32>(scratch + rightBytes, row);
    rightBytes += (<usize>(load<i32>(keys + (row << 2)) > limit)) << 2;
  }
  if (rightBytes > 256) memory.copy(end - rightBytes, scratch, rightBytes);
  else
    for (let k: usize = 0; k < rightBytes; k += 4)
      store<i32>(end - rightBytes + k, load<i32>(scratch + k));
  return count - <i32>(rightBytes >> 2);
}

/** Copies the rows' pairs of f64 to `copy`, in order, and writes their two sums to `out`. */
export function gatherPairs(rows: usize, count: i32, pairs: usize, copy: usize, out: usize): void {
  let sum = f64x2.splat(0);
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4, copy += 16) {
    const pair = v128.load(pairs + (load<i32>(rows) << 4));
    v128.store(copy, pair);
    sum = f64x2.add(sum, pair);
  }
  v128.store(out, sum);
}

/**
 * Sets each row's pair to (weight·residual, weight), where residual = (x − center)·scale, and
 * returns Σ weight·residual².
 */
export function computeResidualPairs(
  rows: usize,
  count: i32,
  x: usize,
  center: f64,
  scale: f64,
  weights: usize,
  pairs: usize,
): f64 {
  let squares: f64 = 0;
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4) {
    const weight = loadRowValue(weights, rows);
    const residual = (loadRowValue(x, rows) - center) * scale;
    const pair = pairs + (load<i32>(rows) << 4);
    store<f64>(pair, weight * residual);
    store<f64>(pair, weight, 8);
    squares += weight * residual * residual;
  }
  return squares;
}
