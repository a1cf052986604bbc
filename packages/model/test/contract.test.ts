import { pipeline } from "@tunekit/model";
import { estimatorChecks } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { Centroids, Marginal } from "./models.js";

describe.each([
  ["a regressor", () => new Marginal()],
  ["a regression pipeline", () => pipeline(["min_max"], new Marginal())],
  ["a classification pipeline", () => pipeline(["standard"], new Centroids())],
])("%s", (_, create) => {
  for (const { name, run } of estimatorChecks(create, { parts: [Marginal, Centroids] }))
    it(name, run);
});

it("the suite detects a model that depends on units", async () => {
  const { run } = estimatorChecks(() => new Centroids()).find(({ name }) => name.includes("units"));
  await expect(run()).rejects.toThrow(/value \d+ is/);
});

it("a pipeline applies a user's map before the model", async () => {
  const square = ([x]) => [x * x];
  const model = await pipeline([square], new Marginal()).fit([[1], [2], [3]], [1, 4, 9]);
  expect(model.predict([[5]])[0]).toBeCloseTo(25, 10);
});

it("an earlier fit that finishes last does not replace a later fit", async () => {
  const gate = Promise.withResolvers();
  class Delayed extends Marginal {
    async train(data) {
      if (data.y[0] === 0) await gate.promise;
      return super.train(data);
    }
  }
  const model = new Delayed();
  const earlierFit = model.fit([[0], [1]], [0, 1]);
  await model.fit([[0], [1]], [10, 20]);
  gate.resolve();
  await earlierFit;
  expect(model.predict([[1]])[0]).toBeCloseTo(20, 10);
});

it("a pipeline passes changes of other options to its final model", () => {
  const clone = pipeline(["standard"], new Marginal()).clone({ loss: "mae" });
  expect(clone.options.model.options.loss.name).toBe("mae");
});
