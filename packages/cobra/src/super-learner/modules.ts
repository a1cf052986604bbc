// The prediction modules of the super learners.
import { DenseMatrix } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import { type Fitted, isFitted, type Trainable } from "@tunekit/tuning/predict";
import * as v from "valibot";
import { createMetaLearnerRule } from "../base-learners/machine.js";
import { predictLearner } from "../base-learners/predict-base-learners.js";
import {
  createEnsembleClassificationModule,
  createEnsembleRegressionModule,
} from "../ensemble/ensemble-module.js";
import { convertToProbabilities, VOTE_FORMS, type VoteForm } from "../ensemble/vote-form.js";
import { applyStack, createLinearStackSchema, type LinearStack } from "../stacking/linear-stack.js";
import {
  POOL_NAMES,
  POOL_RULES,
  type PoolName,
  type ProbabilityPool,
} from "../stacking/probability-pool.js";

/** A user's meta-learner, fitted to the base learners' outputs. */
export interface FittedMetaLearner {
  model: Fitted;
}

/** The combiner of a `SuperLearnerRegressor`. */
export type RegressionCombiner = LinearStack | FittedMetaLearner;

/** The combiner of a `SuperLearnerClassifier`. */
export type ClassificationCombiner = (ProbabilityPool & { form: VoteForm }) | FittedMetaLearner;

type Options = { metaLearner: PoolName | Trainable };

/** Format 1 used this smoothing for any number of classes, and did not save it. */
const FORMAT_1_SMOOTHING = 5e-3;

function createMetaLearnerSchema(): v.GenericSchema<unknown, FittedMetaLearner> {
  return v.strictObject({ model: v.custom<Fitted>(isFitted, "Expected a fitted meta-learner") });
}

export const superLearnerRegressorModule = createEnsembleRegressionModule<
  RegressionCombiner,
  Options
>({
  type: "SuperLearnerRegressor",
  optionRules: { metaLearner: createMetaLearnerRule(POOL_NAMES, "regression") },
  createCombinerSchema: ({ columns }, { metaLearner }) =>
    typeof metaLearner === "string" ? createLinearStackSchema(columns) : createMetaLearnerSchema(),
  combine: (combiner, { X }, { type }) =>
    "weights" in combiner
      ? applyStack(combiner, X)
      : predictLearner(`${type}.predict: metaLearner`, combiner.model, X),
});

export const superLearnerClassifierModule = createEnsembleClassificationModule<
  ClassificationCombiner,
  Options
>({
  type: "SuperLearnerClassifier",
  optionRules: { metaLearner: createMetaLearnerRule(POOL_NAMES, "classification") },
  migrateCombiner: (combiner) =>
    combiner.weights ? { ...combiner, smoothing: FORMAT_1_SMOOTHING } : combiner,
  createCombinerSchema({ columns, classes = [] }, { metaLearner }) {
    if (typeof metaLearner !== "string") return createMetaLearnerSchema();
    return v.pipe(
      v.strictObject({
        weights: saved.vector(),
        linearWeights: v.optional(saved.vector()),
        offsets: saved.vector(classes.length),
        smoothing: v.pipe(saved.finite(), v.gtValue(0)),
        form: v.picklist(VOTE_FORMS),
      }),
      v.check(
        ({ weights, linearWeights = weights, form }) =>
          linearWeights.length === weights.length &&
          columns === weights.length * (form === "probabilities" ? classes.length : 1),
        "Expected a weight for each machine",
      ),
    );
  },
  combine(combiner, { X }, { type, options, shape: { classes = [] } }) {
    if ("weights" in combiner) {
      const probabilities = convertToProbabilities(X, classes, combiner.form);
      return POOL_RULES[options.metaLearner as PoolName](combiner, probabilities);
    }
    const values = predictLearner(`${type}.predict: metaLearner`, combiner.model, X, classes);
    return new DenseMatrix({ rows: X.rows, columns: classes.length, values });
  },
});
