import {
  CombinedClassifier,
  GradientCOBRA,
  KernelSmoother,
  KFCRegressor,
  MixCOBRARegressor,
} from "@tunekit/cobra";
import { Random } from "@tunekit/linalg";
import { adam, descent, gd, grid, lbfgs, OptimizerFactory } from "@tunekit/optimizers";
import { describe, expect, it } from "vitest";
import { createLogGrid, expectClose, simulatePredictions } from "./helpers.js";

const { X, P, y } = simulatePredictions(150);
const fitModel = (options, Model = GradientCOBRA, fitOptions = {}) =>
  new Model({ machines: "precomputed", ...options }).fit(P, y, {
    inputs: X,
    threads: 1,
    ...fitOptions,
  });

describe.each([
  ["GradientCOBRA", GradientCOBRA, {}],
  ["MixCOBRA", MixCOBRARegressor, {}],
  ["one-parameter MixCOBRA", MixCOBRARegressor, { oneParameter: true }],
])("%s", (_, Model, mode) => {
  it.each([
    ["y", (value) => value, true],
    ["y + 1e6", (value) => value + 1e6, true],
    ["y × 1e-6", (value) => value * 1e-6, true],
    ["y × 1e6 and raw distances", (value) => value * 1e6, false],
  ])("every optimizer ends within 1%% of a fine scan, with %s", async (_, convert, scale) => {
    const models = [];
    for (const optimizer of ["gd", "momentum", "adam", "lbfgs", "grid"]) {
      const model = new Model({ machines: "precomputed", ...mode, optimizer, scale });
      const predictions = P.map((row) => row.map(convert));
      models.push(await model.fit(predictions, y.map(convert), { inputs: X }));
    }
    const { lower, value } = await models[0].objective();
    const [first, second] = Array.from(lower, (low) => createLogGrid(100 * low, 1e5 * low, 22));
    const points = first.flatMap((a) => second?.map((b) => [a, b]) ?? [[a]]);
    const best = Math.min(...points.map(value));
    for (const { optimization } of models) {
      expect(optimization.score).toBeLessThan(1.01 * best);
      expect(optimization.history.every(({ x }) => x.every((value) => value > 0))).toBe(true);
    }
  });
});

describe("the record of a search", () => {
  it("names the method and the parameters, in natural units", async () => {
    const model = await fitModel({}, MixCOBRARegressor);
    const { method, optimizer, params, score, evaluations, scan, history } = model.optimization;
    expect([method, optimizer, params]).toEqual(["grad", "lbfgs", [model.alpha, model.beta]]);
    expect(score).toBe(await model.crossValidationError(params));
    expect(evaluations).toBeGreaterThan(scan.length + history.length - 1);
    const lastStep = history.at(-1);
    expect(lastStep.params).toEqual({ alpha: lastStep.x[0], beta: lastStep.x[1] });
    const { value, gradient } = (await model.objective()).valueAndGradient(lastStep.x);
    expectClose([lastStep.score, ...lastStep.grad], [value, ...gradient], 1e-12);
  });

  it("survives saving, with the objective", async () => {
    const model = await fitModel({ optimizer: adam({ maxIter: 4 }) });
    const loaded = GradientCOBRA.fromJSON(JSON.stringify(model));
    expect(loaded.optimization).toEqual(model.optimization);
    expect(loaded.optimization.history).toHaveLength(4);
    expect(await loaded.crossValidationError([2])).toBe(await model.crossValidationError([2]));
  });

  it("is reported through onProgress, labeled by optimizer", async () => {
    const progressEvents = [];
    const model = await fitModel({ optimizer: "momentum" }, GradientCOBRA, {
      onProgress: (p) => progressEvents.push(p),
    });
    const stages = [...new Set(progressEvents.map(({ stage }) => stage))];
    expect(stages).toEqual(["distances", "scan", "momentum", "validation"]);
    const { params, score } = model.optimization.history[0];
    expect(progressEvents.find(({ stage }) => stage === "momentum")).toEqual({
      stage: "momentum",
      step: 1,
      params,
      score,
    });
  });

  it("reports that the optimum is at a bound", async () => {
    // Neighbors have opposite targets, so the widest kernel is best.
    const rows = Array.from({ length: 40 }, (_, i) => [i]);
    const model = new GradientCOBRA({ machines: "precomputed", cv: "leave_one_out" });
    await model.fit(
      rows,
      rows.map(([i]) => i % 2),
    );
    expect(model.optimization.atBound).toBe(true);
    expect((await fitModel({})).optimization.atBound).toBe(false);
  });

  it("shows that given parameters were not tuned", async () => {
    const fixed = await fitModel({ bandwidth: 2 });
    expect(fixed.bandwidth).toBe(2);
    expect(fixed.optimization).toMatchObject({ method: "fixed", evaluations: 0, history: [] });
    const partlyFixed = await fitModel({ alpha: 0 }, MixCOBRARegressor);
    expect(partlyFixed.alpha).toBe(0);
    expect(partlyFixed.beta / (await fitModel({})).bandwidth).toBeCloseTo(1, 6);
  });
});

