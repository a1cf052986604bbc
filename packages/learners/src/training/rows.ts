import { range } from "@tunekit/linalg";
import {
  type ClassificationData,
  findWeightedRows,
  planFolds,
  type RegressionData,
  selectData,
} from "@tunekit/model";

/** Training data for either task. */
export type Data = RegressionData | ClassificationData;

/** The number of classes, or 0 for a numeric target. */
export function getClassCount(data: Data): number {
  return "classes" in data ? data.classes.length : 0;
}

/** Rescales the weights to mean 1, so that results do not depend on their scale. */
export function rescaleWeights(rows: number, weights?: Float64Array): Float64Array {
  if (!weights) return new Float64Array(rows).fill(1);
  const largest = weights.reduce((a, b) => Math.max(a, b));
  const mean = weights.reduce((sum, weight) => sum + weight / largest, 0) / rows;
  return weights.map((weight) => weight / largest / mean);
}

/**
 * Selects the rows of positive weight, rescales their weights to mean 1, and returns their original
 * indices as `positions`.
 */
export function selectWeightedRows<D extends Data>(
  allRows: D,
): D & { weights: Float64Array; positions: Int32Array } {
  const weighted = findWeightedRows(allRows.weights);
  const data = weighted ? selectData(allRows, weighted) : allRows;
  const { rows } = data.X;
  if (weighted && data.groups) data.groups = renumberLabels(data.groups);
  return {
    ...data,
    weights: rescaleWeights(rows, data.weights),
    positions: weighted ?? range(rows),
  };
}

/** Maps the distinct `labels` to 0, 1, … in order of first appearance. */
export function renumberLabels(labels: Int32Array): Int32Array {
  const indices = new Map<number, number>();
  return labels.map((label) => {
    if (!indices.has(label)) indices.set(label, indices.size);
    return indices.get(label) as number;
  });
}

/**
 * Returns the units that validation must not split, numbered from 0: `groups`, merged wherever they
 * share a duplicate row. Returns `undefined` if every row is its own unit, or there is only one.
 */
export function findValidationGroups(
  caller: string,
  { X, y, groups }: Data,
): Int32Array | undefined {
  const userGroups = groups && renumberLabels(groups);
  if (X.rows < 2 || userGroups?.every((group) => group === 0)) return undefined;
  const merged = planFolds(
    caller,
    { X, y: Float64Array.from(y), groups: userGroups },
    { cv: 2 },
  ).groups;
  return merged && renumberLabels(merged);
}

/** Returns the row indices of each group. Groups are numbered from 0. */
export function listGroupRows(groups: Int32Array): number[][] {
  const members: number[][] = [];
  for (let row = 0; row < groups.length; row++) {
    while (members.length <= groups[row]) members.push([]);
    members[groups[row]].push(row);
  }
  return members;
}
