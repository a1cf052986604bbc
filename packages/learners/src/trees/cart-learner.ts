import { type Random, range } from "@tunekit/linalg";
import type { ProblemSize } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { ClassificationCriterion } from "./classification-criterion.js";
import { type Criterion, SquaredErrorCriterion, type TreeProblem } from "./criterion.js";
import { DataPartition } from "./data-partition.js";
import { growTree, type Splitter, type TreeNode } from "./grow-tree.js";
import { resolveMaxFeatures, type TreeOptions } from "./options.js";
import { BestSplit, findLeafLimits, type SplitInfo } from "./split-info.js";
import type { Tree } from "./tree.js";

/** A bound on the rounding error of a gain, as a fraction of the node's impurity. */
const GAIN_ROUNDING_ERROR = 1e-10;

/** The measured cost of scanning one value at one depth, in milliseconds. */
const VALUE_COST_MS = 1e-5;

/** The cost of partitioning a node's rows, in scanned features. */
const PARTITION_COST = 2;

/** The measured cost of each class's counts, in scanned features. */
const CLASS_COST = 0.2;

/** The approximate cost of growing one balanced tree, in milliseconds. */
export function estimateTreeCost(
  { rowCount, columnCount, valuesPerRow, classCount }: ProblemSize,
  { maxDepth = Infinity, maxFeatures }: TreeOptions,
): number {
  const depth = Math.min(maxDepth, Math.log2(rowCount + 1));
  // In a sparse row, a candidate feature still costs a lookup, which bounds the saving.
  const scanned = Math.min(
    resolveMaxFeatures(maxFeatures, columnCount),
    valuesPerRow + Math.sqrt(columnCount),
  );
  return VALUE_COST_MS * rowCount * depth * (PARTITION_COST + scanned + CLASS_COST * classCount);
}

/**
 * Grows CART trees (Breiman et al., 1984) with exact splits. A node's state is the number of
 * leading entries of `#columns` that are known to be constant in it.
 */
export class CartLearner implements Splitter<number> {
  readonly #options: TreeOptions;
  readonly #partition: DataPartition;
  readonly #criterion: Criterion;
  readonly #columns: Int32Array;
  readonly #maxFeatures: number;
  readonly #usesAllFeatures: boolean;
  readonly #bestSplit = new BestSplit();
  #random!: Random;
  #probabilities: number[] = [];

  constructor(problem: TreeProblem) {
    const { dataset, y, classCount, options } = problem;
    const partition = new DataPartition(dataset, ClassificationCriterion.getExtraBytes(classCount));
    const limits = findLeafLimits(options.minSamplesLeaf, problem.weights);
    this.#options = options;
    this.#partition = partition;
    this.#criterion =
      classCount > 2 || options.criterion === "entropy"
        ? new ClassificationCriterion(partition, problem, limits)
        : new SquaredErrorCriterion(partition, y, limits);
    this.#columns = new Int32Array(dataset.features.length);
    this.#maxFeatures = resolveMaxFeatures(options.maxFeatures, dataset.columnCount);
    this.#usesAllFeatures = this.#maxFeatures === dataset.columnCount;
  }

  /** Grows a tree on the rows of positive weight. */
  *grow(weights: Float64Array, random: Random): Steps<Tree> {
    this.#criterion.setWeights(weights);
    this.#random = random;
    this.#probabilities = [];
    const { length } = this.#columns;
    this.#columns.set(this.#usesAllFeatures ? random.sample(length) : range(length));
    const rowCount = this.#collectWeightedRows(weights);
    const tree = yield* growTree(this.#partition, rowCount, this, 0, this.#options);
    if (this.#probabilities.length === 0) return tree;
    return { ...tree, probabilities: Float64Array.from(this.#probabilities) };
  }

  /** Releases the workspace. `grow` must not be called afterwards. */
  release(): void {
    this.#partition.workspace.release();
  }

  findBestSplit(node: TreeNode<number>): SplitInfo | undefined {
    const impurity = this.#criterion.selectNode(node.start, node.end);
    if (!(impurity > 0)) return undefined;
    const best = this.#bestSplit;
    const columns = this.#columns;
    // Only depth-first growth keeps the ancestors' constant columns at the start of `columns`.
    let constantCount = this.#options.maxLeafNodes ? 0 : node.state;
    let unvisitedCount = columns.length - constantCount;
    const { columnCount } = this.#partition.dataset;
    let unvisitedConstantCount = columnCount - unvisitedCount;
    // A split of zero gain is accepted, since its children may have positive gain, as with XOR.
    best.reset(-1, GAIN_ROUNDING_ERROR * impurity);
    const maxFeatures = this.#maxFeatures;
    const usesAllFeatures = this.#usesAllFeatures;
    this.#partition.prefetchColumns((unvisitedCount * maxFeatures) / columnCount);
    for (let drawCount = 0; unvisitedCount > 0 && best.minScore < impurity; drawCount++) {
      // As in scikit-learn, constant columns count toward `maxFeatures`, but the search continues
      // until it finds a split.
      if (drawCount >= maxFeatures && best.column >= 0) break;
      const drawsConstants = drawCount < maxFeatures && !usesAllFeatures;
      const candidateCount = unvisitedCount + (drawsConstants ? unvisitedConstantCount : 0);
      // When all columns are scanned, their order only breaks ties, so one random draw is enough.
      const drawnIndex =
        usesAllFeatures && drawCount > 0 ? 0 : this.#random.drawInteger(candidateCount);
      if (drawnIndex >= unvisitedCount) {
        unvisitedConstantCount--;
        continue;
      }
      const column = columns[constantCount + drawnIndex];
      const isVarying = this.#criterion.scanColumn(this.#partition.getColumn(column), best);
      const swapIndex = isVarying ? constantCount + unvisitedCount - 1 : constantCount;
      columns[constantCount + drawnIndex] = columns[swapIndex];
      columns[swapIndex] = column;
      if (!isVarying) constantCount++;
      unvisitedCount--;
    }
    node.state = constantCount;
    return best.toSplitInfo();
  }

  finalizeLeaf({ start, end }: TreeNode<number>): number {
    return this.#criterion.computeLeafValue(start, end, this.#probabilities);
  }

  /** Writes the rows of positive weight to the partition's `order`, and returns their count. */
  #collectWeightedRows(weights: Float64Array): number {
    const { order } = this.#partition;
    let count = 0;
    for (let row = 0; row < weights.length; row++) {
      order[count] = row;
      count += +(weights[row] > 0);
    }
    return count;
  }
}
