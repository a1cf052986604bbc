import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import { findArgmaxClass, perState } from "@tunekit/model";
import { runSync, type Steps } from "@tunekit/parallel";
import type { Tree } from "./tree.js";
import { type LeafVisitor, TreePredictor } from "./tree-predictor.js";

const getPredictorCache = perState((): { predictor?: TreePredictor } => ({}));

/** Finds each row's leaf in each tree, through a `TreePredictor` that is cached per `trees`. */
export function visitLeaves(trees: Tree[], X: Matrix, visit: LeafVisitor): Steps<void> {
  const cache = getPredictorCache(trees);
  cache.predictor ??= new TreePredictor(trees, X.columns);
  return cache.predictor.visitLeaves(X, visit);
}

/** Returns a visitor that adds tree t's leaf values to column t mod `columns` of the matrix. */
export function createValueAccumulator({ rows, columns, values }: DenseMatrix): LeafVisitor {
  return (tree, firstRow, count, leaves, offset) => {
    const start = (tree % columns) * rows + firstRow;
    for (let i = 0; i < count; i++) values[start + i] += leaves[offset + i];
  };
}

function createProbabilityAccumulator(
  trees: Tree[],
  { rows, columns: classCount, values }: DenseMatrix,
): LeafVisitor {
  return (tree, firstRow, count, leaves, offset) => {
    const probabilities = trees[tree].probabilities as Float64Array;
    for (let i = 0; i < count; i++) {
      const leaf = leaves[(offset + i) | 0] | 0;
      if (leaf < classCount) values[(Math.imul(leaf, rows) + firstRow + i) | 0]++;
      else {
        const start = (leaf - classCount) * classCount;
        for (let c = 0; c < classCount; c++)
          values[c * rows + firstRow + i] += probabilities[start + c];
      }
    }
  };
}

/** Sums the trees' predictions. `filter` wraps the accumulator, to exclude rows from some trees. */
export function* sumTreePredictions(
  trees: Tree[],
  X: Matrix,
  classCount: number,
  filter = (add: LeafVisitor): LeafVisitor => add,
): Steps<DenseMatrix> {
  const sums = new DenseMatrix({ rows: X.rows, columns: classCount > 2 ? classCount : 1 });
  const add =
    classCount > 2 ? createProbabilityAccumulator(trees, sums) : createValueAccumulator(sums);
  yield* visitLeaves(trees, X, filter(add));
  return sums;
}

/** Returns the two-column probability matrix, given the second class's probabilities. */
export function toBinaryProbabilities(positive: Float64Array): DenseMatrix {
  const rows = positive.length;
  const probabilities = new DenseMatrix({ rows, columns: 2 });
  for (let i = 0; i < rows; i++) probabilities.values[i] = 1 - positive[i];
  probabilities.values.set(positive, rows);
  return probabilities;
}

/** The trees' mean prediction: one column for regression, and otherwise one per class. */
export function averageTreePredictions(trees: Tree[], X: Matrix, classCount = 0): DenseMatrix {
  const means = runSync(sumTreePredictions(trees, X, classCount));
  const { values } = means;
  if (trees.length > 1) for (let i = 0; i < values.length; i++) values[i] /= trees.length;
  return classCount === 2 ? toBinaryProbabilities(values) : means;
}

/** Returns the most probable class of the leaf with `value`. Ties go to the first. */
function getLeafClass({ probabilities }: Tree, value: number, classCount: number): number {
  if (classCount === 2) return +(value > 0.5);
  if (value < classCount || !probabilities) return value | 0;
  return findArgmaxClass(probabilities, (value - classCount) * classCount, 1, classCount);
}

/** Predicts labels from a single tree, without building the probability matrix. */
export function predictLeafLabels<Label>(
  trees: Tree[],
  X: Matrix,
  classes: readonly Label[],
): Label[] {
  const labels = new Array<Label>(X.rows);
  const writeLabels: LeafVisitor = (tree, firstRow, count, leaves, offset) => {
    for (let i = 0; i < count; i++) {
      labels[firstRow + i] = classes[getLeafClass(trees[tree], leaves[offset + i], classes.length)];
    }
  };
  runSync(visitLeaves(trees, X, writeLabels));
  return labels;
}
