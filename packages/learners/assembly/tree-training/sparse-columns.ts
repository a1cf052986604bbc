// Intersections of a node's rows with a sparse column's. Each writes the common rows (i32) to
// `out`, which needs one spare element, and their bins (i32) to `byRow[row]`, and returns their
// count.

/**
 * Iterates over the node's `n` `rows`. Per 32 dataset rows, `index` holds a bitmap of the stored
 * rows, then the offset of their first value in `binIndices`.
 */
export function findSparseRowsByIndex(
  rows: usize,
  n: i32,
  index: usize,
  binIndices: usize,
  out: usize,
  byRow: usize,
): i32 {
  let end = out;
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    const row = load<i32>(rows);
    const isStored = (load<u32>(index + ((row >> 5) << 3)) >> row) & 1;
    store<i32>(end, row);
    end += isStored << 2;
  }
  for (let address = out; address < end; address += 4) {
    const row = load<i32>(address);
    const word = index + ((row >> 5) << 3);
    const offset = load<i32>(word, 4) + popcnt(load<i32>(word) & ~(-1 << row));
    store<i32>(byRow + (row << 2), load<i32>(binIndices + (offset << 2)));
  }
  return <i32>((end - out) >> 2);
}

/**
 * Iterates over the column's `n` `sparseRows`, and keeps those whose i32 in `stamps` equals
 * `stamp`.
 */
export function findSparseRowsByStamp(
  sparseRows: usize,
  n: i32,
  binIndices: usize,
  stamps: usize,
  stamp: i32,
  out: usize,
  byRow: usize,
): i32 {
  let end = out;
  for (
    const last = sparseRows + ((<usize>n) << 2);
    sparseRows < last;
    sparseRows += 4, binIndices += 4
  ) {
    const row = load<i32>(sparseRows);
    const isStamped = load<i32>(stamps + (row << 2)) === stamp;
    store<i32>(byRow + (row << 2), load<i32>(binIndices));
    store<i32>(end, row);
    end += (<usize>isStamped) << 2;
  }
  return <i32>((end - out) >> 2);
}

/** Sets `byRow[row]` (i32) to `value` for each of the `n` `rows`. */
export function fillRows(rows: usize, n: i32, value: i32, byRow: usize): void {
  for (const last = rows + ((<usize>n) << 2); rows < last; rows += 4) {
    store<i32>(byRow + (load<i32>(rows) << 2), value);
  }
}
