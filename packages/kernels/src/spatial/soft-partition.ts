// A k-d tree whose leaves overlap (a spill tree), with weights that form a partition of unity.
import { computeColumnMoments, type Matrix, range, take } from "@tunekit/linalg";
import { buildKdTree, sampleEvenly } from "./kd-tree.js";
import { gatherColumns } from "./point-reader.js";

/** A point's weight passes from the left child to the right as `column` goes from `lower` to `upper`. */
interface SoftSplit {
  column: number;
  lower: number;
  upper: number;
}

/** Nodes in breadth-first order: the k-th split has children 2k + 1 and 2k + 2. A leaf is `null`. */
export type SoftPartition = (SoftSplit | null)[];

/** The rows that have a positive weight in one leaf, in increasing order, and those weights. */
export interface Membership {
  rows: Int32Array;
  weights: Float64Array;
}

/** A sparse matrix is split on its columns of largest variance, this many of which are made dense. */
const MAX_SPARSE_SPLIT_COLUMNS = 64;

/** The rows that estimate the quantile at each end of a transition. */
const QUANTILE_SAMPLE_SIZE = 1024;

function selectSplitColumns(points: Matrix): Int32Array {
  // Single precision makes ties of deviations that differ only by rounding.
  const deviations = Float32Array.from(computeColumnMoments(points).deviations);
  const columns = range(points.columns).sort((a, b) => deviations[b] - deviations[a] || a - b);
  return columns.subarray(0, MAX_SPARSE_SPLIT_COLUMNS);
}

/**
 * Partitions `points` into leaves of at most about `maxLeafSize` rows. Overlaps add about the fraction
 * `overlap` to the total number of rows, at any depth.
 */
export function createSoftPartition(
  points: Matrix,
  maxLeafSize: number,
  overlap: number,
): SoftPartition {
  if (points.rows <= maxLeafSize) return [null];
  const columns = points.format === "dense" ? range(points.columns) : selectSplitColumns(points);
  const dense = points.format === "dense" ? points : gatherColumns(points, columns);
  const nodes = buildKdTree(dense, Math.floor(maxLeafSize / (1 + overlap)));
  const overlapPerLevel = overlap / Math.log2((nodes.length + 1) / 2);
  return nodes.map(({ column, leftChild }) => {
    if (column < 0) return null;
    const [left, right] = [nodes[leftChild].rows, nodes[leftChild + 1].rows];
    const sharedCount = overlapPerLevel * Math.min(left.length, right.length);
    const getQuantile = (rows: Int32Array, rank: number): number => {
      const sorted = take(dense.getColumn(column), sampleEvenly(rows, QUANTILE_SAMPLE_SIZE)).sort();
      return sorted[Math.floor((rank / rows.length) * sorted.length)];
    };
    return {
      column: columns[column],
      lower: getQuantile(left, left.length - sharedCount),
      upper: getQuantile(right, sharedCount),
    };
  });
}

/** The right child's share of the weight: a smoothstep, so blends have a continuous gradient. */
function computeRightShare({ lower, upper }: SoftSplit, value: number): number {
  if (value <= lower) return 0;
  if (value >= upper) return 1;
  const t = (value - lower) / (upper - lower);
  return t * t * (3 - 2 * t);
}

/** The membership of each leaf, in order. A point's weights sum to 1, and are continuous in it. */
export function routePoints(partition: SoftPartition, points: Matrix): Membership[] {
  const queue: Membership[] = [
    { rows: range(points.rows), weights: new Float64Array(points.rows).fill(1) },
  ];
  for (const [node, split] of partition.entries()) {
    if (!split) continue;
    const { rows, weights } = queue[node];
    const shares = weights.map((_, i) =>
      computeRightShare(split, points.get(rows[i], split.column)),
    );
    for (const childShares of [shares.map((share) => 1 - share), shares]) {
      const kept = range(rows.length).filter((i) => childShares[i] > 0);
      const childWeights = weights.map((weight, i) => weight * childShares[i]);
      queue.push({ rows: take(rows, kept), weights: take(childWeights, kept) });
    }
  }
  return queue.filter((_, node) => !partition[node]);
}
