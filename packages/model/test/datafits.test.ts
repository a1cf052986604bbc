import {
  computeRobustSpread,
  coxLoss,
  createDatafitRule,
  createLinkRule,
  huberLoss,
  logisticLoss,
  multinomialLoss,
  poissonLoss,
  quantileLoss,
  squaredLoss,
  tweedieLoss,
} from "@tunekit/model";
import { describe, expect, it } from "vitest";

const weights = Float64Array.of(0.1, 0.2, 0.3, 0.4);

function evaluateDatafit(datafit, y, scores, options = {}) {
  const [slopes, curvatures, couplings] = [0, 1, 2].map(() => new Float64Array(scores.length));
  const rows = { y, weights, scores, slopes, curvatures, couplings, ...options };
  return { loss: datafit.evaluate(rows), ...rows };
}

describe.each([
  ["squared", squaredLoss(), [1, -2, 0.5, 3], [1.05]],
  ["logistic", logisticLoss(), [1, -1, -1, 1], [0.5]],
  ["logistic, unbalanced", logisticLoss(), [1, -1, 1, 1], [0.8]],
  ["multinomial", multinomialLoss({ classes: 3 }), [0, 2, 1, 2], [0.1, 0.3, 0.6]],
  ["Poisson", poissonLoss(), [0, 2, 1, 5], [2.7]],
  ["Tweedie", tweedieLoss({ power: 1.3 }), [0, 2, 1, 5], [2.7]],
  ["Gamma", tweedieLoss({ power: 2 }), [3, 2, 1, 5], [3]],
  ["Huber", huberLoss({ delta: 1 }), [-9, 2, 2.5, 30], [2.9]],
  ["quantile", quantileLoss({ tau: 0.45, bandwidth: 0.5 }), [-40, -30, 0.5, 30], [0.5]],
])("the %s datafit", (_, datafit, targets, expectedMeans) => {
  const y = Float64Array.from(targets);
  const scores = new Float64Array(4 * (datafit.outputs ?? 1)).map((_, i) => 2 * Math.sin(i + 1));

  it("has the derivatives that finite differences give", () => {
    const { slopes, curvatures, couplings } = evaluateDatafit(datafit, y, scores);
    for (const [cell, score] of scores.entries()) {
      const [above, below] = [1e-5, -1e-5].map((step) =>
        evaluateDatafit(datafit, y, scores.with(cell, score + step)),
      );
      expect(weights[cell % 4] * slopes[cell]).toBeCloseTo((above.loss - below.loss) / 2e-5, 8);
      expect(curvatures[cell] - couplings[cell] ** 2).toBeCloseTo(
        (above.slopes[cell] - below.slopes[cell]) / 2e-5,
        8,
      );
    }
  });

  it("gives the same derivatives with derivativesOnly", () => {
    const { slopes, curvatures } = evaluateDatafit(datafit, y, scores);
    const result = evaluateDatafit(datafit, y, scores, { derivativesOnly: true });
    expect(result).toMatchObject({ slopes, curvatures });
  });

  it("has an initial score that predicts the best constant", () => {
    const means = datafit.initialScore(y, weights);
    datafit.inverseLink(means);
    expect([...means]).toEqual(expectedMeans.map((mean) => expect.closeTo(mean, 10)));
  });
});

it("a copy of a built-in datafit does not inherit its capabilities", () => {
  expect(squaredLoss().isQuadratic).toBe(true);
  expect({ ...squaredLoss() }.isQuadratic).toBeUndefined();
});

it.each([[huberLoss({ delta: 0.7 })], [quantileLoss({ tau: 0.8, bandwidth: 0.9 })]])(
  "the conjugate of %o satisfies the Fenchel equality at the gradient",
  (datafit) => {
    const rows = evaluateDatafit(
      datafit,
      Float64Array.of(1, -2, 0.5, 3),
      Float64Array.of(1, 0, 1, 2),
    );
    const product = weights.reduce((sum, w, i) => sum + w * rows.slopes[i] * rows.scores[i], 0);
    expect(rows.loss + datafit.conjugate(rows, 1)).toBeCloseTo(product, 12);
  },
);

