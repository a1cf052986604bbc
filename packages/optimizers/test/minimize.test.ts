import {
  gd,
  grid,
  lbfgs,
  minimize,
  minimizeAsync,
  minimizeWithGradient,
  OptimizerFactory,
} from "@tunekit/optimizers";
import { describe, expect, it, vi } from "vitest";
import { createQuadratic, getMaxError, omitGradient } from "./objectives.js";

const paraboloid = createQuadratic({ weights: [1, 2], center: [1, -2] });
const start = [3, 3];
const module = new URL("fixtures/objective.js", import.meta.url);

describe.each([
  ["gd", { learningRate: 1 }],
  ["momentum", { learningRate: 0.5, momentum: 0.5 }],
  ["adam", { learningRate: 0.3, maxIter: 1000 }],
  ["lbfgs", {}],
])("%s", (name, options) => {
  const create = (more) => OptimizerFactory.create(name, { ...options, ...more });
  const optimizer = create();

  it.each([
    ["the objective", paraboloid],
    ["differences", omitGradient(paraboloid)],
  ])("counts its calls and repeats none, with gradients from %s", (_, objective) => {
    const f = vi.fn(objective);
    const result = minimize(f, { optimizer, dimension: 2 });
    expect(getMaxError(result.x, [1, -2])).toBeLessThan(1e-5);
    expect(result.evaluations).toBe(f.mock.calls.length);
    expect(new Set(f.mock.calls.map(String)).size).toBe(result.evaluations);
  });

  it("stays inside the bounds, and converges on one", () => {
    const f = vi.fn(omitGradient(paraboloid));
    const result = minimize(f, { optimizer, start, bounds: { lower: [-Infinity, 0], upper: 2 } });
    expect(f.mock.calls.every(([[u, v]]) => u <= 2 && v >= 0 && v <= 2)).toBe(true);
    expect(getMaxError(result.x, [1, 0])).toBeLessThan(1e-5);
    expect(result).toMatchObject({ status: "converged", atBound: true });
  });

  it("reports each iteration under its own name", () => {
    const reported = [];
    const result = minimize(paraboloid, {
      optimizer,
      start,
      onIteration: (row) => reported.push(row),
    });
    expect(reported).toEqual(result.history.map((row) => ({ ...row, optimizer: name })));
    expect(reported.at(-1).iter).toBe(result.iterations);
    expect(result).toMatchObject({ optimizer: name, atBound: false });
  });

  it("reports non_finite when the objective is never finite", () => {
    const result = minimize(() => Number.NaN, { optimizer, start });
    expect(result).toMatchObject({
      status: "non_finite",
      score: Infinity,
      x: Float64Array.from(start),
    });
  });

  it("gives the same result through minimizeWithGradient", async () => {
    const options = { optimizer, start, bounds: { lower: 0 } };
    expect(await minimizeWithGradient(async (x) => paraboloid(x), options)).toEqual(
      minimize(paraboloid, options),
    );
  });

  it("takes the complex step", () => {
    const f = ([u, v]) => u.sub(1).pow(2).add(v.add(2).pow(2).mul(2));
    const result = minimize(f, { optimizer: create({ gradientMethod: "complex" }), start });
    expect(getMaxError(result.x, [1, -2])).toBeLessThan(1e-5);
  });

  it("runs the same asynchronously, with parallel gradients too", async () => {
    const f = omitGradient(paraboloid);
    const parallel = { optimizer: create({ gradientMethod: "parallel" }), start };
    expect(await minimizeAsync(async (x) => f(x), parallel)).toEqual(
      minimize(f, { optimizer, start }),
    );
    expect(() => minimize(f, parallel)).toThrow(/"parallel".*minimizeAsync/);
  });
});

