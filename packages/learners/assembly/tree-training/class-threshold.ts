// The best split of a column by Gini impurity or entropy, from one linked list of rows per bin. An
// entry is 16 bytes: an f64 weight, an i32 class, and the address of the next entry or 0. A list
// header is two i32: the address of its first entry, and its row count.
import { sumLanes } from "../../../linalg/assembly/lanes";

/**
 * Prepends entry r to list `binIndices[r]` (i32), for the `n` row indices in `rows`. Writes the
 * bins that were empty to `usedBins`, which needs one spare element, and returns their count.
 */
export function linkRows(
  binIndices: usize,
  rows: usize,
  n: i32,
  entries: usize,
  lists: usize,
  usedBins: usize,
): i32 {
  let end = usedBins;
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    const row = load<i32>(rows);
    const bin = load<i32>(binIndices + (row << 2));
    const list = lists + (bin << 3);
    const count = load<i32>(list, 4);
    store<i32>(entries + (row << 4), load<i32>(list), 12);
    store<usize>(list, entries + (row << 4));
    store<i32>(list, count + 1, 4);
    store<i32>(end, bin);
    end += (<usize>(count === 0)) << 2;
  }
  return <i32>((end - usedBins) >> 2);
}

/** Adds `sign` times the weight of each of the `n` rows to its class's entry in `sums`. */
export function addClassWeights(rows: usize, n: i32, entries: usize, sign: f64, sums: usize): void {
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    const entry = entries + (load<i32>(rows) << 4);
    const sum = sums + (load<i32>(entry, 8) << 4);
    store<f64>(sum, load<f64>(sum) + sign * load<f64>(entry));
  }
}

/**
 * As {@link linkRows}, for a small `binCount`: rows of the same bin and class become one entry of
 * `merged`. Writes all non-empty bins to `usedBins`, in ascending order.
 */
export function linkMergedRows(
  binIndices: usize,
  rows: usize,
  n: i32,
  entries: usize,
  lists: usize,
  usedBins: usize,
  binCount: i32,
  classCount: i32,
  merged: usize,
): i32 {
  for (let k = 0; k < binCount * classCount; k++) store<f64>(merged + (k << 4), 0);
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    const row = load<i32>(rows);
    const bin = load<i32>(binIndices + (row << 2));
    const sum = merged + ((bin * classCount + load<i32>(entries + (row << 4), 8)) << 4);
    store<f64>(sum, load<f64>(sum) + load<f64>(entries + (row << 4)));
    store<i32>(lists + (bin << 3), load<i32>(lists + (bin << 3), 4) + 1, 4);
  }
  let count = 0;
  for (let bin = 0; bin < binCount; bin++, lists += 8) {
    let first = load<usize>(lists);
    for (let c = 0; c < classCount; c++, merged += 16) {
      store<i32>(merged, c, 8);
      store<usize>(merged, first, 12);
      first += (merged - first) & -(<usize>(load<i64>(merged) !== 0));
    }
    store<usize>(lists, first);
    store<i32>(usedBins + (count << 2), bin);
    count += <i32>(load<i32>(lists, 4) > 0);
  }
  return count;
}

function computeXLogX(x: f64): f64 {
  return x > 0 ? x * Math.log(x) : 0;
}

/** x·ln x of both lanes, read from `table` if both are integers below `size`. */
function computeXLogXLanes(x: v128, table: usize, size: u32): v128 {
  const first = <u32>i32x4.extract_lane(f64x2.add(x, f64x2.splat(6755399441055744)), 0);
  const second = <u32>i32x4.extract_lane(f64x2.add(x, f64x2.splat(6755399441055744)), 2);
  if (max(first, second) < size && i64x2.all_true(f64x2.eq(x, f64x2.nearest(x))))
    return v128.load64_lane(table + (second << 3), v128.load64_zero(table + (first << 3)), 1);
  return f64x2(computeXLogX(f64x2.extract_lane(x, 0)), computeXLogX(f64x2.extract_lane(x, 1)));
}

/**
 * Finds the threshold among the `n` bins in `sortedBins` (i32) that most decreases Gini impurity,
 * or entropy if `table` holds x·ln x of the integers below `size`. Clears the lists. Returns the
 * index of the last left bin, or −1 if no gain exceeds `minScore`. `totals` has one entry per
 * class, and `childTotals` is scratch for four f64 per class. `params` is as for
 * `findBestThreshold`, but starts with the node's impurity, weight, row count and sum of class
 * terms.
 */
export function findBestClassThreshold(
  lists: usize,
  sortedBins: usize,
  n: i32,
  totals: usize,
  classCount: i32,
  childTotals: usize,
  table: usize,
  size: i32,
  params: usize,
  minScore: f64,
): i32 {
  for (let c = 0; c < classCount; c++) {
    const initialTotals = f64x2(0, load<f64>(totals + (c << 4)));
    v128.store(childTotals + (c << 5), initialTotals);
    if (table)
      v128.store(childTotals + (c << 5), computeXLogXLanes(initialTotals, table, size), 16);
  }
  const offset = load<f64>(params) - (table ? 0 : load<f64>(params, 8));
  const transferSigns = f64x2(1, -1);
  // Lane 0 is the left child, and lane 1 the right.
  let weights = f64x2(0, load<f64>(params, 8));
  let sums = f64x2(0, load<f64>(params, 24));
  let takenCount = 0;
  let best = -1;
  for (let i = 0; i < n; i++) {
    const list = lists + (load<i32>(sortedBins + (i << 2)) << 3);
    let entry = load<usize>(list);
    takenCount += load<i32>(list, 4);
    store<i64>(list, 0);
    if (i === n - 1) break;
    for (; entry; entry = load<usize>(entry, 12)) {
      const childTotal = childTotals + (load<i32>(entry, 8) << 5);
      const shift = f64x2.mul(v128.load64_splat(entry), transferSigns);
      const before = v128.load(childTotal);
      const after = f64x2.add(before, shift);
      v128.store(childTotal, after);
      weights = f64x2.add(weights, shift);
      if (table) {
        const current = inline.always(computeXLogXLanes(after, table, size));
        sums = f64x2.add(sums, f64x2.sub(current, v128.load(childTotal, 16)));
        v128.store(childTotal, current, 16);
      } else sums = f64x2.add(sums, f64x2.mul(shift, f64x2.add(before, after)));
    }
    const scores = table
      ? f64x2.sub(sums, inline.always(computeXLogXLanes(weights, table, size)))
      : f64x2.div(sums, weights);
    const gain = offset + sumLanes(scores);
    if (!(gain > minScore)) continue;
    const minChildWeight = min(f64x2.extract_lane(weights, 0), f64x2.extract_lane(weights, 1));
    const minChildCount = min(takenCount, <i32>load<f64>(params, 16) - takenCount);
    if (minChildWeight < load<f64>(params, 32) || <f64>minChildCount < load<f64>(params, 40))
      continue;
    best = i;
    store<f64>(params, gain, 64);
    minScore = gain * load<f64>(params, 48) + load<f64>(params, 56);
  }
  return best;
}
