import { CombinedClassifier, GradientCOBRA } from "@tunekit/cobra";
import { Random } from "@tunekit/linalg";
import { rmse } from "@tunekit/model";
import { grid } from "@tunekit/optimizers";
import { describe, expect, it } from "vitest";
import { expectClose, simulatePredictions } from "./helpers.js";

const machines = "precomputed";

describe("the weighting of base learners", () => {
  it("keeps the best bandwidth inside kfc-procedure's grid", async () => {
    const { P, y } = simulatePredictions(1500, 3, 8);
    const axes = [Array.from({ length: 300 }, (_, k) => 0.001 + (k * 9.999) / 299)];
    const defaultModel = await new GradientCOBRA({ machines }).fit(P, y);
    const gridModel = await new GradientCOBRA({ machines, optimizer: grid({ axes }) }).fit(P, y);
    expect(defaultModel.bandwidth).toBeLessThan(10);
    expect(gridModel.cvLoss / defaultModel.cvLoss).toBeLessThan(1.002);
  });

  it("lets independent errors cancel", async () => {
    const random = new Random(4);
    const y = Array.from({ length: 2000 }, () => random.normal());
    const P = y.map((value) =>
      [0.2, 0.26, 0.28, 0.3].map((deviation) => value + deviation * random.normal()),
    );
    const model = await new GradientCOBRA({ machines }).fit(P.slice(1000), y.slice(1000));
    // The best base learner has an RMSE of 0.2, and the best blend 0.125.
    expect(rmse(y.slice(0, 1000), model.predict(P.slice(0, 1000)))).toBeLessThan(0.155);
  });
});

describe("a tuned CombinedClassifier on separable classes", () => {
  const y = Array.from({ length: 98 }, (_, i) => i % 2);
  const P = y.map((label) => [label, label, label]);
  const predictProbabilities = async (options) =>
    (await new CombinedClassifier({ machines, ...options }).fit(P, y)).predictProba([[0, 0, 0]])[0];

  it("bounds its probabilities by its row count", async () => {
    expectClose(await predictProbabilities(), [0.99, 0.01], 1e-3);
  });

  it("gives the plain vote with a given bandwidth, or without scaling", async () => {
    const distantWeight = Math.exp(-2);
    expectClose(
      await predictProbabilities({ bandwidth: 2 }),
      [1 / (1 + distantWeight), distantWeight / (1 + distantWeight)],
      1e-9,
    );
    expect((await predictProbabilities({ scale: false }))[1]).toBeLessThan(1e-3);
  });
});
