import { CrossVal } from "@tunekit/criteria";
import { Random, SparseMatrix } from "@tunekit/linalg";
import * as linear from "@tunekit/linear";
import { LINEAR_MODULES } from "@tunekit/linear/predict";
import { concordance, createPredictorClass, toSignedTimes } from "@tunekit/model";
import { sparseRegression } from "@tunekit/model/testing";
import {
  coxLoss,
  elasticNet,
  groupL1,
  huberLoss,
  mcp,
  Problem,
  poissonLoss,
  quantileLoss,
  scad,
  solve,
  tweedieLoss,
} from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import reference from "./fixtures/families.json" with { type: "json" };

const { CoxRegression, HuberRegression, PoissonRegression, QuantileRegression } = linear;
const MODELS = { ...linear };
const { X, targets, events } = reference;
const closeTo = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));
const getFitOptions = (model) => (model === "CoxRegression" ? { events } : {});

describe.each(reference.cases)("$model with $options", ({ model, options, y, coef, intercept }) => {
  const create = (changes) => new MODELS[model]({ ...options, standardize: false, ...changes });

  it("matches the reference, for dense and sparse X", async () => {
    for (const input of [X, SparseMatrix.fromRows(X)]) {
      const fit = await create().fit(input, targets[y], getFitOptions(model));
      expect([...fit.coef, fit.intercept]).toEqual(closeTo([...coef, intercept ?? 0], 4));
      expect(fit.convergence.status).toBe("converged");
    }
  });

  it("matches it on a path", async () => {
    const alphas = [0.3, options.alpha];
    const path = await create().path(X, targets[y], { alphas, ...getFitOptions(model) });
    expect([...path.coefs[1], ...path.intercepts[1]]).toEqual(
      closeTo([...coef, intercept ?? 0], 4),
    );
  });

  it("predicts the same through the predict-only entry", async () => {
    const fit = await create().fit(X, targets[y], getFitOptions(model));
    const Predictor = createPredictorClass(LINEAR_MODULES.find(({ type }) => type === model));
    expect(Predictor.fromJSON(JSON.stringify(fit)).predict(X)).toEqual(fit.predict(X));
  });
});

describe.each([
  ["Poisson", poissonLoss(), elasticNet({ rho: 0.7 }), targets.counts],
  ["Tweedie", tweedieLoss(), "l1", targets.claims],
  ["Gamma", tweedieLoss({ power: 2 }), "l1", targets.amounts],
  ["Huber", huberLoss({ delta: 0.8 }), "l1", targets.wild],
  ["quantile", quantileLoss({ tau: 0.8, bandwidth: 0.2 }), "l1", targets.wild],
  ["Cox", coxLoss(), "l1", toSignedTimes("Cox", targets.times, events)],
  ["Cox ridge", coxLoss(), elasticNet({ rho: 0 }), toSignedTimes("Cox", targets.times, events)],
  ["MCP", "squared", mcp(), targets.plain],
  ["SCAD", "squared", scad({ rho: 0.8 }), targets.plain],
  ["Poisson SCAD", poissonLoss(), scad(), targets.counts],
])("the %s hypergradient", (_, datafit, penalty, y) => {
  it.each(["implicit", "implicit_forward"])("by %s matches finite differences", async (method) => {
    const sampleWeight = X.map((_, i) => 1 + (i % 3));
    const problem = new Problem({ X, y, datafit, penalty, sampleWeight, standardize: true });
    const criterion = CrossVal.kfold(X.length, { base: "held_out_loss" });
    const { hypergrad } = await criterion.valueAndHypergrad(problem, 0.05, { hypergrad: method });
    const difference =
      (await criterion.value(problem, 0.05 + 1e-6)) - (await criterion.value(problem, 0.05 - 1e-6));
    expect(hypergrad / (difference / 2e-6)).toBeCloseTo(1, 4);
  });
});

it.each([
  [() => new PoissonRegression().fit(X, targets.counts.with(7, -1)), /fit: y\[7\] is -1/],
  [
    () =>
      new PoissonRegression().fit(
        X,
        X.map(() => 0),
      ),
    /0 in every row/,
  ],
  [() => new linear.TweedieRegression({ power: 2 }).fit(X, targets.claims), /y\[3\] is 0.*Gamma/],
  [() => new CoxRegression().fit(X, targets.times.with(4, -2), { events }), /y\[4\] is -2/],
  [() => new CoxRegression().fit(X, targets.times, { events: X.map(() => false) }), /no events/],
  [() => new CoxRegression().fit(X, targets.times, { events: events.with(9, 2) }), /events\[9\]/],
  [() => new CoxRegression().fit(X, targets.times, { events: [true] }), /events has 1 values/],
  [
    () =>
      new CoxRegression().fit(X, targets.times, { events, sampleWeight: events.map((e) => 1 - e) }),
    /no events/,
  ],
])("rejects invalid targets (%#)", async (fit, message) => {
  await expect(fit()).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(message),
  });
});