describe("minimize", () => {
  it("prefers an analytic gradient to differences", () => {
    const gradient = (x) => paraboloid(x).gradient;
    const result = minimize(omitGradient(paraboloid), {
      optimizer: gd({ maxIter: 10 }),
      start,
      gradient,
    });
    expect(result.evaluations).toBe(11);
  });

  it("starts from the best candidate in any dimension", () => {
    const optimizer = gd({ maxIter: 0, nTries: 5, initRange: [-2, 2] });
    expect([...minimize(paraboloid, { optimizer, dimension: 2 }).x]).toEqual([-1, -1]);
  });

  it("lets an objective reuse its gradient's buffer", () => {
    const gradient = new Float64Array(2);
    const bufferReusingObjective = (x) => {
      gradient.set(paraboloid(x).gradient);
      return { value: paraboloid(x).value, gradient };
    };
    expect(minimize(bufferReusingObjective, { start })).toEqual(minimize(paraboloid, { start }));
  });

  it.each([
    [{ start: [1, Number.NaN] }, /start\[1\] is NaN/],
    [{ start, bounds: { lower: [0] } }, /start gives 2 coordinates, but lower gives 1/],
    [{ start, bounds: { lower: 1, upper: 0 } }, /lower\[0\] is 1, above/],
    [{ start, bounds: { lower: Number.NaN } }, /lower must be/],
    [{ start, gradient: () => [1] }, /gradient has 1 values; expected 2/],
    [{ start, optimizer: "newton" }, /unknown optimizer "newton". Valid names: gd/],
    [{ start, x0: start }, /unknown option "x0"/],
    [{ optimizer: "grid" }, /needs axes or bounds/],
    [{ optimizer: grid({ axes: [[1]] }), bounds: { lower: 2 } }, /no value of axes\[0\]/],
    [{ optimizer: "grid", dimension: 9, bounds: { lower: 0, upper: 1 } }, /the limit is/],
  ])("rejects bad input, case %#", (options, message) => {
    expect(() => minimize(omitGradient(paraboloid), options)).toThrow(message);
  });
});

describe("grid", () => {
  it("spans the bounds when it has no axes, and reports a best point on its edge", () => {
    const bounds = { lower: [0, -1], upper: [2, 1] };
    const result = minimize(paraboloid, { optimizer: grid({ points: 5 }), bounds });
    expect(result).toMatchObject({ x: Float64Array.of(1, -1), evaluations: 25, atBound: true });
  });

  it("skips non-finite points", () => {
    const result = minimize(([x]) => Math.sqrt(x), { optimizer: grid({ axes: [[-1, 4, 9]] }) });
    expect(result.history.map(({ score }) => score)).toEqual([Infinity, 2, 3]);
    expect(result).toMatchObject({ score: 2, status: "completed" });
  });
});

describe("minimizeAsync", () => {
  it("gives parallel gradients and grids to a caller's batch", async () => {
    const f = omitGradient(paraboloid);
    const batch = vi.fn(async (points) => points.map(f));
    await minimizeAsync(f, {
      optimizer: gd({ gradientMethod: "parallel", maxIter: 1 }),
      start,
      batch,
    });
    await minimizeAsync(f, {
      optimizer: grid({
        axes: [
          [1, 2, 3],
          [4, 5],
        ],
      }),
      batch,
    });
    expect(batch.mock.calls.map(([points]) => points.length)).toEqual([4, 4, 6]);
  });

  it("minimizes a module's export, to the same result on any number of threads", async () => {
    const run = (threads) => {
      const optimizer = lbfgs({ gradientMethod: "parallel", threads });
      return minimizeAsync({ module, export: "paraboloid" }, { optimizer, start });
    };
    const result = await run(2);
    expect(getMaxError(result.x, [1, -2])).toBeLessThan(1e-6);
    expect(result).toEqual(await run(1));
  });

  it("distributes a grid over a module's export between threads", async () => {
    const options = { optimizer: grid({ axes: [[1, 2, 3, 4]] }), threads: 2 };
    const { history } = await minimizeAsync({ module, export: "thread" }, options);
    expect(new Set(history.map(({ score }) => score)).size).toBe(2);
  });

  it("lets a timer abort a synchronous objective", async () => {
    const optimizer = gd({ maxIter: 1e9, tol: 0 });
    const pending = minimizeAsync(([x]) => x, { optimizer, signal: AbortSignal.timeout(10) });
    await expect(pending).rejects.toMatchObject({ name: "TimeoutError" });
  });

  it("makes no call after an abort", async () => {
    const controller = new AbortController();
    const f = vi.fn(paraboloid);
    const options = { optimizer: "gd", start, signal: controller.signal };
    const pending = minimizeAsync(f, { ...options, onIteration: () => controller.abort() });
    await expect(pending).rejects.toMatchObject({ name: "AbortError" });
    expect(f).toHaveBeenCalledTimes(2);
  });
});
