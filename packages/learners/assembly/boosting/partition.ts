/**
 * Stable partition: moves those of the `n` `rows` (i32) whose bin (u16) is at most `maxLeftBin` to
 * the front, and returns their count. `scratch` is as long as `rows`.
 */
export function partitionByBin(
  rows: usize,
  n: i32,
  bins: usize,
  maxLeftBin: i32,
  scratch: usize,
): i32 {
  const end = rows + (n << 2);
  let rightBytes: usize = 0;
  for (let address = rows; address < end; address += 4) {
    // Write to both outputs and advance one, since a branch here would be unpredictable.
    const row = load<i32>(address);
    store<i32>(address - rightBytes, row);
    store<i32>(scratch + rightBytes, row);
    rightBytes += ((maxLeftBin - <i32>load<u16>(bins + (row << 1))) >> 31) & 4;
  }
  memory.copy(end - rightBytes, scratch, rightBytes);
  return n - <i32>(rightBytes >> 2);
}
