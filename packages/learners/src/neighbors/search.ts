import {
  buildKdTree,
  createDirectDistances,
  getDirectDistancesBytes,
  type PointReader,
} from "@tunekit/kernels/spatial";
import {
  type DenseMatrix,
  type Matrix,
  range,
  type SparseMatrix,
  Workspace,
} from "@tunekit/linalg";
import { NeighborHeap } from "./neighbor-heap.js";
import { QuantizedPoints } from "./quantized-points.js";

/** Finds the neighbors of each row of `queries`, and passes them to `visit` in row order. */
export type NeighborSearch = (
  queries: PointReader,
  visit: (query: number, neighbors: NeighborHeap) => void,
) => void;

/** In more columns than this, a k-d tree prunes too little to beat brute force. */
const MAX_TREE_COLUMNS = 20;

/** Leaves grow with the square of the dimension, as pruning weakens, within this range. */
const MIN_LEAF_SIZE = 16;
const MAX_LEAF_SIZE = 256;

/** Brute force runs this many queries against a block of points that fits in the L1 cache. */
const QUERY_BATCH_SIZE = 32;
const BLOCK_BYTES = 24_000;

/** Depth-first search with incremental bounds (Friedman, Bentley and Finkel, 1977). */
function createTreeSearch(points: DenseMatrix, k: number): NeighborSearch {
  const leafSize = Math.min(MAX_LEAF_SIZE, MIN_LEAF_SIZE * Math.ceil(points.columns / 2) ** 2);
  const nodes = buildKdTree(points, leafSize);
  const columns = new Int32Array(nodes.length);
  const thresholds = new Float64Array(nodes.length);
  /** The left child of a split, or the block of a leaf. */
  const links = new Int32Array(nodes.length);
  const leaves: Int32Array[] = [];
  for (const [node, { column, threshold, leftChild, rows }] of nodes.entries()) {
    columns[node] = column;
    thresholds[node] = threshold;
    links[node] = column < 0 ? leaves.push(rows) - 1 : leftChild;
  }
  const quantized = new QuantizedPoints(points, leaves, 1);
  const neighbors = new NeighborHeap(k);
  /** Each column's term of `boxDistance`, the squared distance from the query to the node's box. */
  const boxTerms = new Float64Array(points.columns);

  function searchNode(node: number, query: Float64Array, boxDistance: number): void {
    const j = columns[node];
    if (j < 0) {
      quantized.searchBlock(links[node], 0, neighbors);
      return;
    }
    const offset = query[j] - thresholds[node];
    const side = +(offset > 0);
    searchNode(links[node] + side, query, boxDistance);
    const previousTerm = boxTerms[j];
    boxTerms[j] = offset * offset;
    const farDistance = boxDistance + (boxTerms[j] - previousTerm);
    if (farDistance <= neighbors.bound) searchNode(links[node] + 1 - side, query, farDistance);
    boxTerms[j] = previousTerm;
  }

  return (queries, visit) => {
    for (let row = 0; row < queries.rowCount; row++) {
      const query = queries.readRow(row);
      quantized.loadQuery(0, query);
      neighbors.reset();
      searchNode(0, query, 0);
      visit(row, neighbors);
    }
  };
}

function createBruteForceSearch(points: DenseMatrix, k: number): NeighborSearch {
  // Whole groups of 16 points at 2 bytes per coordinate, so that point indices equal rows.
  const blockSize = 16 * Math.ceil(BLOCK_BYTES / (32 * points.columns));
  const rows = range(points.rows);
  const blocks = Array.from({ length: Math.ceil(points.rows / blockSize) }, (_, block) =>
    rows.subarray(block * blockSize, (block + 1) * blockSize),
  );
  const quantized = new QuantizedPoints(points, blocks, QUERY_BATCH_SIZE);
  const heaps = Array.from({ length: QUERY_BATCH_SIZE }, () => new NeighborHeap(k));
  const refined = new NeighborHeap(k);

  function searchBatch(isInRange: boolean[]): void {
    for (let block = 0; block < blocks.length; block++) {
      for (let slot = 0; slot < isInRange.length; slot++) {
        if (isInRange[slot]) quantized.collectCandidates(block, slot, heaps[slot]);
        else quantized.searchBlock(block, slot, heaps[slot]);
      }
    }
  }

  return (queries, visit) => {
    for (let start = 0; start < queries.rowCount; start += QUERY_BATCH_SIZE) {
      const isInRange = heaps.slice(0, queries.rowCount - start).map((heap, slot) => {
        heap.reset();
        return quantized.loadQuery(slot, queries.readRow(start + slot));
      });
      searchBatch(isInRange);
      for (let slot = 0; slot < isInRange.length; slot++) {
        refined.reset();
        if (isInRange[slot]) quantized.refineCandidates(slot, heaps[slot], refined);
        visit(start + slot, isInRange[slot] ? refined : heaps[slot]);
      }
    }
  };
}

function addCandidates(distances: Float64Array, neighbors: NeighborHeap): void {
  let { bound } = neighbors;
  for (let row = 0; row < distances.length; row++) {
    if (!(distances[row] <= bound)) continue;
    neighbors.addCandidate(row, distances[row]);
    bound = neighbors.bound;
  }
}

function createSparseSearch(points: SparseMatrix, k: number): NeighborSearch {
  const workspace = new Workspace(getDirectDistancesBytes(points) + 8 * points.rows);
  const computeDistances = createDirectDistances(workspace, points);
  const distances = workspace.allocateFloat64(points.rows);
  const neighbors = new NeighborHeap(k);
  return (queries, visit) => {
    for (let row = 0; row < queries.rowCount; row++) {
      queries.readRow(row);
      neighbors.reset(computeDistances(queries, distances.address));
      addCandidates(distances.values, neighbors);
      visit(row, neighbors);
    }
  };
}

/** Whether {@link createNeighborSearch} builds a k-d tree for these points. */
export function usesKdTree({ format, columns }: Matrix): boolean {
  return format === "dense" && columns <= MAX_TREE_COLUMNS;
}

/** An exact search for the k nearest of `points`, by the fastest method for their shape. */
export function createNeighborSearch(points: Matrix, k: number): NeighborSearch {
  if (points.format === "sparse") return createSparseSearch(points, k);
  return usesKdTree(points) ? createTreeSearch(points, k) : createBruteForceSearch(points, k);
}
