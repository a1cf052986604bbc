import {
  CombinedClassifier,
  GradientCOBRA,
  KernelSmoother,
  KFCClassifier,
  KFCRegressor,
  MixCOBRARegressor,
} from "@tunekit/cobra";
import { COBRA_MODULES } from "@tunekit/cobra/predict";
import { LogisticRegression, Ridge } from "@tunekit/linear";
import { LINEAR_MODULES } from "@tunekit/linear/predict";
import { createPredictorClass, loadAs } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { expect, it } from "vitest";
import format1 from "./fixtures/format-1-dropped-targets.json" with { type: "json" };

const PREDICTORS = [...COBRA_MODULES, ...LINEAR_MODULES].map(createPredictorClass);
const { X, y } = friedman1({ rows: 90, columns: 5 });
const machines = [new Ridge()];

it.each([
  new GradientCOBRA({ machines }),
  new MixCOBRARegressor({ machines }),
  new KernelSmoother(),
  new KFCRegressor({ combiner: "gradient_cobra" }),
])("$type gives the same intervals through its module alone", async (model) => {
  await model.fit(X, y, { threads: 1 });
  expect(loadAs(PREDICTORS, model.toJSON()).predictInterval(X)).toEqual(model.predictInterval(X));
});

it.each([new CombinedClassifier({ machines: [new LogisticRegression()] }), new KFCClassifier()])(
  "$type gives the same probabilities through its module alone",
  async (model) => {
    await model.fit(
      X,
      y.map((target) => target > 14),
      { threads: 1 },
    );
    expect(loadAs(PREDICTORS, model.toJSON()).predictProba(X)).toEqual(model.predictProba(X));
  },
);

it("a format-1 model with dropped targets keeps them, and predicts the same", () => {
  const model = KernelSmoother.fromJSON(format1.saved);
  expect(model.droppedTargets).toEqual([1e6]);
  expect([...model.predict(format1.queries)]).toEqual(format1.expected);
});
