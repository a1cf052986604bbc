import { readFileSync } from "node:fs";
import { Complex, checkGradient, gradient } from "@tunekit/gradients";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";

const reference = JSON.parse(
  readFileSync(new URL("fixtures/gradients.json", import.meta.url), "utf8"),
);

// The reference objectives in complex arithmetic, which serves the real methods as well.
const objectiveFactories = {
  quadratic:
    ({ weights, center, offset }) =>
    (z) =>
      z.reduce(
        (sum, v, i) => sum.add(v.sub(center[i]).pow(2).mul(weights[i])),
        new Complex(offset),
      ),
  rosenbrock:
    ({ a, b }) =>
    ([u, v]) =>
      u
        .sub(a)
        .pow(2)
        .add(v.sub(u.pow(2)).pow(2).mul(b)),
  expSin:
    ({ a, b }) =>
    ([u, v]) =>
      u.mul(a).exp().mul(v.mul(b).sin()).add(v.pow(3).mul(u)),
};
const toRealObjective = (f) => (x) => f(Array.from(x, (value) => new Complex(value))).re;
const sphere = (x) => x.reduce((sum, value) => sum + value * value, 0);

function expectNear(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) {
    expect(Math.abs(actual[i] - value) / Math.max(1, Math.abs(value))).toBeLessThan(tolerance);
  }
}

describe.each(reference.gradients)(
  "$objective at $x, eps $eps",
  ({ objective, x, eps, ...expected }) => {
    const spec = reference.objectives[objective];
    const f = objectiveFactories[spec.kind](spec);

    it.each(["central", "forward"])("matches kfc-procedure's %s difference", (method) => {
      expectNear([toRealObjective(f)(x)], [expected.score], 1e-9);
      expectNear(
        gradient(toRealObjective(f), x, { method, eps }),
        expected[method],
        eps < 1e-5 ? 1e-5 : 1e-9,
      );
    });

    it("matches its complex step, and is exact with the default step", () => {
      expectNear(gradient(f, x, { method: "complex", eps }), expected.complex, 1e-9);
      expectNear(gradient(f, x, { method: "complex" }), expected.analytic, 1e-13);
    });

    it("passes the analytic gradient in checkGradient", () => {
      expect(checkGradient(toRealObjective(f), expected.analytic, x).ok).toBe(true);
    });
  },
);

describe("gradient", () => {
  it.each([
    ["central", 8],
    ["forward", 5],
    ["spsa", 2],
  ])("costs %s %i calls in four dimensions", (method, calls) => {
    const f = vi.fn(sphere);
    gradient(f, [1, 2, 3, 4], { method });
    expect(f).toHaveBeenCalledTimes(calls);
  });

  it("keeps its accuracy at coordinates of any size above the step", async () => {
    const exponent = fc.integer({ min: -2, max: 100 });
    const property = fc.property(exponent, (e) => {
      expectNear([gradient(sphere, [10 ** e])[0] / 10 ** e], [2], 1e-6);
    });
    await fc.assert(property, { seed: 1 });
  });

  it.each(["central", "forward", "spsa"])("keeps %s probes inside the bounds", (method) => {
    const f = (x) => (x[0] < 0 || x[0] > 1 ? Number.NaN : 3 * x[0]);
    for (const at of [0, 1e-8, 1]) {
      expectNear(gradient(f, [at], { method, bounds: { lower: 0, upper: 1 } }), [3], 1e-6);
    }
  });

  it("is unaffected by an objective that changes its argument", () => {
    const x = new Float64Array([1, 2]);
    const mutatingObjective = (point) => [sphere(point), point.fill(9)][0];
    expectNear(gradient(mutatingObjective, x), [2, 4], 1e-6);
    expect([...x]).toEqual([1, 2]);
  });

  it.each([
    [sphere, [1, Number.NaN], {}, /x\[1\] is NaN/],
    [sphere, [], {}, /x is empty/],
    [sphere, [1], { method: "backward" }, /one of "central"/],
    [sphere, [1], { method: "parallel" }, /"parallel".*gradientAsync/],
    [sphere, [1], { eps: 0 }, /eps must be/],
    [sphere, [1], { epsilon: 1 }, /unknown option "epsilon"/],
    [sphere, [2], { bounds: { upper: 1 } }, /x\[0\] is 2, outside/],
    ["sphere", [1], {}, /must be a function/],
    [() => "1", [1], {}, /must return a number/],
    [async () => 1, [1], {}, /promise.*gradientAsync/],
    [(x) => Math.sqrt(x[1]), [1, 0], {}, /slope along x\[1\] is NaN/],
  ])("rejects bad input, case %#", (f, x, options, message) => {
    expect(() => gradient(f, x, options)).toThrow(message);
  });
});

