// Ranks by comparing all pairs, which is branch-free and therefore faster than sorting a short
// array.

/** out[i] = the count of x[j] below x[i], as i32. Both arrays must be padded to a multiple of 4. */
export function countBelow(x: usize, out: usize, n: i32): void {
  const end = x + ((<usize>n) << 3);
  for (let address = x; address < end; address += 32, out += 16) {
    const low = v128.load(address);
    const high = v128.load(address, 16);
    let a = i64x2.splat(0);
    let b = a;
    for (let other = x; other < end; other += 8) {
      const value = v128.load64_splat(other);
      a = i64x2.sub(a, f64x2.lt(value, low));
      b = i64x2.sub(b, f64x2.lt(value, high));
    }
    v128.store(out, v128.shuffle<i32>(a, b, 0, 2, 4, 6));
  }
}
