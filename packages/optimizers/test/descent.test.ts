import { adam, descent, gd, minimize, momentum } from "@tunekit/optimizers";
import { describe, expect, it } from "vitest";
import { createQuadratic, getMaxError, omitGradient, scaleObjective } from "./objectives.js";

const paraboloid = createQuadratic({ weights: [1, 2], center: [1, -2] });
const start = [3, 3];

describe("schedules", () => {
  const getRates = (schedule) => {
    const optimizer = gd({ schedule, learningRate: 1e-3, normalizeStep: false, maxIter: 4 });
    return minimize(paraboloid, { optimizer, start }).history.map(({ lr }) => 1000 * lr);
  };

  it.each([
    ["inverse", [1, 1 / 2, 1 / 3, 1 / 4]],
    ["inverse_sqrt", [1, Math.SQRT1_2, 3 ** -0.5, 1 / 2]],
    ["linear_decay", [1, 0.75, 0.5, 0.25]],
    ["exp_decay", [1, 10 ** -0.5, 0.1, 10 ** -1.5]],
    ["cosine", [1, 0.5 + Math.SQRT1_2 / 2, 0.5, 0.5 - Math.SQRT1_2 / 2]],
    [(t, maxIter) => maxIter - t, [4, 3, 2, 1]],
  ])("decay under %s", (schedule, expected) => {
    expect(getMaxError(getRates(schedule), expected)).toBeLessThan(1e-12);
  });

  it("must be known, and must give a rate", () => {
    expect(() => gd({ schedule: "cubic" })).toThrow(/one of "constant", "linear".*"cubic"/);
    expect(() => getRates(() => -1)).toThrow(/schedule\(0\) must be .* at least 0, but is -1/);
  });

  it("never put a non-finite number in the result, however they grow", () => {
    const result = minimize(paraboloid, {
      optimizer: gd({ schedule: "exp", maxIter: 1000 }),
      start,
    });
    const numbers = result.history.flatMap(({ x, grad, ...row }) => [
      ...x,
      ...grad,
      ...Object.values(row),
    ]);
    expect(numbers.every(Number.isFinite)).toBe(true);
    expect(result.status).toBe("non_finite");
    expect(result.score).toBeLessThan(paraboloid(start).value);
  });
});

describe("options", () => {
  it.each([gd, momentum, adam])("give %o steps that ignore the objective's units", (create) => {
    const path = (scale) =>
      minimize(scaleObjective(paraboloid, scale), { optimizer: create({ maxIter: 20 }), start }).x;
    expect(getMaxError(path(1e6), path(1))).toBeLessThan(1e-8);
    expect(getMaxError(path(1), start)).toBeGreaterThan(0.01);
  });

  it("include Adam's epsilon", () => {
    const optimizer = adam({ learningRate: 1, epsilon: 4, maxIter: 1 });
    expect(
      getMaxError(minimize(paraboloid, { optimizer, start }).x, [3 - 4 / 8, 3 - 20 / 24]),
    ).toBeLessThan(1e-12);
  });

  it.each([
    [momentum, { momentum: 1 }],
    [momentum, { momentum: -0.1 }],
    [adam, { beta1: 1 }],
    [adam, { beta2: 1.5 }],
    [adam, { epsilon: 0 }],
    [gd, { learningRate: 0 }],
    [gd, { maxIter: 1.5 }],
    [gd, { initRange: [3, 1] }],
    [gd, { momentum: 0.9 }],
  ])("are checked by %o: %o", (create, options) => {
    expect(() => create(options)).toThrow(Object.keys(options)[0]);
  });
});

describe("repair", () => {
  const optimizer = gd({ learningRate: 2, normalizeStep: false });

  it.each([Number.NaN, Infinity, -Infinity])("repairs to 0.95·x from a score of %d", (bad) => {
    const f = ([x]) => (x < 0 ? bad : (x - 1) ** 2);
    const result = minimize(f, { optimizer, start: [4] });
    expect(result.history[0].x[0]).toBe(3.8);
    expect(result.status).toBe("converged");
    expect(result.x[0]).toBeCloseTo(1, 6);
  });

  it.each([Number.NaN, Infinity])("recovers from a gradient of %d", (bad) => {
    const gradient = ([x]) => [x < 0 ? bad : 2 * (x - 1)];
    const result = minimize(([x]) => (x - 1) ** 2, { optimizer, gradient, start: [4] });
    expect(result.history[0].x[0]).toBe(3.8);
    expect(result.x[0]).toBeCloseTo(1, 6);
  });

  it.each([Number.NaN, Infinity])("reports non_finite when every step is to %d", (bad) => {
    const result = minimize(paraboloid, {
      optimizer: descent({ step: () => ({ x: [bad, 0] }) }),
      start,
    });
    expect([...result.history[0].x]).toEqual([0.95 * 3, 0.95 * 3]);
    expect(result).toMatchObject({ status: "non_finite", iterations: 20 });
  });
});

describe("SPSA", () => {
  const sphere = omitGradient(createQuadratic({ weights: [1, 1], center: [0, 0] }));
  const run = (seed) =>
    minimize(sphere, { optimizer: gd({ gradientMethod: "spsa", learningRate: 0.5, seed }), start });

  it("is reproducible from its seed", () => {
    const from = (seed) => {
      const optimizer = gd({ gradientMethod: "spsa", maxIter: 30, seed });
      return minimize(omitGradient(paraboloid), { optimizer, start }).x;
    };
    expect(from(5)).toEqual(from(5));
    expect(from(5)).not.toEqual(from(6));
  });

  it("does not report convergence on a direction along a contour", () => {
    for (let seed = 0; seed < 10; seed++) expect(run(seed).score).toBeLessThan(1e-10);
  });
});

describe("a user's rule", () => {
  it("gets its own state back, and may change its arguments", () => {
    const counting = {
      step: (x, _lr, grad, count = 1) => ({ x: x.fill(count), state: count + grad.fill(1)[0] }),
    };
    const { history } = minimize(paraboloid, {
      optimizer: descent(counting, { maxIter: 3 }),
      start,
    });
    expect(history.map(({ x }) => x[0])).toEqual([1, 2, 3]);
    expect(history.map(({ grad }) => grad[0])).toEqual([0, 2, 4]);
  });

  it("must return a point of the same length", () => {
    const optimizer = { step: () => ({ x: [1] }) };
    expect(() => minimize(paraboloid, { optimizer, start })).toThrow(
      /update rule has 1 values; expected 2/,
    );
  });
});
