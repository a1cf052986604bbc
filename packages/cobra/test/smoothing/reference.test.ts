import { CombinedClassifier, GradientCOBRA, MixCOBRARegressor } from "@tunekit/cobra";
import { describe, expect, it } from "vitest";
import reference from "../fixtures/cobra.json";
import { expectClose } from "./helpers.js";

const { p, x, y, queryP, queryX } = reference;
const cv = reference.folds.map((val) => ({
  val,
  train: [...y.keys()].filter((row) => !val.includes(row)),
}));
const raw = { machines: "precomputed", scale: false, cv };

describe.each([
  ["gradientCobra", GradientCOBRA, {}, ["bandwidth"]],
  ["mixTwoParameter", MixCOBRARegressor, {}, ["alpha", "beta"]],
  ["mixOneParameter", MixCOBRARegressor, { oneParameter: true }, ["bandwidth"]],
])("%s agrees with kfc-procedure", (key, Model, mode, names) => {
  const mixed = Model === MixCOBRARegressor;
  for (const setup of reference[key]) {
    const parts = Object.fromEntries(
      ["kernel", "distance", "loss"].map((part) => [
        part,
        { name: setup[part], options: setup[`${part}Params`] },
      ]),
    );
    it(JSON.stringify(Object.values(parts).map(Object.values)), async () => {
      for (const point of setup.points) {
        const params = names.map((name) => point[name]);
        const fixed = Object.fromEntries(names.map((name) => [name, point[name]]));
        const model = new Model({ ...raw, ...mode, ...parts, ...fixed });
        await model.fit(p, y, mixed ? { inputs: x } : {});
        expectClose(
          model.predict(queryP, mixed ? { inputs: queryX } : {}),
          point.predictions,
          1e-9,
        );
        const { value, gradient } = (await model.objective()).valueAndGradient(params);
        for (const loss of [
          await model.crossValidationError(params),
          model.optimization.score,
          value,
        ]) {
          expectClose([loss], [point.cvLoss], 1e-9);
        }
        const derivatives = names.map(
          (name) => point[`dLossD${name[0].toUpperCase()}${name.slice(1)}`],
        );
        if (derivatives[0] !== undefined) expectClose(gradient, derivatives, 1e-7);
      }
    });
  }
});

describe("CombinedClassifier on votes", () => {
  const { labels, y: classes, queryLabels, points } = reference.classifier;

  it.each(points)("gives the weighted vote at bandwidth $bandwidth", async (point) => {
    const { bandwidth } = point;
    const model = await new CombinedClassifier({ ...raw, bandwidth }).fit(labels, classes);
    expect(model.predict(queryLabels)).toEqual(point.predictions);
    expectClose(model.predictProba(queryLabels).flat(), point.probabilities.flat(), 1e-9);
    expectClose([await model.crossValidationError([bandwidth])], [point.cvBrier], 1e-9);
    const logarithmic = await model.clone({ loss: "log_loss" }).fit(labels, classes);
    expectClose([logarithmic.optimization.score], [point.cvLogLoss], 1e-9);
  });

  it("tunes independently of the class labels", async () => {
    const fitModel = (names) =>
      new CombinedClassifier(raw).fit(
        labels,
        classes.map((code) => names[code]),
      );
    const [textLabelModel, numericLabelModel] = [
      await fitModel(["ant", "bee", "cow"]),
      await fitModel([1000, 0, 1]),
    ];
    expect(textLabelModel.bandwidth / numericLabelModel.bandwidth).toBeCloseTo(1, 8);
    expect(textLabelModel.optimization.score).toBeLessThanOrEqual(
      Math.min(...points.map((p) => p.cvBrier)),
    );
    expect(textLabelModel.predict(queryLabels)[0]).toBe("bee");
  });
});