it.each([1, 1.5, 2])("the Tweedie deviance of an exact fit is 0 at power %d", (power) => {
  const y = Float64Array.of(0.5, 2, 1, 70);
  expect(evaluateDatafit(tweedieLoss({ power }), y, y.map(Math.log)).loss).toBeCloseTo(0, 12);
});

describe("the Cox datafit", () => {
  const y = Float64Array.of(2, 2, -2, 1);
  const scores = Float64Array.of(0.3, -1, 0.5, 2);

  it("applies Efron's rule to tied events", () => {
    const [a, b, c, d] = scores.map(Math.exp);
    const logLikelihood = 1.3 - Math.log((a + b + c + d) * (a + b + c) * ((a + b) / 2 + c));
    const { loss } = evaluateDatafit(coxLoss(), y, scores, { weights: weights.map(() => 1 / 4) });
    expect(loss).toBeCloseTo(-logLikelihood / 4, 12);
  });

  it("has the gradient and Hessian that finite differences give", () => {
    const rows = evaluateDatafit(coxLoss(), y, scores);
    const multiply = coxLoss().createCouplingProduct(rows);
    for (const [j, score] of scores.entries()) {
      const [above, below] = [1e-5, -1e-5].map((step) =>
        evaluateDatafit(coxLoss(), y, scores.with(j, score + step)),
      );
      expect(weights[j] * rows.slopes[j]).toBeCloseTo((above.loss - below.loss) / 2e-5, 8);
      const coupling = new Float64Array(4);
      multiply(new Float64Array(4).with(j, 1), coupling);
      for (const [i, weight] of weights.entries()) {
        const expected = (weight * (above.slopes[i] - below.slopes[i])) / 2e-5;
        expect((i === j ? weight * rows.curvatures[i] : 0) - coupling[i]).toBeCloseTo(expected, 8);
      }
    }
  });

  it("is exact when the scores span more than the range of exp", () => {
    const { loss } = evaluateDatafit(
      coxLoss(),
      Float64Array.of(1, 2, 3, 4),
      Float64Array.of(3000, 0, 0, -3000),
    );
    expect(loss).toBeCloseTo(0.2 * Math.log(0.5 / 0.2), 12);
  });
});

it("the robust spread ignores outliers, and is positive when most values are equal", () => {
  expect(computeRobustSpread(Float64Array.of(1, 2, 3, 4, 1e9))).toBeCloseTo(1.4826);
  expect(computeRobustSpread(Float64Array.of(0, 0, 0, 4))).toBeCloseTo(1.2533);
  expect(computeRobustSpread(Float64Array.of(1, 9, 5, 7), weights)).toBeCloseTo(2 * 1.4826);
});

it.each([
  squaredLoss(),
  logisticLoss(),
  multinomialLoss({ classes: 3 }),
  poissonLoss(),
  tweedieLoss(),
  huberLoss(),
  quantileLoss(),
  coxLoss(),
])("the link of $name predicts as the datafit does, and has its descriptor", (datafit) => {
  const { name, options, outputs, isLogLoss } = datafit;
  const link = createLinkRule()({ name, options }, "datafit");
  const expected = Float64Array.of(-2, 0, 0.5, 1, 3, -1);
  const actual = expected.slice();
  datafit.inverseLink(expected);
  link.inverseLink?.(actual);
  expect(actual).toEqual(expected);
  expect([link.name, link.options, link.outputs, link.isLogLoss]).toEqual([
    name,
    options,
    outputs,
    isLogLoss,
  ]);
});

it("the link rule and the datafit rule accept the same names", () => {
  const validNames =
    "Valid names: squared, logistic, multinomial, poisson, tweedie, huber, quantile, cox.";
  for (const readPart of [createLinkRule(), createDatafitRule()])
    expect(() => readPart("unknown", "datafit")).toThrow(validNames);
});
