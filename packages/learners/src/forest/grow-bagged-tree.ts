import { Random, range } from "@tunekit/linalg";
import type { Job } from "@tunekit/parallel";
import { CartLearner } from "../trees/cart-learner.js";
import type { TreeProblem } from "../trees/criterion.js";
import { resolveCount } from "../trees/options.js";
import type { Tree } from "../trees/tree.js";

/** The data that all of a forest's trees share. */
export interface BaggingProblem extends TreeProblem {
  /** Each row's sampling unit, numbered from 0. */
  groups?: Int32Array;
  /** If false, every tree trains on all rows; otherwise on `sampleCount` draws. */
  bootstrap: boolean;
  sampleCount: number;
}

/** A tree, and the bitmap of its in-bag rows. */
export interface BaggedTree {
  tree: Tree;
  inBag: Int32Array;
}

/** The job that grows one tree per seed. The sampling unit is a group, or else a row. */
export const growBaggedTree: Job<BaggingProblem, number, BaggedTree> = (bagging) => {
  const { weights, groups, bootstrap, sampleCount } = bagging;
  const rowCount = weights.length;
  const unitOfRow = groups ?? range(rowCount);
  const unitCount = unitOfRow.reduce((a, b) => Math.max(a, b)) + 1;
  const drawCount =
    sampleCount < rowCount ? resolveCount(sampleCount / rowCount, unitCount) : unitCount;
  const learner = new CartLearner(bagging);
  const multiplicities = new Int32Array(unitCount);
  const treeWeights = new Float64Array(rowCount);

  return function* (seed) {
    const random = new Random(seed);
    multiplicities.fill(bootstrap ? 0 : 1);
    for (let i = 0; bootstrap && i < drawCount; i++)
      multiplicities[random.drawInteger(unitCount)]++;
    const inBag = new Int32Array(Math.ceil(rowCount / 32));
    for (let row = 0; row < rowCount; row++) {
      const multiplicity = multiplicities[unitOfRow[row]];
      treeWeights[row] = multiplicity * weights[row];
      inBag[row >> 5] |= +(multiplicity > 0) << row;
    }
    return { tree: yield* learner.grow(treeWeights, random), inBag };
  };
};
