import {
  CombinedClassifier,
  GradientCOBRA,
  KFCRegressor,
  MixCOBRARegressor,
  StackedCOBRA,
  SuperLearner,
} from "@tunekit/cobra";
import { Lasso } from "@tunekit/linear";
import { describe, expect, it } from "vitest";

const createIdenticalRows = (y) => y.map(() => [0, 1, 1]);
const computeMean = (y) => y.reduce((a, b) => a + b) / y.length;

describe.each([GradientCOBRA, MixCOBRARegressor, StackedCOBRA, SuperLearner, KFCRegressor])(
  "$type on identical rows",
  (Model) => {
    it.each([[[1, 2, 3, 4]], [[1, 2, 3, 10, 4, 4.5, 0, 7]]])(
      "predicts the mean of %j",
      async (y) => {
        const model = await new Model({ seed: y.length }).fit(createIdenticalRows(y), y);
        expect(model.predict([[0, 1, 1]])[0]).toBeCloseTo(computeMean(y), 4);
      },
    );

    it("reports the loss of a leave-one-out mean", async () => {
      const y = [1, 2, 3, 4];
      const model = await new Model().fit(createIdenticalRows(y), y);
      expect(model.cvLoss).toBeCloseTo(20 / 9, 0);
      expect(model.machines.at(-1).cvLoss).toBeCloseTo(20 / 9, 6);
    });
  },
);

describe("constant base learners", () => {
  const y = [1, 2, 3, 10, 4, 4.5, 0, 7];

  it("give the mean when the rows differ", async () => {
    const machines = [new Lasso({ alpha: 100 })];
    const X = y.map((_, i) => [i]);
    const model = await new GradientCOBRA({ machines }).fit(X, y);
    expect(model.predict([[3]])[0]).toBeCloseTo(computeMean(y), 10);
  });

  it("give the mean when they are a user's models on identical rows", async () => {
    const createMeanModel = (value = 0) => ({
      clone: () => createMeanModel(),
      fit: (_, targets) => createMeanModel(computeMean(targets)),
      predict: (X) => X.map(() => value),
    });
    const model = await new GradientCOBRA({ machines: [createMeanModel()] }).fit(
      createIdenticalRows(y),
      y,
    );
    expect(model.predict([[0, 1, 1]])[0]).toBeCloseTo(computeMean(y), 10);
  });

  it("give the class frequencies", async () => {
    const labels = [..."aabaabbaabab"];
    const model = await new CombinedClassifier().fit(createIdenticalRows(labels), labels);
    expect(model.predictProba([[0, 1, 1]])[0][0]).toBeCloseTo(7 / 12, 10);
  });
});
