import { ApproximateLeaveOneOut, InformationCriterion, Sure } from "@tunekit/criteria";
import {
  LogisticRegression,
  PenalizedClassifier,
  PenalizedRegression,
  PoissonRegression,
  Ridge,
} from "@tunekit/linear";
import { logisticLoss, poissonLoss, squaredLoss } from "@tunekit/model";
import { blobs, estimatorChecks, sparseRegression } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

/** A user's ridge, which declares no capability. */
const penalty = {
  name: "custom ridge",
  value: (t, [alpha]) => (alpha * t * t) / 2,
  slope: (t, [alpha]) => alpha * t,
  curvature: (_, [alpha]) => alpha,
  prox: (t, step, [alpha]) => t / (1 + step * alpha),
  addSlopeGradient(t, _alpha, _term, weight, out) {
    out[0] += weight * t;
  },
};
const datafit = { ...squaredLoss(), name: "custom squares", isResidualLoss: true };
const leaveOneOut = new ApproximateLeaveOneOut();
const criterion = { name: "custom criterion", value: (...args) => leaveOneOut.value(...args) };

describe.each([
  ["a user's datafit and penalty", () => new PenalizedRegression({ datafit, penalty })],
  ["a user's criterion", () => new PenalizedRegression({ criterion })],
  ["BIC", () => new PenalizedRegression({ criterion: new InformationCriterion() })],
  [
    "a classifier by leave-one-out",
    () => new PenalizedClassifier({ penalty, criterion: leaveOneOut }),
  ],
])("%s", (_, createModel) => {
  const options = { parts: [datafit, penalty, criterion] };
  for (const { name, run } of estimatorChecks(createModel, options)) it(name, run);
});

describe("a composed estimator", () => {
  const { X, y } = sparseRegression({ rows: 60, columns: 8 });
  const expectEqualLists = (actual, expected) => {
    for (const [i, value] of expected.entries()) expect(actual[i] / value).toBeCloseTo(1, 4);
  };

  it("equals the named model of the same parts", async () => {
    const composed = await new PenalizedRegression({ datafit, penalty, alpha: 0.2 }).fit(X, y);
    expectEqualLists(composed.predict(X), (await new Ridge({ alpha: 0.2 }).fit(X, y)).predict(X));
  });

  it("predicts through its datafit's inverse link", async () => {
    const counts = y.map((value) => Math.round(Math.exp(value / 4)));
    const composed = await new PenalizedRegression({ datafit: poissonLoss() }).fit(X, counts);
    expectEqualLists(
      composed.predict(X),
      (await new PoissonRegression().fit(X, counts)).predict(X),
    );
  });

  it("takes class probabilities from a user's log loss", async () => {
    const data = blobs({ rows: 60, columns: 4, classes: 2 });
    const custom = { ...logisticLoss(), isLogLoss: true };
    const composed = await new PenalizedClassifier({ datafit: custom }).fit(data.X, data.y);
    const expected = await new LogisticRegression().fit(data.X, data.y);
    expectEqualLists(composed.predictProba(data.X).flat(), expected.predictProba(data.X).flat());
  });

  it("is saved with a criterion that estimates sigma", async () => {
    const model = await new PenalizedRegression({ criterion: new Sure({}) }).fit(X, y);
    expect(PenalizedRegression.fromJSON(model.toJSON()).predict(X)).toEqual(model.predict(X));
  });
});
