// The prediction modules of the kernel-weighted estimators.
import { DenseMatrix } from "@tunekit/linalg";
import { findArgmaxClass, type LegacyData, normalizeRows, renameKeys, saved } from "@tunekit/model";
import * as v from "valibot";
import {
  createEnsembleClassificationModule,
  createEnsembleRegressionModule,
} from "../ensemble/ensemble-module.js";
import type { MetaFeatures } from "../ensemble/types.js";
import { predictAverages } from "./predict-averages.js";
import { createSmoothingSchema, type SmoothingState } from "./state.js";

/** The combiner of a kernel-weighted regressor. */
export interface RegressionCombiner extends SmoothingState {
  /** The targets that `dropOutliers` excluded. */
  dropped: number[];
}

/** The combiner of a `CombinedClassifier`. */
export interface ClassificationCombiner extends SmoothingState {
  /** Each base learner's probabilities are replaced by their argmax. */
  votes: boolean;
  /** Each class's minimum probability. Absent for the plain vote. */
  prior?: Float64Array;
}

/** Returns the column blocks of MixCOBRA's distances: the original features, then the predictions. */
export function getMixedBlocks({ X, inputs }: MetaFeatures): DenseMatrix[] {
  return inputs ? [inputs.toDense(), X] : [X];
}

/** Returns each base learner's argmax class, from one column per base learner and class. */
export function toVotes({ rows, columns, values }: DenseMatrix, classCount: number): DenseMatrix {
  const votes = new DenseMatrix({ rows, columns: columns / classCount });
  for (let m = 0; m < votes.columns; m++) {
    const start = m * classCount * rows;
    for (let i = 0; i < rows; i++)
      votes.values[m * rows + i] = findArgmaxClass(values, start + i, rows, classCount);
  }
  return votes;
}

/** Replaces column-major `votes` by (1 − Σ prior)·votes + prior, in place. */
export function addPrior(votes: Float64Array, prior: Float64Array): void {
  const rows = votes.length / prior.length;
  const voteWeight = prior.reduce((left, probability) => left - probability, 1);
  for (const [c, probability] of prior.entries()) {
    for (let index = c * rows; index < (c + 1) * rows; index++)
      votes[index] = voteWeight * votes[index] + probability;
  }
}

/** Whether {@link addPrior} keeps probabilities between 0 and 1. */
function isValidPrior(prior: Float64Array): boolean {
  return prior.every((value) => value >= 0) && prior.reduce((a, b) => a + b, 0) <= 1;
}

function migrateCombiner(combiner: LegacyData): unknown {
  const newNames = { shares: "lossWeights", leftOut: "excluded" };
  return { ...combiner, folds: combiner.folds.map((fold: object) => renameKeys(fold, newNames)) };
}

function createSmoothingModule(type: string, { usesInputs = false, usesRawFeatures = false } = {}) {
  return createEnsembleRegressionModule<RegressionCombiner>({
    type,
    usesRawFeatures,
    migrateCombiner,
    createCombinerSchema: ({ columns, inputs }) =>
      createSmoothingSchema(columns + (usesInputs ? inputs : 0), undefined, {
        dropped: v.array(saved.finite()),
      }),
    combine: (combiner, features) =>
      predictAverages(combiner, usesInputs ? getMixedBlocks(features) : [features.X]).values,
  });
}

export const gradientCobraModule = createSmoothingModule("GradientCOBRA");
export const mixCobraModule = createSmoothingModule("MixCOBRARegressor", { usesInputs: true });
export const kernelSmootherModule = createSmoothingModule("KernelSmoother", {
  usesRawFeatures: true,
});

export const combinedClassifierModule = createEnsembleClassificationModule<ClassificationCombiner>({
  type: "CombinedClassifier",
  migrateCombiner,
  createCombinerSchema({ columns, classes: { length } = [] }) {
    const message = "Expected non-negative probabilities with a sum of at most 1";
    const prior = v.optional(v.pipe(saved.vector(length), v.check(isValidPrior, message)));
    return v.lazy((state) => {
      const width = Object(state).votes ? columns / length : columns;
      const extra = { votes: v.boolean(), prior };
      return createSmoothingSchema<ClassificationCombiner>(width, length, extra);
    });
  },
  combine(combiner, { X }, { shape: { classes = [] } }) {
    const { values } = predictAverages(combiner, [combiner.votes ? toVotes(X, classes.length) : X]);
    // Rounding can give slightly negative values, and a user's aggregator need not sum to 1.
    const probabilities = new DenseMatrix({ rows: X.rows, columns: classes.length });
    for (let i = 0; i < values.length; i++) probabilities.values[i] = Math.max(0, values[i]);
    normalizeRows(probabilities);
    if (combiner.prior) addPrior(probabilities.values, combiner.prior);
    return probabilities;
  },
});
