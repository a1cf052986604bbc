import {
  accuracy,
  auc,
  crossEntropy,
  hinge,
  huber,
  logLoss,
  mae,
  meanAbsoluteError,
  meanLoss,
  mse,
  quantile,
  r2,
  rmse,
} from "@tunekit/model";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./fixtures/losses.json";

describe("losses", () => {
  it.each(reference.losses)(
    "$name $params matches kfc-procedure",
    ({ name, params, input, value }) => {
      const { yTrue, yPred } = reference.lossInputs[input];
      expect(meanLoss({ name, options: params }, yTrue, yPred) / value).toBeCloseTo(1, 12);
    },
  );

  it.each([mse(), mae(), huber({ delta: 0.3 }), quantile({ tau: 0.8 }), logLoss(), hinge()])(
    "$name has the derivative that finite differences give",
    (loss) => {
      for (const actual of [0, 1]) {
        for (const p of [0.1, 0.45, 0.9]) {
          const slope = (loss.value(actual, p + 1e-6) - loss.value(actual, p - 1e-6)) / 2e-6;
          expect(loss.derivative(actual, p)).toBeCloseTo(slope, 6);
        }
      }
    },
  );

  it("weights rows", () => expect(meanLoss("mae", [0, 0], [1, 5], [3, 1])).toBe(2));

  it("rejects unknown names and options out of range", () => {
    expect(() => meanLoss("l2", [1], [1])).toThrow(/Valid names: mse, mae, huber/);
    expect(() => quantile({ tau: 1 })).toThrow(/tau.*below 1/);
    expect(() => mse({ delta: 1 })).toThrow(/takes none/);
  });
});

describe("scores", () => {
  it.each([1e-200, 1, 1e200])("for regression match their formulas at the scale %d", (scale) => {
    const [actual, predicted] = [
      [1, 2, 3, 4],
      [1, 2, 6, 0],
    ].map((list) => list.map((x) => x * scale));
    expect(rmse(actual, predicted) / scale).toBeCloseTo(2.5, 12);
    expect(meanAbsoluteError(actual, predicted) / scale).toBeCloseTo(1.75, 12);
    expect(r2(actual, predicted)).toBeCloseTo(1 - 25 / 5, 12);
  });

  it("R² of a constant target is 1 or 0", () => {
    expect([r2([2, 2], [2, 2]), r2([2, 2], [2, 3])]).toEqual([1, 0]);
  });

  it("accuracy compares labels of one type", () => {
    expect(accuracy(["a", "b", "b", "c"], ["a", "b", "a", "c"])).toBe(0.75);
    expect(() => accuracy([1, 0], ["1", "0"])).toThrow(/cannot be compared/);
  });

  it("cross-entropy follows the order of the classes, and stays finite", () => {
    expect(
      crossEntropy(
        ["b", "a"],
        [
          [0.5, 0.5],
          [0.75, 0.25],
        ],
        ["b", "a"],
      ),
    ).toBeCloseTo(Math.log(8) / 2, 12);
    expect(crossEntropy(["z"], [[1, 0]], ["a", "b"])).toBeCloseTo(Math.log(1e12), 12);
  });

  it("AUC is the fraction of correctly ordered pairs, ties counting a half", async () => {
    const scores = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1 });
    const property = fc.property(scores, scores, (no, yes) => {
      const wins = no.flatMap((a) => yes.map((b) => (Math.sign(b - a) + 1) / 2));
      const labels = [...no.map(() => false), ...yes.map(() => true)];
      expect(auc(labels, [...no, ...yes])).toBeCloseTo(
        wins.reduce((a, b) => a + b) / wins.length,
        12,
      );
    });
    await fc.assert(property, { seed: 1 });
  });
});

it("auc scores the class named by positiveClass", () => {
  const churnProbabilities = [0.1, 0.4, 0.35, 0.8];
  const actual = ["stay", "stay", "churn", "churn"];
  expect(auc(actual, churnProbabilities, { positiveClass: "churn" })).toBe(0.75);
  expect(auc(actual, churnProbabilities, { positiveClass: "stay" })).toBe(0.25);
  expect(() => auc(actual, churnProbabilities, { positiveClass: "yes" })).toThrow(
    'positiveClass must be one of "churn", "stay"',
  );
});
