import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
} from "@tunekit/learners";
import { range, SparseMatrix } from "@tunekit/linalg";
import { enumerateShapleyValues, friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

const { X, y } = friedman1({ rows: 120, columns: 6 });
const createLabels = (classCount) => Array.from(y, (value) => Math.floor(value / 3) % classCount);
const withMissing = X.map((row, i) =>
  row.map((value, j) => ((i + 3 * j) % 7 === 0 ? Number.NaN : value)),
);
const groups = { count: 5, indices: Int32Array.of(0, 1, 2, 3, 1, 4) };

/** The tree's mean output over its training rows, given the row's values of the groups in `coalition`. */
function computeExpectation(tree, row, coalition, getLeafValue) {
  const { columns, values, leafCounts, missingDirections } = tree;
  const countBefore = (node, isLeaf) =>
    columns.subarray(0, node).filter((c) => !c === isLeaf).length;
  function visit(node) {
    if (!columns[node]) {
      return { cover: leafCounts[countBefore(node, true)], mean: getLeafValue(tree, values[node]) };
    }
    const [left, right] = [1, 2].map((side) => visit(2 * countBefore(node, false) + side));
    const cover = left.cover + right.cover;
    const column = columns[node] - 1;
    if (!(coalition & (1 << groups.indices[column]))) {
      return { cover, mean: (left.cover * left.mean + right.cover * right.mean) / cover };
    }
    const direction = missingDirections?.[node];
    const isMissingRight = direction ? direction === 2 : right.cover > left.cover;
    const goesRight = Number.isNaN(row[column]) ? isMissingRight : row[column] > values[node];
    return { cover, mean: (goesRight ? right : left).mean };
  }
  return visit(0).mean;
}

describe("explainScores equals the Shapley values from their definition", () => {
  it.each([
    ["a tree", new DecisionTreeRegressor(), X, y],
    ["a tree with missing values", new DecisionTreeRegressor(), withMissing, y],
    ["a tree of one leaf", new DecisionTreeRegressor(), X, X.map(() => 3)],
    ["a forest", new RandomForestRegressor({ nEstimators: 3 }), X, y],
    ["a forest of two classes", new RandomForestClassifier({ nEstimators: 3 }), X, createLabels(2)],
    ["a tree of three classes", new DecisionTreeClassifier({ maxDepth: 6 }), X, createLabels(3)],
  ])("for %s", async (_, model, rows, targets) => {
    await model.fit(rows, targets, { threads: 1 });
    const queries = rows.slice(0, 4);
    const { baseScores, computeContributions } = model.explainScores(
      model.encodeFeatures(queries),
      groups,
    );
    const score = baseScores.length - 1;
    const contributions = computeContributions(score);
    const getLeafValue = ({ probabilities }, value) =>
      score === 0
        ? value
        : value < 3
          ? Number(value === score)
          : probabilities[3 * (value - 3) + score];
    const { trees } = model.state;
    const predictions =
      model.predictProba?.(queries).map((row) => row.at(-1)) ?? model.predict(queries);
    for (const [i, row] of queries.entries()) {
      const getValue = (coalition) =>
        trees.reduce(
          (sum, tree) => sum + computeExpectation(tree, row, coalition, getLeafValue),
          0,
        ) / trees.length;
      const actual = Array.from(range(groups.count), (group) => contributions.get(group)?.[i] ?? 0);
      expect(actual).toEqual(
        enumerateShapleyValues(groups.count, getValue).map((value) => expect.closeTo(value, 11)),
      );
      expect(baseScores[score]).toBeCloseTo(getValue(0), 11);
      expect(actual.reduce((a, b) => a + b, baseScores[score])).toBeCloseTo(predictions[i], 11);
    }
  });
});

it("contributions sum to the prediction along paths of 60 distinct sparse columns", async () => {
  const rows = SparseMatrix.fromRows(
    Array.from(range(61), (i) => Array.from(range(60), (j) => Number(i === j))),
  );
  const model = await new DecisionTreeRegressor().fit(
    rows,
    Array.from(range(61), (i) => 0.9 ** i),
  );
  const { baseScores, computeContributions } = model.explainScores(rows, {
    count: 60,
    indices: range(60),
  });
  const contributions = [...computeContributions(0).values()];
  expect(contributions).toHaveLength(60);
  for (const [i, prediction] of model.predict(rows).entries()) {
    expect(contributions.reduce((sum, values) => sum + values[i], baseScores[0])).toBeCloseTo(
      prediction,
      11,
    );
  }
});
