import type { Steps } from "@tunekit/parallel";
import type { DataPartition } from "./data-partition.js";
import { type SplitInfo, TIE_TOLERANCE } from "./split-info.js";
import { interpolateThreshold, type Tree, TreeBuilder } from "./tree.js";

/** A node of a growing tree. `State` is the splitter's data for it. */
export interface TreeNode<State> {
  id: number;
  /** Its rows are `order[start..end)`. */
  start: number;
  end: number;
  depth: number;
  state: State;
  /** Undefined before the node is searched, or if it has no valid split. */
  split: SplitInfo | undefined;
}

/** The split search and leaf values of one kind of tree. */
export interface Splitter<State> {
  /** Returns the best split of `node`, which is selected in the partition. */
  findBestSplit(node: TreeNode<State>): SplitInfo | undefined;
  finalizeLeaf(node: TreeNode<State>): number;
}

/** The stopping conditions of tree growth. */
export interface GrowthLimits {
  maxDepth?: number;
  maxLeafNodes?: number;
  minSamplesSplit?: number;
  minSamplesLeaf: number;
}

/** The rows processed between yields, which bounds how long the event loop is blocked. */
const ROWS_PER_YIELD = 2048;

/** Inserts `node` into `queue`, in ascending order of gain. Older ties are popped first. */
function insertByGain<State>(queue: TreeNode<State>[], node: TreeNode<State>): void {
  const getGain = ({ split }: TreeNode<State>): number => split?.gain ?? 0;
  const minTiedGain = getGain(node) * (1 - TIE_TOLERANCE);
  let low = 0;
  for (let high = queue.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (getGain(queue[middle]) < minTiedGain) low = middle + 1;
    else high = middle;
  }
  queue.splice(low, 0, node);
}

/**
 * Grows a tree on the first `rowCount` rows of `partition.order`: best-first (leaf-wise) if
 * `maxLeafNodes` is set, and depth-first otherwise.
 */
export function* growTree<State>(
  partition: DataPartition,
  rowCount: number,
  splitter: Splitter<State>,
  rootState: State,
  limits: GrowthLimits,
): Steps<Tree> {
  const { maxDepth = Infinity, maxLeafNodes = Infinity, minSamplesSplit = 2 } = limits;
  const isBestFirst = maxLeafNodes < Infinity;
  const minSize = Math.max(minSamplesSplit, 2 * limits.minSamplesLeaf);
  const builder = new TreeBuilder();
  const pending: TreeNode<State>[] = [];
  let leafCount = 1;

  const canSplit = ({ start, end, depth }: TreeNode<State>): boolean =>
    end - start >= minSize && depth < maxDepth && leafCount < maxLeafNodes;

  function searchNode(node: TreeNode<State>): void {
    partition.selectNode(node.start, node.end);
    node.split = splitter.findBestSplit(node);
  }

  function setLeaf(node: TreeNode<State>): void {
    builder.setLeaf(node.id, splitter.finalizeLeaf(node), node.end - node.start);
  }

  function addNode(node: TreeNode<State>): void {
    if (!canSplit(node)) setLeaf(node);
    else if (!isBestFirst) pending.push(node);
    else {
      searchNode(node);
      if (node.split) insertByGain(pending, node);
      else setLeaf(node);
    }
  }

  function splitNode(node: TreeNode<State>, { column, lowerBin, upperBin }: SplitInfo): void {
    partition.selectNode(node.start, node.end);
    const middle = partition.splitNode(column, lowerBin);
    const { features, binStarts, binValues, missingDirections } = partition.dataset;
    const bin = binStarts[column];
    const threshold = interpolateThreshold(binValues[bin + lowerBin], binValues[bin + upperBin]);
    const id = builder.addSplit(node.id, features[column], threshold, missingDirections[column]);
    const { start, end, depth, state } = node;
    const left = { id, start, end: middle, depth: depth + 1, state, split: undefined };
    const right = { id: id + 1, start: middle, end, depth: depth + 1, state, split: undefined };
    leafCount++;
    addNode(right);
    addNode(left);
  }

  function processPendingNodes(): void {
    for (let processedRows = 0; processedRows < ROWS_PER_YIELD && pending.length > 0; ) {
      const node = pending.pop() as TreeNode<State>;
      if (!isBestFirst) searchNode(node);
      if (node.split && leafCount < maxLeafNodes) splitNode(node, node.split);
      else setLeaf(node);
      processedRows += node.end - node.start;
    }
  }

  addNode({ id: 0, start: 0, end: rowCount, depth: 0, state: rootState, split: undefined });
  while (pending.length > 0) {
    processPendingNodes();
    yield;
  }
  return builder.build(partition.dataset.columnCount);
}