describe("the choice of optimizer", () => {
  it.each([
    [{ optMethod: "grid" }, "grid", "grid", false],
    [{ optMethod: "grad" }, "grad", "lbfgs", false],
    [{ kernel: "biweight" }, "grid", "grid", false],
    [{ kernel: "biweight", optMethod: "grad" }, "grid", "grid", true],
    [{ kernel: "naive", optimizer: "adam" }, "grid", "grid", true],
    [{ kernel: { weight: (u) => 2 ** -u } }, "grid", "grid", false],
    [{ kernel: { weight: (u) => 2 ** -u }, optimizer: "gd" }, "grad", "gd", false],
  ])("with %j reports the method that ran", async (options, method, optimizer, isFallback) => {
    const { optimization } = await fitModel(options, MixCOBRARegressor);
    expect(optimization).toMatchObject({ method, optimizer });
    expect(optimization.note !== undefined).toBe(isFallback);
  });

  it("tries exactly a given grid", async () => {
    const axes = [
      [0, 0.3],
      [1, 3, 9],
    ];
    const model = await fitModel({ optimizer: grid({ axes }) }, MixCOBRARegressor);
    const { history, evaluations, params, atBound } = model.optimization;
    expect(history.map(({ x }) => [...x])).toEqual(
      axes[0].flatMap((a) => axes[1].map((b) => [a, b])),
    );
    expect([evaluations, atBound]).toEqual([6, true]);
    expect(params).toEqual([...history.toSorted((a, b) => a.score - b.score)[0].x]);
    expect((await fitModel({ optimizer: grid({ points: 30 }) })).optimization.evaluations).toBe(30);
  });

  it("starts within a given initRange", async () => {
    const optimizer = gd({ initRange: [50, 60], maxIter: 1, learningRate: 1e-3 });
    expect((await fitModel({ optimizer })).bandwidth).toBeCloseTo(50, 0);
  });

  it.each(["central", "forward", "spsa", "parallel"])(
    "the %s gradient reaches the analytic optimum",
    async (gradientMethod) => {
      const numerical = await fitModel({ optimizer: lbfgs({ gradientMethod }) }, GradientCOBRA, {
        threads: 2,
      });
      const analytic = await fitModel({});
      expect(numerical.bandwidth / analytic.bandwidth).toBeCloseTo(1, 2);
      expect(numerical.optimization.evaluations).toBeGreaterThan(analytic.optimization.evaluations);
    },
  );

  it("can be a user's rule, by value or by registered name", async () => {
    const sign = {
      name: "sign",
      step: (x, lr, grad) => ({ x: x.map((value, k) => value - lr * Math.sign(grad[k])) }),
    };
    const createModel = (options) => descent(sign, { normalizeStep: false, ...options });
    OptimizerFactory.register("sign", createModel, { categories: ["optimizer", "gradient"] });
    const best = (await fitModel({})).optimization.score;
    for (const optimizer of [createModel(), "sign"]) {
      const { optimization } = await fitModel({ optimizer });
      expect(optimization.optimizer).toBe("sign");
      expect(optimization.score).toBeLessThan(1.001 * best);
    }
  });

  it.each([
    [
      GradientCOBRA,
      { optMethod: "grid", optimizer: "adam" },
      /"grid" conflicts with the optimizer "adam"/,
    ],
    [CombinedClassifier, { optMethod: "grad", optimizer: "grid" }, /conflicts with/],
    [GradientCOBRA, { optimizer: gd({ gradientMethod: "complex" }) }, /"complex"/],
    [GradientCOBRA, { bandwidth: -1 }, /bandwidth must be/],
    [GradientCOBRA, { optimizer: grid({ axes: [[-1, 1]] }) }, /axes\[0\]\[0\]/],
    [MixCOBRARegressor, { optimizer: grid({ axes: [[1]] }) }, /1 axes, but there are 2 parameters/],
    [
      MixCOBRARegressor,
      { bandwidth: 1 },
      /bandwidth does not apply here; the parameters are alpha, beta/,
    ],
    [MixCOBRARegressor, { oneParameter: true, beta: 1 }, /beta does not apply/],
    [GradientCOBRA, { loss: { name: "mine", value: () => Number.NaN } }, /The loss "mine" is NaN/],
  ])("rejects conflicting options: %#", async (Model, options, message) => {
    await expect(async () => fitModel(options, Model)).rejects.toThrow(message);
  });

  it("checks the parameters of crossValidationError", async () => {
    const model = await fitModel({});
    await expect(model.crossValidationError([1, 2])).rejects.toThrow(/GradientCOBRA.*expected 1/);
    await expect(model.crossValidationError([-1])).rejects.toThrow(/at least 0/);
  });
});

