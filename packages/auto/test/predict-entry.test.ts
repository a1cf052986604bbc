import { load } from "@tunekit/auto/predict";
import { SuperLearner } from "@tunekit/cobra";
import { GradientBoostingRegressor } from "@tunekit/learners";
import { PenalizedClassifier, PenalizedRegression, Ridge } from "@tunekit/linear";
import { kFold, tweedieLoss } from "@tunekit/model";
import { blobs, friedman1 } from "@tunekit/model/testing";
import { SearchCV } from "@tunekit/tuning";
import { expect, it } from "vitest";

const size = { rows: 45, columns: 5 };
const cv = kFold({ k: 3 });
const datafit = tweedieLoss({ power: 1.3 });
const searchSpace = { alpha: { type: "float", low: 0.01, high: 1 } };

it.each([
  new PenalizedRegression({ datafit, penalty: "l1" }),
  new PenalizedClassifier({
    datafit: { name: "multinomial", options: { classes: 3 } },
    penalty: "l1",
  }),
  new GradientBoostingRegressor({ loss: datafit, nEstimators: 5 }),
  new SuperLearner({ machines: [new Ridge()], cv }),
  new SearchCV(new Ridge(), { searchSpace, maxEvaluations: 2, cv, loss: "mae" }),
])("a $type with training parts predicts and saves identically without them", async (model) => {
  const { X, y } = model.task === "regression" ? friedman1(size) : blobs({ ...size, classes: 3 });
  const json = JSON.stringify(await model.fit(X, y, { threads: 1 }));
  const predictor = load(json);
  const method = model.task === "regression" ? "predict" : "predictProba";
  expect(predictor[method](X)).toEqual(model[method](X));
  expect(JSON.parse(JSON.stringify(predictor))).toEqual(JSON.parse(json));
});
