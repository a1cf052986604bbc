import { saved } from "@tunekit/model";
import * as v from "valibot";

/** Non-negative integers, in the narrowest type that holds them. */
export type IntegerArray = Uint8Array | Uint16Array | Int32Array;

/** The child that receives a missing value. A column with none in training uses the larger child. */
export const MISSING_DIRECTION = { larger: 0, left: 1, right: 2 } as const;

/**
 * A binary tree in breadth-first order, which needs no child pointers: the children of the k-th
 * internal node, counted from 0, are nodes 2k + 1 and 2k + 2.
 */
export interface Tree {
  /** Each node's split column, counted from 1; 0 for a leaf. */
  columns: IntegerArray;
  /**
   * For an internal node, the threshold; greater values go to the right child. For a leaf, the
   * predicted value, or the probability of the second of two classes. With more classes: the class
   * of a pure leaf, or else the class count plus the leaf's index in `probabilities`.
   */
  values: Float64Array;
  /** The class probabilities of each mixed leaf, for three or more classes. */
  probabilities?: Float64Array;
  /** The training row count of each leaf, in node order. Absent before format 3. */
  leafCounts?: IntegerArray;
  /** Each node's {@link MISSING_DIRECTION}. Absent if all are `larger`. */
  missingDirections?: Uint8Array;
}

/** The maximum number of trees in a forest, or of boosting rounds. */
export const MAX_TREES = 100_000;

/** Slightly above 1/2, so that a query midway between two values goes left despite rounding. */
const THRESHOLD_POSITION = 0.5 + 2 ** -17;

/** Returns a threshold in [`low`, `high`). */
export function interpolateThreshold(low: number, high: number): number {
  const threshold = low * (1 - THRESHOLD_POSITION) + high * THRESHOLD_POSITION;
  return threshold >= low && threshold < high ? threshold : low;
}

/** Allocates the narrowest array that holds integers from 0 to `maxValue`. */
export function allocateIntegers(maxValue: number, length: number): IntegerArray {
  if (maxValue < 2 ** 8) return new Uint8Array(length);
  return maxValue < 2 ** 16 ? new Uint16Array(length) : new Int32Array(length);
}

/** Returns the training row count of each node, or `undefined` for a tree without `leafCounts`. */
export function computeCovers({ columns, leafCounts }: Tree): Float64Array | undefined {
  if (!leafCounts) return undefined;
  const covers = new Float64Array(columns.length);
  for (let i = columns.length - 1, child = i + 1, leaf = leafCounts.length; i >= 0; i--)
    covers[i] = columns[i] > 0 ? covers[--child] + covers[--child] : leafCounts[--leaf];
  return covers;
}

/** Returns 1 for each node that sends a missing value (NaN) to its right child, and otherwise 0. */
export function resolveMissingDirections(tree: Tree): Uint8Array {
  const { columns, missingDirections } = tree;
  const covers = computeCovers(tree);
  const goesRight = new Uint8Array(columns.length);
  for (let i = 0, child = 1; i < columns.length; i++) {
    if (columns[i] === 0) continue;
    const direction = missingDirections?.[i];
    if (direction) goesRight[i] = +(direction === MISSING_DIRECTION.right);
    else if (covers) goesRight[i] = +(covers[child + 1] > covers[child]);
    child += 2;
  }
  return goesRight;
}

/** Builds a tree in any node order. Nodes have integer ids, and the root is 0. */
export class TreeBuilder {
  readonly #columns: number[] = [0];
  readonly #values: number[] = [Number.NaN];
  /** The id of an internal node's left child, or a leaf's row count. */
  readonly #links: number[] = [0];
  readonly #missingDirections: number[] = [0];
  #maxLeafCount = 0;

  /** Splits `node`, and returns the id of its left child. The right child's id is one more. */
  addSplit(node: number, column: number, threshold: number, missingDirection: number): number {
    const child = this.#columns.length;
    this.#columns.push(0, 0);
    this.#values.push(Number.NaN, Number.NaN);
    this.#links.push(0, 0);
    this.#missingDirections.push(0, 0);
    this.#columns[node] = column + 1;
    this.#values[node] = threshold;
    this.#links[node] = child;
    this.#missingDirections[node] = missingDirection;
    return child;
  }

  setLeaf(node: number, value: number, rowCount: number): void {
    this.#values[node] = value;
    this.#links[node] = rowCount;
    this.#maxLeafCount = Math.max(this.#maxLeafCount, rowCount);
  }

  /** Returns the tree in breadth-first order, with column indices sized for `columnCount`. */
  build(columnCount: number): Tree {
    const nodeCount = this.#columns.length;
    const columns = allocateIntegers(columnCount, nodeCount);
    const values = new Float64Array(nodeCount);
    const leafCounts = allocateIntegers(this.#maxLeafCount, (nodeCount + 1) / 2);
    const queue = [0];
    for (let i = 0, leaf = 0; i < nodeCount; i++) {
      const node = queue[i];
      const link = this.#links[node];
      columns[i] = this.#columns[node];
      values[i] = this.#values[node];
      if (columns[i] > 0) queue.push(link, link + 1);
      else leafCounts[leaf++] = link;
    }
    if (!this.#missingDirections.some(Boolean)) return { columns, values, leafCounts };
    const missingDirections = new Uint8Array(queue.map((node) => this.#missingDirections[node]));
    return { columns, values, leafCounts, missingDirections };
  }
}

function isValidTree(tree: Tree, columnCount: number, classCount: number): boolean {
  const { columns, values, probabilities = new Float64Array() } = tree;
  const maxLeafValue = classCount > 2 ? classCount - 1 + probabilities.length / classCount : 1;
  let reachableCount = 1;
  for (let i = 0; i < columns.length; i++) {
    // A node that is no child of an earlier node could form a cycle.
    if (i >= reachableCount || columns[i] < 0 || columns[i] > columnCount) return false;
    reachableCount += 2 * +(columns[i] > 0);
    if (classCount === 0 || columns[i] > 0) continue;
    if (!(values[i] >= 0 && values[i] <= maxLeafValue)) return false;
    if (classCount > 2 && !Number.isInteger(values[i])) return false;
  }
  const isComplete = reachableCount === columns.length && reachableCount === values.length;
  const { leafCounts, missingDirections = columns } = tree;
  if (missingDirections.length !== columns.length) return false;
  if (leafCounts && (2 * leafCounts.length - 1 !== columns.length || leafCounts.some((n) => n < 1)))
    return false;
  return isComplete && probabilities.every((p) => p >= 0 && p <= 1);
}

/** The schema of an {@link IntegerArray}. */
export function createIntegersSchema(): v.GenericSchema<unknown, IntegerArray> {
  return v.union([v.instance(Uint8Array), v.instance(Uint16Array), v.instance(Int32Array)]);
}

/** The schema of a non-empty list of trees. `classCount` is 0 for numeric leaves. */
export function createTreesSchema(
  columnCount: number,
  classCount = 0,
): v.GenericSchema<unknown, Tree[]> {
  const tree = v.pipe(
    v.strictObject({
      columns: createIntegersSchema(),
      values: saved.vector(),
      probabilities: v.optional(saved.vector()),
      leafCounts: v.optional(createIntegersSchema()),
      missingDirections: v.optional(v.instance(Uint8Array)),
    }),
    v.check((value) => isValidTree(value, columnCount, classCount), "Expected a well-formed tree"),
  );
  return v.pipe(v.array(tree), v.minLength(1));
}
