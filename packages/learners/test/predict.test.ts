import { LEARNERS } from "@tunekit/learners";
import { LEARNER_MODULES } from "@tunekit/learners/predict";
import { createPredictorClass, loadAs } from "@tunekit/model";
import { expect, it } from "vitest";
import format1 from "./fixtures/format-1-trees.json" with { type: "json" };
import { createDiscreteTable, predictOutputs } from "./tables.js";

const PREDICTORS = LEARNER_MODULES.map(createPredictorClass);

it.each(LEARNERS)("$type predicts the same through its module alone", async (Learner) => {
  const { X, y } = createDiscreteTable(90, 3);
  const model = await new Learner().fit(X, y, { threads: 1 });
  expect(predictOutputs(loadAs(PREDICTORS, model.toJSON()), X)).toEqual(predictOutputs(model, X));
});

it.each(format1.cases)(
  "a format-1 $saved.model.type with mixed leaves predicts the same",
  ({ saved, expected }) => {
    expect(loadAs(LEARNERS, saved).predictProba(format1.queries)).toEqual(expected);
    expect(loadAs(PREDICTORS, saved).predictProba(format1.queries)).toEqual(expected);
  },
);