it("a Poisson rate weighted by exposure equals the fit to one row per unit of exposure", async () => {
  const exposures = X.map((_, i) => 1 + (i % 3));
  const rates = targets.counts.map((count, i) => count / exposures[i]);
  const model = new PoissonRegression({ alpha: 0.02 });
  const { coef } = await model.fit(X, rates, { sampleWeight: exposures });
  const rows = exposures.flatMap((count, i) => Array.from({ length: count }, (_, k) => [i, k]));
  const counts = rows.map(([i, k]) => (k === 0 ? targets.counts[i] : 0));
  await model.fit(
    rows.map(([i]) => X[i]),
    counts,
  );
  expect([...model.coef]).toEqual(closeTo(coef, 7));
});

it("a worker rebuilds a datafit and a penalty that only it resolves by name", async () => {
  const data = sparseRegression({ rows: 1500, columns: 40 });
  const y = data.y.map((value) => Math.exp(value / 3));
  const model = new linear.PenalizedRegression({ datafit: "poisson", penalty: "mcp" });
  const { coef } = await model.fit(data.X, y, { threads: 1 });
  expect((await model.fit(data.X, y, { threads: 2 })).coef).toEqual(coef);
});

describe("robust losses", () => {
  const data = sparseRegression({ rows: 1000, columns: 5, noise: 0.5, seed: 1 });

  it("Huber's delta follows the noise, not the signal or the outliers", async () => {
    const y = data.y.map((value, i) => (i % 20 === 0 ? value + 1e6 : value));
    const model = await new HuberRegression().fit(data.X, y);
    expect(model.delta / (1.345 * 0.5)).toBeCloseTo(1.05, 0.6);
    expect([...model.coef]).toEqual(closeTo(data.coef, 1));
  });

  it.each([0.1, 0.5, 0.9])(
    "a fraction %d of skewed targets lies below its quantile",
    async (tau) => {
      const random = new Random(2);
      const y = data.X.map(([x]) => 3 * x - Math.log(random.uniform()));
      const predicted = (await new QuantileRegression({ tau }).fit(data.X, y)).predict(data.X);
      const fraction = y.filter((value, i) => value < predicted[i]).length / y.length;
      expect(Math.abs(fraction - tau)).toBeLessThan(0.02);
    },
  );
});

describe("CoxRegression", () => {
  it("without features has the Nelson-Aalen curve, with Efron's rule at ties", async () => {
    const rows = [[1], [1], [1], [1], [1]];
    const model = await new CoxRegression({ alpha: 1 }).fit(rows, [0, 2, 2, 3, 5], {
      events: [true, true, true, false, true],
    });
    const hazards = [1 / 5, 1 / 5 + 1 / 4 + 1 / 3, 1 / 5 + 1 / 4 + 1 / 3 + 1];
    const expected = hazards.map((hazard) => Math.exp(-hazard));
    const { times, probabilities } = model.predictSurvival([[1]]);
    expect([...times]).toEqual([0, 2, 5]);
    expect(probabilities).toEqual([closeTo(expected, 12)]);
    expect(model.predictSurvival([[1]], [9, -1, 4]).probabilities).toEqual([
      closeTo([expected[2], 1, expected[1]], 12),
    ]);
  });

  it("has the same curves and concordance after a shift of X, and when loaded for prediction", async () => {
    const model = await new CoxRegression().fit(X, targets.times, { events });
    const shiftedX = X.map((row) => row.map((x) => x + 1e4));
    const shifted = await new CoxRegression().fit(shiftedX, targets.times, { events });
    const Predictor = createPredictorClass(LINEAR_MODULES.find(({ type }) => type === model.type));
    const loaded = Predictor.fromJSON(shifted.toJSON());
    expect(loaded.predictSurvival(shiftedX).probabilities[0]).toEqual(
      closeTo(model.predictSurvival(X).probabilities[0], 7),
    );
    expect(loaded.score(shiftedX, targets.times, { events })).toBe(
      concordance(targets.times, model.predict(X), events),
    );
  });

  it("takes signed times instead of events", async () => {
    const signed = targets.times.map((time, i) => (events[i] ? time : -time));
    const model = await new CoxRegression({ signedTimes: true }).fit(X, signed);
    expect(model.coef).toEqual((await new CoxRegression().fit(X, targets.times, { events })).coef);
  });

  it("can be tuned by leave-one-out, whose folds hold no pair of rows", async () => {
    const model = await new CoxRegression({ cv: "leave_one_out" }).fit(
      X.slice(0, 60),
      targets.times.slice(0, 60),
    );
    expect([...model.selected]).toContain(0);
  });

  it("concordance equals the count over all pairs", () => {
    const { times } = targets;
    const risks = X.map(([x]) => Math.round(2 * x));
    const scores = times.flatMap((time, i) =>
      times.flatMap((other, j) => {
        const isComparable = events[i] && (time < other || (time === other && !events[j]));
        return isComparable ? [(Math.sign(risks[i] - risks[j]) + 1) / 2] : [];
      }),
    );
    const expected = scores.reduce((a, b) => a + b) / scores.length;
    expect(concordance(times, risks, events)).toBeCloseTo(expected, 12);
  });

  it("solves a large sparse problem, whose Hessian is matrix-free, to its KKT conditions", async () => {
    const random = new Random(3);
    const rows = Array.from({ length: 500 }, () =>
      Array.from({ length: 1500 }, () => Number(random.uniform() < 0.01)),
    );
    const y = rows.map((row) => -Math.log(random.uniform()) * Math.exp(-row[0] - row[1]));
    const problem = new Problem({
      X: SparseMatrix.fromRows(rows),
      y,
      datafit: coxLoss(),
      penalty: elasticNet({ rho: 0.1 }),
    });
    const fit = solve(problem, 0.003);
    const { coef: gradient } = problem.loss(fit).next().value.gradient();
    expect(fit.activeSet.length).toBeGreaterThan(1000);
    for (const j of fit.activeSet)
      expect(gradient[j] + 0.003 * (0.1 * Math.sign(fit.coef[j]) + 0.9 * fit.coef[j])).toBeCloseTo(
        0,
        7,
      );
  });
});

