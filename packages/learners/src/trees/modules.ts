import {
  type ClassificationModule,
  type Migrations,
  type RegressionModule,
  renameKeys,
  type Shape,
} from "@tunekit/model";
import * as v from "valibot";
import { averageTreePredictions } from "./predict-trees.js";
import { createTreesSchema, type Tree } from "./tree.js";

/** The fitted state of a decision tree: a forest of one tree. */
export interface TreeState {
  trees: Tree[];
}

const migrations: Migrations = {
  1: {
    state: (state) => ({
      ...state,
      trees: state.trees.map((tree: object) => renameKeys(tree, { shares: "probabilities" })),
    }),
  },
};

function createStateSchema({ shape }: { shape: Shape }): v.GenericSchema<unknown, TreeState> {
  const trees = createTreesSchema(shape.features, shape.classes?.length);
  return v.strictObject({ trees: v.pipe(trees, v.length(1)) });
}

export const decisionTreeRegressorModule: RegressionModule<TreeState> = {
  type: "DecisionTreeRegressor",
  task: "regression",
  capabilities: { encoding: "tree", missingValues: true },
  createStateSchema,
  predict: ({ trees }, { X }) => averageTreePredictions(trees, X).values,
};

export const decisionTreeClassifierModule: ClassificationModule<TreeState> = {
  type: "DecisionTreeClassifier",
  task: "classification",
  capabilities: { encoding: "tree", missingValues: true },
  migrations,
  createStateSchema,
  predict: ({ trees }, { X }, { shape }) => averageTreePredictions(trees, X, shape.classes?.length),
};
