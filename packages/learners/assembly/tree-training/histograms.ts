// Gradient histograms of binned data. A bin has two f64 (G, H) in `sums` and an i32 in `counts`.

/**
 * Adds row r's pair to slot `binIndices[r]` (i32), for the `n` `rows`. A slot holds G, H and a
 * count in 24 bytes. Writes the slots that were empty to `usedBins`, which needs one spare element,
 * and returns their count.
 */
export function addColumnToSlots(
  binIndices: usize,
  rows: usize,
  n: i32,
  pairs: usize,
  slots: usize,
  usedBins: usize,
): i32 {
  let end = usedBins;
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    const row = <usize>load<i32>(rows);
    const bin = load<i32>(binIndices + (row << 2));
    const slot = slots + 24 * <usize>bin;
    const count = load<i32>(slot, 16);
    v128.store(slot, f64x2.add(v128.load(slot), v128.load(pairs + (row << 4))));
    store<i32>(slot, count + 1, 16);
    store<i32>(end, bin);
    end += (<usize>(count === 0)) << 2;
  }
  return <i32>((end - usedBins) >> 2);
}

/** Moves the `n` slots in `sortedBins` (i32) to consecutive bins, and clears them. */
export function moveSlotsToBins(
  slots: usize,
  sortedBins: usize,
  n: i32,
  sums: usize,
  counts: usize,
): void {
  for (
    const last = sortedBins + ((<usize>n) << 2);
    sortedBins < last;
    sortedBins += 4, sums += 16, counts += 4
  ) {
    const slot = slots + 24 * <usize>load<i32>(sortedBins);
    v128.store(sums, v128.load(slot));
    store<i32>(counts, load<i32>(slot, 16));
    v128.store(slot, f64x2.splat(0));
    store<i32>(slot, 0, 16);
  }
}

/**
 * Sets bin `target` to `totals` (G, H and count, as f64) minus the other bins, and returns its
 * count.
 */
export function fixDefaultBin(sums: usize, counts: usize, n: i32, totals: usize, target: i32): i32 {
  v128.store(sums + (target << 4), f64x2.splat(0));
  store<i32>(counts + (target << 2), 0);
  let pair = v128.load(totals);
  let remainingCount = <i32>load<f64>(totals, 16);
  for (let i = 0; i < n; i++) {
    pair = f64x2.sub(pair, v128.load(sums + (i << 4)));
    remainingCount -= load<i32>(counts + (i << 2));
  }
  v128.store(sums + (target << 4), pair);
  store<i32>(counts + (target << 2), remainingCount);
  return remainingCount;
}
