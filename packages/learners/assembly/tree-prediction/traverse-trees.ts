// Interleaved, branch-free tree traversals. A single traversal stalls on a memory load and a
// mispredicted branch at every depth; interleaving hides both.

/**
 * Traverses each of `trees` trees for each of `rows` rows, and writes the leaf value to
 * `out[tree·2^shift + row]`. Feature (row, column) is `block[column·2^shift + row]`. `roots` holds
 * the trees' addresses (i32). A node is an f64 value, an i32 column, and the address of its left
 * child or 0 for a leaf. A feature above the value selects the right child, 16 bytes later; so
 * does NaN, if the lowest bit of that address is set.
 * `traversals` is scratch of 8 bytes per row and tree.
 */
export function traverseTrees(
  roots: usize,
  trees: i32,
  block: usize,
  rows: i32,
  shift: i32,
  traversals: usize,
  out: usize,
): void {
  const mask = (8 << shift) - 1;
  let end = traversals;
  for (let tree = 0; tree < trees; tree++) {
    for (let row = 0; row < rows; row++, end += 8) {
      store<i32>(end, load<i32>(roots + (tree << 2)));
      store<i32>(end, ((tree << shift) + row) << 3, 4);
    }
  }
  while (end > traversals) {
    let activeEnd = traversals;
    for (let address = traversals; address < end; address += 8) {
      const node = load<usize>(address);
      const slot = load<i32>(address, 4);
      const value = load<f64>(node);
      const child = load<i32>(node, 12);
      const feature = load<f64>(block + (load<i32>(node, 8) << (shift + 3)) + (slot & mask));
      store<f64>(out + slot, value);
      const goesRight = <i32>(feature > value) | (<i32>F64.isNaN(feature) & child);
      store<i32>(activeEnd, (child & ~1) + (goesRight << 4));
      store<i32>(activeEnd, slot, 4);
      activeEnd += (<usize>(child !== 0)) << 3;
    }
    end = activeEnd;
  }
}
