import { type DenseMatrix, take } from "@tunekit/linalg";
import { accuracy, findArgmaxClass, r2 } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { type Data, getClassCount } from "../training/rows.js";
import { sumTreePredictions, toBinaryProbabilities } from "../trees/predict-trees.js";
import type { LeafVisitor } from "../trees/tree-predictor.js";
import type { BaggedTree } from "./grow-bagged-tree.js";

/** The weighted mean target, or the weighted class frequencies if `columns` is above 1. */
function computeMeanTarget(data: Data, columns: number): Float64Array {
  const prior = new Float64Array(columns);
  let total = 0;
  for (let row = 0; row < data.y.length; row++) {
    const weight = data.weights?.[row] ?? 1;
    if (columns > 1) prior[data.y[row]] += weight;
    else prior[0] += weight * data.y[row];
    total += weight;
  }
  return prior.map((sum) => sum / total);
}

/**
 * Predicts each row by the trees for which it is out of bag, or by the mean target if there are none,
 * and scores the rows at `positions` by R² or accuracy. Bit i of `inBag` refers to row `positions[i]`.
 */
export function* evaluateOutOfBag(
  data: Data,
  forest: BaggedTree[],
  positions: Int32Array,
): Steps<{ predictions: DenseMatrix; score: number }> {
  const { rows } = data.X;
  const classCount = getClassCount(data);
  const bitByRow = new Int32Array(rows).fill(-1);
  for (let i = 0; i < positions.length; i++) bitByRow[positions[i]] = i;
  const treeCounts = new Int32Array(rows);
  const skipInBagRows =
    (add: LeafVisitor): LeafVisitor =>
    (t, firstRow, count, leaves, offset) => {
      const { inBag } = forest[t];
      for (let i = 0; i < count; i++) {
        const bit = bitByRow[firstRow + i];
        if (bit >= 0 && (inBag[bit >> 5] >>> bit) & 1) continue;
        add(t, firstRow + i, 1, leaves, offset + i);
        treeCounts[firstRow + i]++;
      }
    };
  const trees = forest.map(({ tree }) => tree);
  const sums = yield* sumTreePredictions(trees, data.X, classCount, skipInBagRows);
  for (const [c, prior] of computeMeanTarget(data, sums.columns).entries()) {
    const column = sums.getColumn(c);
    for (let i = 0; i < rows; i++) column[i] = treeCounts[i] ? column[i] / treeCounts[i] : prior;
  }
  const predictions = classCount === 2 ? toBinaryProbabilities(sums.values) : sums;
  const { values, columns } = predictions;
  const y = take(data.y, positions);
  if (classCount === 0) return { predictions, score: r2(y, take(values, positions)) };
  const predictedClasses = positions.map((row) => findArgmaxClass(values, row, rows, columns));
  return { predictions, score: accuracy(y, predictedClasses) };
}
