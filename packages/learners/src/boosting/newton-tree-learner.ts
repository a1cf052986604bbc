import { type Random, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { type BoostingSimd, boostingModule } from "../generated/boosting.js";
import type { TreeBuilder } from "../trees/tree.js";
import type { BinnedColumn } from "./bin-columns.js";
import { planHistogramLayout } from "./histogram-layout.js";
import { type HistogramSplit, HistogramSplitter, MIN_HESSIAN_SUM } from "./histogram-splitter.js";
import type { TreeParameters } from "./options.js";
import { RowGradients, type ShardRows } from "./row-gradients.js";
import { REDUCER_BYTES, type Reducer, sliceColumn } from "./row-shards.js";

/** A leaf of a growing tree. This shard's rows in it are two ranges of `order`: sampled, and not. */
interface Leaf {
  id: number;
  depth: number;
  /** Its sampled rows in all shards. */
  count: number;
  start: number;
  end: number;
  outOfBagStart: number;
  outOfBagEnd: number;
  /** 0 if it has none. */
  histogram: number;
  split: HistogramSplit | undefined;
}

/** What one tree is grown from, and where it goes. */
export interface TreeRequest {
  /** The addresses of one column of the raw scores, and of the loss's unweighted derivatives there. */
  scores: number;
  gradients: number;
  hessians: number;
  parameters: TreeParameters;
  /** The bound on a leaf's absolute value. */
  maxStep: number;
  random: Random;
  /** Records the tree, if it is needed beyond its effect on the scores. */
  builder: TreeBuilder | undefined;
}

/** The rows split between yields, which bounds how long the event loop is blocked. */
const ROWS_PER_YIELD = 20_000;

function canSplit({ count, depth }: Leaf, parameters: TreeParameters): boolean {
  return count >= 2 * parameters.minSamplesLeaf && depth < (parameters.maxDepth ?? Infinity);
}

/** Inserts `leaf` in ascending order of gain, which is 0 for a leaf that cannot be split. */
function insertByGain(leaves: Leaf[], leaf: Leaf): void {
  const gain = leaf.split?.gain ?? 0;
  let index = leaves.length;
  for (; index > 0 && (leaves[index - 1].split?.gain ?? 0) > gain; index--)
    leaves[index] = leaves[index - 1];
  leaves[index] = leaf;
}

/** Grows trees best-first on a loss's first two derivatives (Friedman, 2001; Ke et al., 2017). */
export class NewtonTreeLearner {
  /** Allocated at its final size, so views of it stay valid. */
  readonly workspace: Workspace;
  readonly splitter: HistogramSplitter;
  readonly #gradients: RowGradients;
  readonly #simd: BoostingSimd;
  readonly #rowCount: number;

  /** Rows of weight 0 only receive predictions. `extraBytes` of the workspace are the caller's. */
  constructor(
    columns: BinnedColumn[],
    rows: ShardRows,
    { maxLeafNodes, extraBytes }: Record<"maxLeafNodes" | "extraBytes", number>,
    createReducer: (workspace: Workspace) => Reducer,
  ) {
    const rowCount = rows.end - rows.start;
    const leafCount = Math.min(maxLeafNodes, rows.weights.length);
    const layout = planHistogramLayout(columns.map((c) => sliceColumn(c, rows.start, rows.end)));
    const splitterBytes = HistogramSplitter.countBytes(layout, rowCount, leafCount);
    const gradientBytes = RowGradients.countBytes(rows, leafCount);
    const workspace = Workspace.borrow(splitterBytes + gradientBytes + REDUCER_BYTES + extraBytes);
    const reduce = createReducer(workspace);
    this.workspace = workspace;
    this.splitter = new HistogramSplitter(workspace, layout, rowCount, leafCount, reduce);
    this.#gradients = new RowGradients(workspace, rows, leafCount, reduce);
    this.#simd = workspace.instantiate(boostingModule);
    this.#rowCount = rowCount;
  }

  /** Grows a tree, and adds its predictions to the scores. */
  *grow(request: TreeRequest): Steps<void> {
    const { parameters, random } = request;
    const { splitter } = this;
    this.#gradients.load(request.gradients, request.hessians);
    const { subsample, l2Regularization, maxLeafNodes } = parameters;
    const sample = this.#gradients.sampleRows(
      subsample,
      random.drawSeed(),
      splitter.scratchAddress,
    );
    splitter.loadSample(sample, l2Regularization, random.drawSeed());
    const root: Leaf = {
      id: 0,
      depth: 0,
      count: sample.count,
      start: 0,
      end: sample.localCount,
      outOfBagStart: sample.localCount,
      outOfBagEnd: this.#rowCount,
      histogram: 0,
      split: undefined,
    };
    const leaves = [root];
    if (canSplit(root, parameters)) this.#searchLeaf(root, this.#buildHistogram(root), random);
    for (let splitRowCount = 0; leaves.length < maxLeafNodes && leaves[leaves.length - 1].split; ) {
      const parent = leaves.pop() as Leaf;
      splitRowCount += parent.count;
      if (splitRowCount >= ROWS_PER_YIELD) {
        splitRowCount = 0;
        yield;
      }
      this.#splitLeaf(parent, leaves, request);
    }
    this.#finalizeLeaves(leaves, request);
  }

  #buildHistogram({ start, end }: Leaf): number {
    return this.splitter.buildHistogram(this.#gradients.order.getAddress(start), end - start);
  }

  /** Finds the leaf's split. It keeps `histogram` for its children, if the pool has room. */
  #searchLeaf(leaf: Leaf, histogram: number, random: Random): void {
    leaf.split = this.splitter.findBestSplit(histogram, random);
    if (leaf.split && this.splitter.hasCapacity) leaf.histogram = histogram;
    else this.splitter.releaseHistogram(histogram);
  }

  /** Adds the children of `parent` to `leaves`. The larger one is searched by histogram subtraction. */
  #splitLeaf(parent: Leaf, leaves: Leaf[], { parameters, random, builder }: TreeRequest): void {
    const { splitter } = this;
    const { histogram } = parent;
    const split = parent.split as HistogramSplit;
    const { feature, thresholds, missingDirection } = split.column;
    const left = { ...parent, depth: parent.depth + 1, histogram: 0, split: undefined };
    const right = { ...left };
    left.id = builder?.addSplit(parent.id, feature, thresholds[split.bin], missingDirection) ?? 0;
    right.id = left.id + 1;
    left.count = split.leftCount;
    right.count -= split.leftCount;
    left.end = right.start = this.#partitionRange(split, parent.start, parent.end);
    left.outOfBagEnd = this.#partitionRange(split, parent.outOfBagStart, parent.outOfBagEnd);
    right.outOfBagStart = left.outOfBagEnd;
    const small = left.count < right.count ? left : right;
    const large = small === left ? right : left;
    if (leaves.length + 2 < parameters.maxLeafNodes && canSplit(large, parameters)) {
      const smallHistogram = this.#buildHistogram(small);
      const largeHistogram = histogram
        ? splitter.subtractHistogram(histogram, smallHistogram)
        : this.#buildHistogram(large);
      if (canSplit(small, parameters)) this.#searchLeaf(small, smallHistogram, random);
      else splitter.releaseHistogram(smallHistogram);
      this.#searchLeaf(large, largeHistogram, random);
    } else if (histogram) splitter.releaseHistogram(histogram);
    insertByGain(leaves, left);
    insertByGain(leaves, right);
  }

  #partitionRange(split: HistogramSplit, start: number, end: number): number {
    const rows = this.#gradients.order.getAddress(start);
    return start + this.splitter.partitionRows(split, rows, end - start);
  }

  /** Computes each leaf's Newton step from all its rows, sampled or not, and applies it. */
  #finalizeLeaves(leaves: Leaf[], { scores, parameters, maxStep, builder }: TreeRequest): void {
    const gradients = this.#gradients;
    for (let i = 0; i < leaves.length; i++) {
      gradients.addToRecord(i, leaves[i].start, leaves[i].end);
      gradients.addToRecord(i, leaves[i].outOfBagStart, leaves[i].outOfBagEnd);
    }
    gradients.reduceRecords(leaves.length);
    for (let i = 0; i < leaves.length; i++) {
      const { id, start, end, outOfBagStart, outOfBagEnd, histogram } = leaves[i];
      const { gradientSum, hessianSum, count } = gradients.takeSums(i);
      const curvature = Math.max(hessianSum + parameters.l2Regularization, MIN_HESSIAN_SUM);
      const step = (parameters.learningRate * gradientSum) / curvature;
      const value = Math.max(-maxStep, Math.min(maxStep, step));
      const outOfBagRows = gradients.order.getAddress(outOfBagStart);
      this.#simd.addToScores(gradients.order.getAddress(start), end - start, value, scores);
      this.#simd.addToScores(outOfBagRows, outOfBagEnd - outOfBagStart, value, scores);
      builder?.setLeaf(id, value, count);
      if (histogram) this.splitter.releaseHistogram(histogram);
    }
  }
}