describe("concave penalties", () => {
  const data = sparseRegression({ rows: 60, columns: 150, correlation: 0.6, noise: 0.3, seed: 4 });

  it.each(["MCPRegression", "SCADRegression"])(
    "%s on wide data depends only on alpha",
    async (name) => {
      const model = await new MODELS[name]().fit(data.X, data.y);
      expect([...model.coef]).toEqual(closeTo(data.coef, 0.3));
      const path = await model.path(data.X, data.y, { alphas: [1, model.alpha, 1e-3] });
      expect([...path.coefs[1]]).toEqual(closeTo(model.coef, 5));
    },
  );

  it("converge with the log loss, which is flatter than they are concave", async () => {
    const labels = data.y.map((value) => value > 0);
    for (const penalty of [mcp(), scad()]) {
      const model = await new linear.PenalizedClassifier({ penalty, alpha: 0.15 }).fit(
        data.X,
        labels,
      );
      expect(model.convergence.status).toBe("converged");
      expect(model.score(data.X, labels)).toBeGreaterThan(0.75);
    }
  });
});

it.each([2, 3])("a group penalty selects whole groups for %d classes", async (classCount) => {
  const data = sparseRegression({ rows: 200, columns: 12, informative: 1, noise: 0.3 });
  const labels = data.y.map((value) => (value < 0 ? 0 : value < 1 ? 1 : classCount - 1));
  const groups = [0, 3, 6, 9].map((first) => [first, first + 1, first + 2]);
  const options = { penalty: groupL1({ groups }), alpha: 0.08 };
  const model = await new linear.PenalizedClassifier(options).fit(data.X, labels);
  expect([...model.selected]).toEqual([0, 1, 2]);
});

describe("runStabilitySelection", () => {
  const { runStabilitySelection } = linear;

  it("selects the informative columns, where the tuned Lasso adds noise", async () => {
    const data = sparseRegression({ rows: 150, columns: 100, seed: 5 });
    const model = new linear.Lasso();
    const { selected, selectionFrequencies } = await runStabilitySelection(model, data.X, data.y);
    expect([...selected]).toEqual([0, 20, 40, 60, 80]);
    expect(selectionFrequencies).toHaveLength(100);
    expect(model.isFitted).toBe(false);
    expect((await model.fit(data.X, data.y)).selected.length).toBeGreaterThan(8);
  });

  it("takes classes, events and a given alpha", async () => {
    const options = { splitCount: 5 };
    const labels = targets.plain.map((value) => (value > 0.4 ? "high" : "low"));
    const results = [
      await runStabilitySelection(
        new linear.LogisticRegression({ alpha: 0.1 }),
        X,
        labels,
        options,
      ),
      await runStabilitySelection(new CoxRegression({ alpha: 0.1 }), X, targets.times, {
        ...options,
        events,
      }),
    ];
    for (const result of results)
      expect(result).toMatchObject({ alpha: 0.1, selected: Int32Array.of(0, 1) });
  });

  it("names the row of an invalid target", async () => {
    const result = runStabilitySelection(new PoissonRegression(), X, targets.counts.with(99, -1));
    await expect(result).rejects.toThrow(/y\[99\] is -1/);
  });
});