describe("SPSA", () => {
  const x = [1, -2, 3, 0.5, 4, -1];

  it("draws its direction from the seed alone", () => {
    const draw = (seed) => gradient(sphere, x, { method: "spsa", seed });
    expect(draw(1)).toEqual(draw(1));
    expect(draw(1)).not.toEqual(draw(2));
    expect(draw(undefined)).toEqual(draw(undefined));
  });

  it("averages to the gradient", () => {
    const mean = new Float64Array(x.length);
    for (let seed = 0; seed < 4000; seed++) {
      for (const [i, g] of gradient(sphere, x, { method: "spsa", seed }).entries())
        mean[i] += g / 4000;
    }
    for (const [i, value] of x.entries()) expect(Math.abs(mean[i] - 2 * value)).toBeLessThan(0.6);
  });
});

describe("the complex step", () => {
  const method = "complex";

  it("costs one call per coordinate, with a step of 1e-20", () => {
    const f = vi.fn(([u, v]) => u.mul(v));
    expect([...gradient(f, [3, 5], { method })]).toEqual([5, 3]);
    expect(f.mock.calls.map(([z]) => z.map(({ im }) => im))).toEqual([
      [1e-20, 0],
      [0, 1e-20],
    ]);
  });

  it.each([
    ["a cube of a negative base", (z) => z.sub(1).pow(3), -2, 27],
    ["a negative power of one", (z) => z.pow(-2), -2, 0.25],
    ["atan", (z) => z.mul(2).atan(), 1, 0.4],
    ["asin", (z) => z.asin(), 0.6, 1.25],
    ["acos", (z) => z.acos(), 0.6, -1.25],
    ["acot", (z) => z.acot(), 2, -0.2],
    ["asec", (z) => z.asec(), 2, 1 / Math.sqrt(12)],
    ["acsc", (z) => z.acsc(), 2, -1 / Math.sqrt(12)],
    ["tanh at 356", (z) => z.tanh(), 356, 0],
    ["tanh at -800", (z) => z.tanh(), -800, 0],
    ["tanh", (z) => z.tanh(), Math.LN2, 0.64],
    ["coth", (z) => z.coth(), Math.LN2, -16 / 9],
    ["coth at 800", (z) => z.coth(), 800, 0],
    ["sech", (z) => z.sech(), Math.LN2, -0.48],
    ["sech at 800", (z) => z.sech(), 800, 0],
    ["csch", (z) => z.csch(), Math.LN2, -20 / 9],
    ["asinh", (z) => z.asinh(), -0.75, 0.8],
    ["acosh", (z) => z.acosh(), 1.25, 4 / 3],
    ["atanh", (z) => z.atanh(), 0.5, 4 / 3],
    ["log at 1e-30", (z) => z.log(), 1e-30, 1e30],
  ])("is exact for %s", (_, f, at, slope) => {
    expectNear(
      gradient(([z]) => f(z), [at], { method }),
      [slope],
      1e-14,
    );
  });

  it("rejects an objective that drops the imaginary part", () => {
    expect(() => gradient(([z]) => z.re ** 2, [1], { method })).toThrow(/returns Complex/);
    const dropped = ([u, v]) => new Complex(u.re - v.re);
    expect(() => gradient(dropped, [1, 1], { method })).toThrow(/drops the imaginary part/);
  });

  it("gives zero at a true stationary point", () => {
    const f = ([u, v]) => u.sub(1).pow(2).add(v.mul(v)).add(7);
    expect([...gradient(f, [1, 0], { method })]).toEqual([0, 0]);
  });
});

describe("checkGradient", () => {
  it.each([1e-30, 1, 1e30])("finds the wrong coordinate at scale %d", (scale) => {
    const f = (x) => scale * sphere(x);
    const trueGradient = (x) => x.map((value) => 2 * scale * value);
    const faultyGradient = (x) => trueGradient(x).with(1, 4.01 * scale);
    expect(checkGradient(f, trueGradient, [1, 2, 3]).ok).toBe(true);
    const check = checkGradient(f, faultyGradient, [1, 2, 3]);
    expect(check).toMatchObject({ ok: false, index: 1 });
    expect(check.error).toBeCloseTo(0.01 / 4.01, 6);
  });

  it("passes a zero gradient at a minimum, where differences show only their own error", () => {
    expect(checkGradient(([x]) => Math.exp(x) - x, [0], [0]).ok).toBe(true);
    expect(checkGradient(([x]) => x ** 3, [0], [0]).ok).toBe(true);
  });

  it("rejects a gradient of the wrong length", () => {
    expect(() => checkGradient(sphere, [1], [1, 2])).toThrow(/has 1 values; expected 2/);
  });
});
