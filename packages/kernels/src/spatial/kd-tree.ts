import { type DenseMatrix, type MatrixInput, range, toMatrix } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import quickselect from "quickselect";

/** A node of a k-d tree (Bentley, 1975). */
export interface KdNode {
  /** The rows in the subtree: a view of the root's `rows`. */
  rows: Int32Array;
  /** The split column, or −1 in a leaf. */
  column: number;
  /** Values in the left child are at most this, and values in the right child at least this. */
  threshold: number;
  /** The index of the left child. The right child follows it. */
  leftChild: number;
}

/** Moves the left child's rows to the front of `rows`. Their `values` are not all equal. */
type SplitRule = (
  values: Float64Array,
  rows: Int32Array,
) => { threshold: number; leftCount: number };

/** A threshold is chosen from half a leaf of rows, up to this many: a median is then within about 2%. */
const SAMPLE_SIZE = 1024;

/** Leaves aim at this fraction of their maximum size, which absorbs that sampling error. */
const TARGET_LEAF_FILL = 0.85;

/** A split column is chosen from this many pairs of rows, matched by a multiplicative hash. */
const PAIR_COUNT = 64;
const PAIR_MULTIPLIER = 31;
const pairs = /* @__PURE__ */ new Int32Array(2 * PAIR_COUNT);

/** Spreads within this relative difference are tied, so that rounding never selects a column. */
const TIE_TOLERANCE = 1e-7;

/** At most `size` evenly spaced entries of `rows`. */
export function sampleEvenly(rows: Int32Array, size: number): Int32Array {
  if (rows.length <= size) return rows;
  const sample = new Int32Array(size);
  for (let i = 0; i < size; i++) sample[i] = rows[Math.floor(((i + 0.5) * rows.length) / size)];
  return sample;
}

/** The column whose scaled Σ|a − b| over sampled pairs of `rows` is largest, or −1 if all are 0. */
function findSplitColumn(
  points: DenseMatrix,
  rows: Int32Array,
  scales?: ArrayLike<number>,
): number {
  const { length } = rows;
  const step = Math.ceil(length / PAIR_COUNT);
  const offset = rows.byteOffset / rows.BYTES_PER_ELEMENT;
  let end = 0;
  for (let i = step; i < length; i += step) {
    pairs[end++] = rows[i];
    pairs[end++] = rows[((offset + i) * PAIR_MULTIPLIER) % length];
  }
  const { values } = points;
  let bestColumn = -1;
  let bestSpread = 0;
  for (let j = 0, start = 0; j < points.columns; j++, start += points.rows) {
    let spread = 0;
    for (let k = 0; k < end; k += 2) {
      spread += Math.abs(values[start + pairs[k]] - values[start + pairs[k + 1]]);
    }
    spread *= scales?.[j] ?? 1;
    if (spread > bestSpread) [bestColumn, bestSpread] = [j, spread * (1 + TIE_TOLERANCE)];
  }
  return bestColumn;
}

function isConstant(values: Float64Array, rows: Int32Array): boolean {
  for (let i = 1; i < rows.length; i++) if (values[rows[i]] !== values[rows[0]]) return false;
  return true;
}

/** The nodes in breadth-first order. A node is a leaf if it fits `leafSize` or is one point. */
function buildNodes(
  points: DenseMatrix,
  leafSize: number,
  splitRows: SplitRule,
  scales?: ArrayLike<number>,
): KdNode[] {
  const createLeaf = (rows: Int32Array): KdNode => ({
    rows,
    column: -1,
    threshold: Number.NaN,
    leftChild: 0,
  });
  const nodes = [createLeaf(range(points.rows))];
  for (const node of nodes) {
    const { rows } = node;
    if (rows.length <= leafSize) continue;
    node.column = findSplitColumn(points, rows, scales);
    for (let j = 0; node.column < 0 && j < points.columns; j++) {
      if (!isConstant(points.getColumn(j), rows)) node.column = j;
    }
    if (node.column < 0) continue;
    const { threshold, leftCount } = splitRows(points.getColumn(node.column), rows);
    node.threshold = threshold;
    node.leftChild = nodes.length;
    nodes.push(createLeaf(rows.subarray(0, leftCount)), createLeaf(rows.subarray(leftCount)));
  }
  return nodes;
}

/** A threshold between two distinct `values`, with about `fraction` of them below. Reorders them. */
function selectThreshold(values: Float64Array, fraction: number): number {
  const rank = Math.floor(fraction * values.length);
  quickselect(values as unknown as number[], rank);
  const pivot = values[rank];
  let [belowCount, aboveCount, previous, next] = [0, 0, -Infinity, Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < pivot) {
      belowCount++;
      previous = Math.max(previous, values[i]);
    } else if (values[i] > pivot) {
      aboveCount++;
      next = Math.min(next, values[i]);
    }
  }
  const isLowerCloser = rank - belowCount <= values.length - aboveCount - rank;
  const [low, high] =
    aboveCount === 0 || (belowCount > 0 && isLowerCloser) ? [previous, pivot] : [pivot, next];
  const midpoint = low / 2 + high / 2;
  return midpoint < high ? midpoint : low;
}

/**
 * Builds a k-d tree whose splits never separate equal values, and returns its nodes in breadth-first
 * order. Only copies of one point can make a leaf larger than `maxLeafSize`.
 */
export function buildKdTree(points: DenseMatrix, maxLeafSize: number): KdNode[] {
  const rightRows = new Int32Array(points.rows);
  return buildNodes(points, maxLeafSize, (values, rows) => {
    const evenSample = sampleEvenly(rows, Math.min(SAMPLE_SIZE, maxLeafSize >> 1));
    const sample = isConstant(values, evenSample) ? rows : evenSample;
    const leafCount = Math.ceil(rows.length / (TARGET_LEAF_FILL * maxLeafSize));
    const sampleValues = new Float64Array(sample.length);
    for (let i = 0; i < sample.length; i++) sampleValues[i] = values[sample[i]];
    const threshold = selectThreshold(sampleValues, (leafCount >> 1) / leafCount);
    // A stable partition without branches.
    let leftCount = 0;
    let rightCount = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const isRight = +(values[row] > threshold);
      rows[leftCount] = rightRows[rightCount] = row;
      leftCount += 1 - isRight;
      rightCount += isRight;
    }
    rows.set(rightRows.subarray(0, rightCount), leftCount);
    return { threshold, leftCount };
  });
}

/**
 * A permutation of X's rows in which each run of `leafSize` is a leaf of a balanced k-d tree.
 * `scales` multiply the columns when split columns are compared.
 */
export function kdOrder(X: MatrixInput, leafSize: number, scales?: ArrayLike<number>): Int32Array {
  const points = toMatrix("kdOrder: X", X).toDense();
  rule.integer({ min: 1 })(leafSize, "kdOrder: leafSize");
  const splitAtRank: SplitRule = (values, rows) => {
    const leftCount = leafSize * (Math.ceil(rows.length / leafSize) >> 1);
    const compare = (a: number, b: number): number => values[a] - values[b];
    quickselect(rows as unknown as number[], leftCount, 0, rows.length - 1, compare);
    return { threshold: values[rows[leftCount]], leftCount };
  };
  return buildNodes(points, leafSize, splitAtRank, scales)[0].rows;
}
