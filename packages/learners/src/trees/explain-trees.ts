import type { Matrix } from "@tunekit/linalg";
import { type ScoreExplanation, throwRefitError } from "@tunekit/model";
import type { Tree } from "./tree.js";
import { computeTreeMean, TreeExplainer } from "./tree-shap.js";

/** One raw score: `offset` plus `scale` times the sum of the trees' leaves. */
export interface TreeSum {
  trees: Tree[];
  offset: number;
  scale: number;
  /** For trees whose leaves hold the probabilities of three or more classes: the class to read. */
  leafClass?: { index: number; classCount: number };
}

function createLeafDecoder(
  { probabilities }: Tree,
  { leafClass }: TreeSum,
): (value: number) => number {
  if (!leafClass) return (value) => value;
  const { index, classCount } = leafClass;
  return (value) =>
    value < classCount || !probabilities
      ? Number(value === index)
      : probabilities[(value - classCount) * classCount + index];
}

/** Explains scores that are sums of trees. `players` gives the group of each column of X. */
export function explainTreeSums(
  type: string,
  sums: TreeSum[],
  X: Matrix,
  players: Int32Array,
): ScoreExplanation {
  if (!sums.every(({ trees }) => trees.every(({ leafCounts }) => leafCounts))) {
    throwRefitError(type, "the row counts of its leaves");
  }
  return {
    baseScores: Float64Array.from(sums, (sum) =>
      sum.trees.reduce(
        (score, tree) => score + sum.scale * computeTreeMean(tree, createLeafDecoder(tree, sum)),
        sum.offset,
      ),
    ),
    computeContributions(scoreIndex) {
      const sum = sums[scoreIndex];
      const contributions = new Map<number, Float64Array>();
      for (const tree of sum.trees) {
        new TreeExplainer(tree, players, createLeafDecoder(tree, sum)).addShapleyValues(
          X,
          sum.scale,
          contributions,
        );
      }
      return contributions;
    },
  };
}

/** Explains the mean prediction of the trees of a forest, or of one tree. */
export function explainForest(
  { type, classes = [] }: { type: string; classes?: unknown[] },
  trees: Tree[],
  X: Matrix,
  players: Int32Array,
): ScoreExplanation {
  const mean: TreeSum = { trees, offset: 0, scale: 1 / trees.length };
  const classCount = classes.length;
  const sums =
    classCount > 2
      ? classes.map((_, index) => ({ ...mean, leafClass: { index, classCount } }))
      : [mean];
  return explainTreeSums(type, sums, X, players);
}
