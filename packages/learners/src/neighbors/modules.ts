import { PointReader } from "@tunekit/kernels/spatial";
import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import {
  type ClassificationModule,
  createScalingSchema,
  type ModelContext,
  perState,
  type Query,
  type RegressionModule,
  type Scaling,
  saved,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import * as v from "valibot";
import { createPointsSchema, migrateFrame } from "../points.js";
import { createNeighborSearch } from "./search.js";

/** The option that prediction reads. */
export interface VoteOptions {
  /** With "distance", a vote is divided by its Euclidean distance. Default "uniform". */
  weights: "uniform" | "distance";
}

/** The fitted state of the nearest-neighbor models. */
export interface NeighborsState {
  scaling: Scaling;
  points: Matrix;
  /** Each point's target, or the index of its class. */
  targets: Float64Array | Int32Array;
  /** Absent if the rows are unweighted. */
  weights?: Float64Array;
  /** The number of neighbors, k. */
  neighbors: number;
}

/** The rules for {@link VoteOptions}. */
export function createVoteRules(): Rules<VoteOptions> {
  return { weights: rule.optional(rule.oneOf(["uniform", "distance"]), "uniform") };
}

/** The search index of a fitted state, built on first use. */
export const getSearch = perState(({ points, neighbors }: NeighborsState) =>
  createNeighborSearch(points, neighbors),
);

/** The neighbors' weighted mean target in one column, or each class's share of their weight. */
function averageNeighbors(
  state: NeighborsState,
  { X }: Query,
  { options, shape }: ModelContext<VoteOptions>,
): DenseMatrix {
  const { targets, weights } = state;
  const classCount = shape.classes?.length ?? 0;
  const result = new DenseMatrix({ rows: X.rows, columns: Math.max(1, classCount) });
  const { rows, columns, values } = result;
  // The last entry is the total weight.
  const sums = new Float64Array(columns + 1);
  const addVote = (row: number, vote: number): void => {
    const weight = weights ? vote * weights[row] : vote;
    if (classCount > 0) sums[targets[row]] += weight;
    else sums[0] += weight * targets[row];
    sums[columns] += weight;
  };
  const byDistance = options.weights === "distance";
  getSearch(state)(new PointReader(X, state.scaling), (query, neighbors) => {
    for (let c = 0; c < sums.length; c++) sums[c] = 0;
    neighbors.forEachVote(byDistance, addVote);
    for (let c = 0; c < columns; c++) values[c * rows + query] = sums[c] / sums[columns];
  });
  return result;
}

function createStateSchema({ shape }: ModelContext): v.GenericSchema<unknown, NeighborsState> {
  return v.pipe(
    v.strictObject({
      scaling: createScalingSchema(shape.features),
      points: createPointsSchema(shape.features),
      targets: shape.classes ? saved.indices(shape.classes.length) : saved.vector(),
      weights: v.optional(saved.vector()),
      neighbors: saved.count(),
    }),
    v.check(
      ({ points: { rows }, targets, weights = targets, neighbors }) =>
        targets.length === rows && weights.length === rows && neighbors >= 1 && neighbors <= rows,
      "Expected a target and a weight for each point, and no more neighbors than points",
    ),
  );
}

/** The prediction module of `KNeighborsRegressor`. */
export const kNeighborsRegressorModule: RegressionModule<NeighborsState, VoteOptions> = {
  type: "KNeighborsRegressor",
  task: "regression",
  capabilities: { storesTrainingRows: true, encoding: "distance" },
  optionRules: /* @__PURE__ */ createVoteRules(),
  migrations: { 1: { state: migrateFrame } },
  createStateSchema,
  predict: (state, query, model) => averageNeighbors(state, query, model).values,
};

/** The prediction module of `KNeighborsClassifier`. */
export const kNeighborsClassifierModule: ClassificationModule<NeighborsState, VoteOptions> = {
  type: "KNeighborsClassifier",
  task: "classification",
  capabilities: { storesTrainingRows: true, encoding: "distance" },
  optionRules: /* @__PURE__ */ createVoteRules(),
  migrations: { 1: { state: migrateFrame } },
  createStateSchema,
  predict: averageNeighbors,
};
