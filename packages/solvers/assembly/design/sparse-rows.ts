// The Gram matrix of selected CSC columns, one band of rows at a time, without a transposed copy. A
// row is a linked list of 16-byte nodes: an f64 value, its column's index in the selection (i32),
// and the next node or 0. sparse-columns.ts describes the `matrix` header.

/**
 * Appends each column's weighted entries in rows `first` to `first + rows` to the row lists at
 * `heads`, which must be zero. Entries of weight 0 are skipped. A cursor is three i32: the column's
 * next entry, which is advanced, its end, and the address of the row weights.
 */
export function linkRows(
  matrix: usize,
  cursors: usize,
  columns: i32,
  first: i32,
  rows: i32,
  heads: usize,
  links: usize,
): void {
  const values = load<usize>(matrix);
  const indices = load<usize>(matrix, 4);
  for (let column = columns - 1; column >= 0; column--) {
    const cursor = cursors + 12 * column;
    const end = load<usize>(cursor, 4);
    const weights = load<usize>(cursor, 8);
    let entry = load<usize>(cursor);
    for (; entry < end; entry++) {
      const row = load<i32>(indices + (entry << 2));
      if (row >= first + rows) break;
      const weight = load<f64>(weights + (row << 3));
      if (weight === 0) continue;
      const head = heads + ((row - first) << 2);
      store<f64>(links, weight * load<f64>(values + (entry << 3)));
      store<i32>(links, column, 8);
      store<usize>(links, load<usize>(head), 12);
      store<usize>(head, links);
      links += 16;
    }
    store<usize>(cursor, entry);
  }
}

/**
 * C += factor·vvᵀ for each linked row v, at least on and above the diagonal. C holds only the
 * columns from `firstColumn` on. It clears `heads`. `values` and `offsets` buffer one row.
 */
export function addOuterProducts(
  factor: f64,
  heads: usize,
  rows: i32,
  values: usize,
  offsets: usize,
  c: usize,
  stride: i32,
  firstColumn: i32,
): void {
  const firstOffset = firstColumn << 3;
  for (; rows > 0; rows--, heads += 4) {
    let count = 0;
    for (let link = load<usize>(heads); link !== 0; link = load<usize>(link, 12)) {
      store<f64>(values + (count << 3), load<f64>(link));
      store<i32>(offsets + (count++ << 2), load<i32>(link, 8) << 3);
    }
    store<usize>(heads, 0);
    // Updates two columns at a time. If only one remains, the second factor is 0.
    for (let k = count - 1; k >= 0 && load<i32>(offsets + (k << 2)) >= firstOffset; k -= 2) {
      const isPair = k > 0 && load<i32>(offsets + (k << 2) - 4) >= firstOffset;
      const other = k - <i32>isPair;
      const a = c + (load<i32>(offsets + (k << 2)) - firstOffset) * stride;
      const b = c + (load<i32>(offsets + (other << 2)) - firstOffset) * stride;
      const factorA = factor * load<f64>(values + (k << 3));
      const factorB = isPair ? factor * load<f64>(values + (other << 3)) : 0;
      for (let i = 0; i <= k; i++) {
        const offset = load<i32>(offsets + (i << 2));
        const value = load<f64>(values + (i << 3));
        store<f64>(a + offset, load<f64>(a + offset) + factorA * value);
        store<f64>(b + offset, load<f64>(b + offset) + factorB * value);
      }
    }
  }
}
