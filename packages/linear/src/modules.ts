// The prediction modules of the linear models. They import no solver or worker pool.
import { DenseMatrix } from "@tunekit/linalg";
import {
  applySoftmax,
  type ClassificationModule,
  createLinkRule,
  type Datafit,
  type Link,
  type Migrations,
  type ModelContext,
  type Query,
  type RegressionModule,
  renameKeys,
  saved,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import * as v from "valibot";
import { expandCoef, type LinearState } from "./linear-state.js";

const migrations: Migrations = {
  1: { state: (state) => renameKeys(state, { positions: "coefIndices", weights: "coefValues" }) },
};

const expandedCoefs = new WeakMap<LinearState, Float64Array>();

function createStateSchema({ shape }: ModelContext): v.GenericSchema<unknown, LinearState> {
  const { features, classes = [] } = shape;
  const outputCount = classes.length > 2 ? classes.length : 1;
  const params = v.record(v.string(), saved.finite());
  const step = v.strictObject({
    alpha: saved.finite(),
    params,
    value: saved.finite(),
    standardError: v.optional(saved.finite()),
    gradNorm: saved.finite(),
    dualGap: v.number(),
  });
  const state = v.strictObject({
    coefIndices: saved.indices(features * outputCount),
    coefValues: saved.vector(),
    columnMeans: v.optional(saved.vector()),
    intercepts: saved.vector(outputCount),
    params,
    alphas: v.optional(saved.vector()),
    baselineHazard: v.optional(
      v.strictObject({ times: saved.vector(), logCumulativeHazards: saved.vector() }),
    ),
    convergence: v.strictObject({
      status: v.picklist(["converged", "max_iterations", "stalled"]),
      dualGap: v.number(),
      tolerance: saved.finite(),
      iterations: saved.count(),
    }),
    tuning: v.optional(
      v.strictObject({
        value: saved.finite(),
        innerValue: v.optional(saved.finite()),
        status: v.picklist([
          "converged",
          "lower_bound",
          "upper_bound",
          "max_iterations",
          "inexact",
        ]),
        evaluations: saved.count(),
        history: v.array(step),
      }),
    ),
  });
  return v.pipe(
    state,
    v.check(
      ({ coefIndices: { length }, coefValues, columnMeans = coefValues }) =>
        coefValues.length === length && columnMeans.length === length,
      "Expected coefIndices, coefValues and columnMeans to have equal lengths",
    ),
  );
}

/** Computes X·w + b for each output, and concatenates the results. */
function computeScores(state: LinearState, { X }: Query): Float64Array {
  const { rows, columns } = X;
  const coef = expandedCoefs.getOrInsertComputed(state, () => expandCoef(state, columns));
  const scores = new Float64Array(rows * state.intercepts.length);
  for (const [output, intercept] of state.intercepts.entries()) {
    const product = X.times(coef.subarray(output * columns, (output + 1) * columns));
    for (let i = 0; i < rows; i++) scores[output * rows + i] = product[i] + intercept;
  }
  return scores;
}

/** The module of a linear regressor, which declares the inverse link that it applies to its scores. */
export interface LinearRegressionModule<Options = object>
  extends RegressionModule<LinearState, Options> {
  getInverseLink(options: Options): Datafit["inverseLink"];
}

/** Creates the module of a regressor that predicts X·coef + intercept, or `inverseLink` of that. */
export function createRegressionModule(
  type: string,
  inverseLink?: Datafit["inverseLink"],
): LinearRegressionModule {
  return {
    type,
    task: "regression",
    migrations,
    createStateSchema,
    getInverseLink: () => inverseLink,
    predict(state, query, { options }) {
      const scores = computeScores(state, query);
      this.getInverseLink(options)?.(scores);
      return scores;
    },
  };
}

/** Creates the module of a regressor that predicts exp(X·coef + intercept). */
export function createLogLinkModule(type: string): ReturnType<typeof createRegressionModule> {
  return createRegressionModule(type, createLinkRule()("poisson", type).inverseLink);
}

/** Creates the module of `PenalizedRegression`, which predicts by its datafit's inverse link. */
export function createPenalizedRegressionModule(): LinearRegressionModule<{ datafit: Link }> {
  return {
    ...createRegressionModule("PenalizedRegression"),
    optionRules: { datafit: createLinkRule() },
    getInverseLink: ({ datafit }) => datafit.inverseLink?.bind(datafit),
  };
}

/** A column of scores per class. With two classes, the score of the first is fixed at 0. */
function computeClassScores(state: LinearState, query: Query): DenseMatrix {
  const scores = computeScores(state, query);
  const columns = Math.max(2, state.intercepts.length);
  const matrix = new DenseMatrix({ rows: query.X.rows, columns });
  matrix.values.set(scores, matrix.values.length - scores.length);
  return matrix;
}

/** Predicts the softmax of the scores. */
export const logisticRegressionModule: ClassificationModule<LinearState> = {
  type: "LogisticRegression",
  task: "classification",
  migrations,
  createStateSchema,
  predict: (state, query) => applySoftmax(computeClassScores(state, query)),
};

/** Creates the module of `PenalizedClassifier`, which predicts by the inverse link of a log loss. */
export function createPenalizedClassifierModule(): ClassificationModule<
  LinearState,
  { datafit?: Link }
> {
  return {
    ...logisticRegressionModule,
    type: "PenalizedClassifier",
    optionRules: { datafit: rule.optional(createLinkRule()) },
    predict(state, query, { options: { datafit } }) {
      const scores = computeClassScores(state, query);
      if (!datafit?.isLogLoss || !datafit.inverseLink) return applySoftmax(scores);
      const { rows, columns, values } = scores;
      datafit.inverseLink(values.subarray(columns > 2 ? 0 : rows));
      for (let i = 0; columns === 2 && i < rows; i++) values[i] = 1 - values[rows + i];
      return scores;
    },
  };
}
