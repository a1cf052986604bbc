import { saved } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import * as v from "valibot";
import {
  allocateIntegers,
  createIntegersSchema,
  type IntegerArray,
  type Tree,
} from "../trees/tree.js";

/** Many small trees in a few arrays. Boosted trees repeat their splits, so each is stored once. */
export interface PackedTrees {
  /** The fields of each distinct split, as in `Tree`. */
  columns: IntegerArray;
  thresholds: Float64Array;
  missingDirections: Uint8Array;
  /** The nodes of one tree after another: a split's index counted from 1, or 0 for a leaf. */
  nodes: IntegerArray;
  /** Each leaf's value divided by `leafScale`. Models of formats 1 and 2 keep double precision. */
  leafValues: Float32Array | Float64Array;
  leafScale: number;
  leafCounts?: IntegerArray;
}

function packIntegers(values: number[]): IntegerArray {
  const packed = allocateIntegers(
    values.reduce((a, b) => Math.max(a, b), 0),
    values.length,
  );
  packed.set(values);
  return packed;
}

/** Packs `trees`, with their leaf values rounded to `LeafArray`. */
export function* packTrees(
  trees: readonly Tree[],
  LeafArray: typeof Float32Array | typeof Float64Array,
): Steps<PackedTrees> {
  const [columns, thresholds, directions, nodes, leafValues, leafCounts]: number[][] = [
    [],
    [],
    [],
    [],
    [],
    [],
  ];
  const splitIndices = new Map<number, Map<number, number>>();
  for (const tree of trees) {
    for (let i = 0, leaf = 0; i < tree.columns.length; i++) {
      const [column, value] = [tree.columns[i], tree.values[i]];
      if (column === 0) {
        nodes.push(0);
        leafValues.push(value);
        if (tree.leafCounts) leafCounts.push(tree.leafCounts[leaf++]);
        continue;
      }
      const direction = tree.missingDirections?.[i] ?? 0;
      const byThreshold = splitIndices.getOrInsertComputed(4 * column + direction, () => new Map());
      if (!byThreshold.has(value)) {
        byThreshold.set(value, columns.push(column));
        thresholds.push(value);
        directions.push(direction);
      }
      nodes.push(byThreshold.get(value) as number);
    }
    yield;
  }
  // A power of two divides without rounding, and brings any magnitude into single precision's range.
  const largest = leafValues.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const leafScale = 2 ** Math.floor(Math.log2(largest || 1));
  return {
    columns: packIntegers(columns),
    thresholds: new Float64Array(thresholds),
    missingDirections: new Uint8Array(directions),
    nodes: packIntegers(nodes),
    leafValues: new LeafArray(leafValues.map((value) => value / leafScale)),
    leafScale,
    leafCounts: leafCounts.length > 0 ? packIntegers(leafCounts) : undefined,
  };
}

/** Returns the trees, as views of shared arrays. */
export function unpackTrees(packed: PackedTrees): Tree[] {
  const { nodes, leafValues, leafScale, leafCounts } = packed;
  const columns = new Int32Array(nodes.length);
  const values = new Float64Array(nodes.length);
  const directions = new Uint8Array(nodes.length);
  const trees: Tree[] = [];
  for (let i = 0, start = 0, leaf = 0, firstLeaf = 0; i < nodes.length; i++) {
    const split = nodes[i] - 1;
    if (split >= 0) {
      columns[i] = packed.columns[split];
      values[i] = packed.thresholds[split];
      directions[i] = packed.missingDirections[split];
      continue;
    }
    values[i] = leafScale * leafValues[leaf++];
    // A tree ends when it has one more leaf than splits.
    if (2 * (leaf - firstLeaf) <= i + 1 - start) continue;
    trees.push({
      columns: columns.subarray(start, i + 1),
      values: values.subarray(start, i + 1),
      missingDirections: directions.subarray(start, i + 1),
      leafCounts: leafCounts?.subarray(firstLeaf, leaf),
    });
    [start, firstLeaf] = [i + 1, leaf];
  }
  return trees;
}

/** Whether the trees are complete, and read only the first `columnCount` columns. */
export function isValidPacking(packed: PackedTrees, columnCount: number): boolean {
  const { columns, nodes, leafValues, leafCounts } = packed;
  let [leafCount, openCount] = [0, 0];
  // An indexed loop: a load runs this once, before the compiler has optimized the iterator away.
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    if (node < 0 || node > columns.length) return false;
    leafCount += +(node === 0);
    openCount = (openCount || 1) + (node > 0 ? 1 : -1);
  }
  return (
    leafCount > 0 &&
    openCount === 0 &&
    [packed.thresholds, packed.missingDirections].every(
      ({ length }) => length === columns.length,
    ) &&
    [leafValues, leafCounts ?? leafValues].every(({ length }) => length === leafCount) &&
    columns.every((column) => column > 0 && column <= columnCount) &&
    leafValues.every(Number.isFinite) &&
    !leafCounts?.some((count) => count < 1)
  );
}

/** The schema of the fields of {@link PackedTrees}. `isValidPacking` checks their contents. */
export function createPackedTreesSchema(): v.GenericSchema<unknown, PackedTrees> {
  return v.strictObject({
    columns: createIntegersSchema(),
    thresholds: saved.vector(),
    missingDirections: v.instance(Uint8Array),
    nodes: createIntegersSchema(),
    leafValues: v.union([v.instance(Float32Array), v.instance(Float64Array)]),
    leafScale: saved.finite(),
    leafCounts: v.optional(createIntegersSchema()),
  });
}
