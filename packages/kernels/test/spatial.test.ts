import { buildKdTree, createSoftPartition, routePoints } from "@tunekit/kernels/spatial";
import { DenseMatrix, range, SparseMatrix } from "@tunekit/linalg";
import { expect, it } from "vitest";
import { createSample } from "./oracle.js";

const { points: rows } = createSample(3000);
const TABLES = {
  continuous: DenseMatrix.fromRows(rows),
  tied: DenseMatrix.fromRows(rows.map((row) => row.map((x) => Math.round(4 * x)))),
  sparse: SparseMatrix.fromRows(rows.map((row) => row.map((x) => Math.max(0, x - 1)))),
};

it.each(["continuous", "tied"])("a k-d tree's thresholds separate %s rows", (name) => {
  const points = TABLES[name];
  const nodes = buildKdTree(points, 100);
  expect(nodes[0].rows.toSorted()).toEqual(range(points.rows));
  for (const { rows: members, column, threshold, leftChild } of nodes) {
    const isLeft = (row) => points.get(row, column) <= threshold;
    if (column < 0) expect(members.length).toBeLessThanOrEqual(100);
    else expect(nodes[leftChild].rows).toEqual(members.filter(isLeft));
  }
});

it("a k-d tree finds the one row that differs, and keeps duplicates in one leaf", () => {
  const points = DenseMatrix.fromRows(rows.map((_, i) => [0, +(i === 1234)]));
  expect(buildKdTree(points, 10).map((node) => node.rows.length)).toEqual([3000, 2999, 1]);
});

it.each(Object.keys(TABLES))("the weights of %s rows in a soft partition sum to 1", (name) => {
  const points = TABLES[name];
  const members = routePoints(createSoftPartition(points, 200, 0.2), points);
  const sums = new Float64Array(points.rows);
  for (const leaf of members)
    for (const [i, row] of leaf.rows.entries()) sums[row] += leaf.weights[i];
  expect(members.length).toBeGreaterThan(3);
  expect(Math.max(...sums.map((sum) => Math.abs(sum - 1)))).toBeLessThan(1e-12);
  expect(members.reduce((sum, leaf) => sum + leaf.rows.length, 0)).toBeLessThan(1.25 * points.rows);
});
