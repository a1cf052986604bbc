import type { ColumnEntries, Matrix } from "@tunekit/linalg";

/**
 * Duplicates are treated as independent draws if sampling each column independently would produce
 * at least this fraction of the duplicate pairs. Correlated columns produce far more duplicates
 * than independent ones, so the ratio is small.
 */
const MIN_CHANCE_DUPLICATE_RATIO = 0.01;
/** A hash of this many columns usually distinguishes all rows, so the rest need not be read. */
const HASH_PREFIX_COLUMN_COUNT = 16;

/** The probability that two distinct rows are equal in a column that stores `values`. */
function computeCollisionProbability(values: Float64Array, rows: number): number {
  const sorted = values.filter((value) => value !== 0).sort();
  const zeros = rows - sorted.length;
  let pairCount = (zeros * (zeros - 1)) / 2;
  for (let i = 1, run = 0; i < sorted.length; i++) {
    run = sorted[i] === sorted[i - 1] ? run + 1 : 0;
    pairCount += run;
  }
  return pairCount / ((rows * (rows - 1)) / 2);
}

/** A 53-bit hash of each row. A collision only puts two different rows in the same fold. */
function hashRows(X: Matrix, y: Float64Array, columns = X.columns): Float64Array {
  const low = new Int32Array(X.rows);
  const high = new Int32Array(X.rows);
  const hashColumn = (j: number, { values, rowIndices }: ColumnEntries): void => {
    const bits = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
    for (let k = 0; k < values.length; k++) {
      if (values[k] === 0) continue;
      const row = rowIndices ? rowIndices[k] : k;
      const a = Math.imul(low[row] ^ bits[2 * k + 1], 0x9e3779b1) + j;
      const b = Math.imul((high[row] ^ bits[2 * k]) + (a ^ (a >>> 15)), 0x85ebca6b);
      high[row] = b ^ (b >>> 13);
      low[row] = a ^ (b >>> 7);
    }
  };
  hashColumn(-1, { values: y });
  for (let j = 0; j < columns; j++) hashColumn(j, X.getColumnEntries(j));
  return y.map((_, row) => (high[row] >>> 11) * 2 ** 32 + (low[row] >>> 0));
}

/** Numbers the distinct `hashes` in order of appearance, by linear probing; a `Map` is much slower. */
function encodeHashes(hashes: Float64Array): Int32Array {
  const mask = 2 ** Math.ceil(Math.log2(2 * hashes.length)) - 1;
  const firstRows = new Int32Array(mask + 1).fill(-1);
  const codes = new Int32Array(hashes.length);
  for (let row = 0, codeCount = 0; row < hashes.length; row++) {
    let slot = hashes[row] & mask;
    while (firstRows[slot] >= 0 && hashes[firstRows[slot]] !== hashes[row])
      slot = (slot + 1) & mask;
    if (firstRows[slot] < 0) firstRows[slot] = row;
    codes[row] = firstRows[slot] === row ? codeCount++ : codes[firstRows[slot]];
  }
  return codes;
}

/**
 * Assigns one group code to each set of rows with equal inputs and target, so that no row is
 * validated against its duplicate. Returns `undefined` if there are no duplicates, or if the data
 * is discrete enough that duplicates also occur between training rows and new rows.
 */
export function groupDuplicateRows(
  X: Matrix,
  target: Float64Array | Int32Array,
): Int32Array | undefined {
  const y = target instanceof Float64Array ? target : Float64Array.from(target);
  let collisionProbability = computeCollisionProbability(y, X.rows);
  if (!(collisionProbability > 0)) return undefined;
  const isWide = X.format === "dense" && X.columns > 4 * HASH_PREFIX_COLUMN_COUNT;
  if (isWide && new Set(hashRows(X, y, HASH_PREFIX_COLUMN_COUNT)).size === X.rows) return undefined;

  const groups = encodeHashes(hashRows(X, y));
  const sizes = new Int32Array(X.rows);
  let pairCount = 0;
  for (let row = 0; row < groups.length; row++) pairCount += sizes[groups[row]]++;
  if (pairCount === 0) return undefined;

  const minProbability = (MIN_CHANCE_DUPLICATE_RATIO * pairCount) / ((X.rows * (X.rows - 1)) / 2);
  for (let j = 0; j < X.columns && collisionProbability >= minProbability; j++) {
    collisionProbability *= computeCollisionProbability(X.getColumnEntries(j).values, X.rows);
  }
  return collisionProbability >= minProbability ? undefined : groups;
}

/** The connected components of two groupings of the same rows, by union-find. */
export function mergeGroups(first: Int32Array, second: Int32Array): Int32Array {
  const parent = Int32Array.from(first.keys());
  function findRoot(group: number): number {
    let node = group;
    while (parent[node] !== node) node = parent[node] = parent[parent[node]];
    return node;
  }
  const representatives = new Int32Array(second.length).fill(-1);
  for (const [row, group] of second.entries()) {
    if (representatives[group] < 0) representatives[group] = first[row];
    else parent[findRoot(first[row])] = findRoot(representatives[group]);
  }
  return first.map(findRoot);
}
