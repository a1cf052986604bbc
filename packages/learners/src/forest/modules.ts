import type { DenseMatrix } from "@tunekit/linalg";
import {
  type ClassificationModule,
  type RegressionModule,
  type Shape,
  saved,
} from "@tunekit/model";
import * as v from "valibot";
import {
  decisionTreeClassifierModule,
  decisionTreeRegressorModule,
  type TreeState,
} from "../trees/modules.js";
import { createTreesSchema } from "../trees/tree.js";

/** The fitted state of a random forest. */
export interface ForestState extends TreeState {
  outOfBag?: {
    /** One row per training row; one column per class, or a single column for regression. */
    predictions: DenseMatrix;
    /** R² or accuracy. */
    score: number;
  };
}

function createStateSchema({ shape }: { shape: Shape }): v.GenericSchema<unknown, ForestState> {
  const outOfBag = { predictions: saved.dense(shape.classes?.length ?? 1), score: v.number() };
  return v.strictObject({
    trees: createTreesSchema(shape.features, shape.classes?.length),
    outOfBag: v.optional(v.strictObject(outOfBag)),
  });
}

export const randomForestRegressorModule: RegressionModule<ForestState> = {
  ...decisionTreeRegressorModule,
  type: "RandomForestRegressor",
  createStateSchema,
};

export const randomForestClassifierModule: ClassificationModule<ForestState> = {
  ...decisionTreeClassifierModule,
  type: "RandomForestClassifier",
  createStateSchema,
};
