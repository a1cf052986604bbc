// Sorts of distinct, non-negative i32 values, with no data-dependent comparison branches.

/**
 * Sorts a short array by counting the smaller values of each. It overwrites three elements past the
 * end.
 */
export function sortByCounting(values: usize, count: i32, out: usize): void {
  const end = values + ((<usize>count) << 2);
  for (let address = end; address < end + 12; address += 4) store<i32>(address, i32.MAX_VALUE);
  for (let address = values; address < end; address += 16) {
    const current = v128.load(address);
    let ranks = i32x4.splat(0);
    for (let other = values; other < end; other += 4) {
      ranks = i32x4.sub(ranks, i32x4.gt_s(current, v128.load32_splat(other)));
    }
    ranks = i32x4.shl(ranks, 2);
    store<i32>(out + i32x4.extract_lane(ranks, 0), load<i32>(address));
    store<i32>(out + i32x4.extract_lane(ranks, 1), load<i32>(address, 4));
    store<i32>(out + i32x4.extract_lane(ranks, 2), load<i32>(address, 8));
    store<i32>(out + i32x4.extract_lane(ranks, 3), load<i32>(address, 12));
  }
}

function setBit(words: usize, bit: i32): void {
  const word = words + ((<usize>(bit >> 6)) << 3);
  store<u64>(word, load<u64>(word) | ((<u64>1) << (<u64>bit)));
}

/**
 * Sorts through `bits`, a u64 bitmap of the values, and `summary`, a bitmap of its non-zero words.
 * Both must be zero on entry, and are zero on return.
 */
export function sortByBitmap(
  values: usize,
  count: i32,
  bits: usize,
  summary: usize,
  out: usize,
): void {
  for (const end = values + ((<usize>count) << 2); values < end; values += 4) {
    setBit(bits, load<i32>(values));
    setBit(summary, load<i32>(values) >> 6);
  }
  const last = out + ((<usize>count) << 2);
  for (let first = 0; out < last; first += 64, summary += 8) {
    for (let words = load<u64>(summary); words; words &= words - 1) {
      const w = first + <i32>ctz(words);
      for (let word = load<u64>(bits + (w << 3)); word; word &= word - 1, out += 4) {
        store<i32>(out, (w << 6) + <i32>ctz(word));
      }
      store<u64>(bits + (w << 3), 0);
    }
    store<u64>(summary, 0);
  }
}