describe("a user's part", () => {
  it.each([
    { kernel: { weight: (u) => Math.exp(-u), derivative: (u) => -Math.exp(-u) } },
    { distance: { between: (a, b) => Math.hypot(...a.map((x, j) => x - b[j])) } },
    { loss: { value: (a, b) => (a - b) ** 2 } },
    { adapter: { parameters: ["bandwidth"], combine: ([d], [h]) => h * d } },
    {
      aggregator: {
        aggregate: (w, t) => w.reduce((s, x, i) => s + x * t[i], 0) / w.reduce((s, x) => s + x),
      },
    },
  ])("tunes like the built-in that it copies, and is required for loading: %#", async (part) => {
    const [custom, builtIn] = [await fitModel(part), await fitModel({})];
    expect(custom.optimization.score / builtIn.optimization.score).toBeCloseTo(1, 5);
    const json = JSON.stringify(custom);
    expect(() => GradientCOBRA.fromJSON(json)).toThrow(new RegExp(`Supply "${Object.keys(part)}"`));
    const loaded = GradientCOBRA.fromJSON(json, { parts: part });
    expect(loaded.predict(P, { inputs: X })).toEqual(custom.predict(P, { inputs: X }));
  });

  it("may have parameters of its own", async () => {
    const adapter = {
      parameters: ["a", "b", "both"],
      combine: ([x, p], [a, b, c]) => a * x + b * p + c * x * p,
    };
    const model = await fitModel({ adapter }, MixCOBRARegressor);
    expect(Object.keys(model.hyperparameters)).toEqual(["a", "b", "both"]);
    expect(model.optimization.score).toBeLessThan(
      1.01 * (await fitModel({}, MixCOBRARegressor)).optimization.score,
    );
  });

  const adapter = { parameters: ["width"], combine: ([d], [width]) => d / width };

  it.each([
    ["KernelSmoother", new KernelSmoother({ adapter }), y],
    [
      "CombinedClassifier",
      new CombinedClassifier({ adapter, machines: "precomputed" }),
      y.map((value) => +(value > 14)),
    ],
    ["KFCRegressor", new KFCRegressor({ combiner: new GradientCOBRA({ adapter }) }), y],
  ])("has its parameters fixed by clone(hyperparameters) in %s", async (_, model, targets) => {
    const { hyperparameters } = await model.fit(P, targets, { threads: 1 });
    const width = 2 * hyperparameters.width;
    const clone = await model.clone({ ...hyperparameters, width }).fit(P, targets, { threads: 1 });
    expect(clone.hyperparameters).toEqual({ width });
    expect(clone.diagnostics.trials).toEqual([]);
    const parts = { adapter, "combiner.adapter": adapter };
    const loaded = model.constructor.fromJSON(JSON.stringify(clone), { parts });
    expect(loaded.predict(P)).toEqual(clone.predict(P));
    expect(() => model.clone({ width: -1 })).toThrow(/width/);
  });
});

it("the classifier's analytic gradient agrees with finite differences, for both proper losses", async () => {
  const random = new Random(2);
  const labels = y.map((value) => Math.min(2, Math.floor((value + random.normal()) / 9)));
  for (const loss of ["brier", "log_loss"]) {
    const model = await new CombinedClassifier({ machines: "precomputed", loss }).fit(P, labels);
    const { value, valueAndGradient } = await model.objective();
    const derivative = (value([1 + 1e-6]) - value([1 - 1e-6])) / 2e-6;
    expectClose(valueAndGradient([1]).gradient, [derivative], 1e-8);
  }
});
