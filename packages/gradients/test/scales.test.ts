import { checkGradient, gradient } from "@tunekit/gradients";
import { Random } from "@tunekit/linalg";
import { describe, expect, it, vi } from "vitest";

/** A smooth objective with a random multiplier, offset and unit for each coordinate. */
function createProblem(seed) {
  const random = new Random(seed);
  const drawScale = (decades) => 10 ** (decades * (2 * random.uniform() - 1));
  const units = Array.from({ length: 1 + random.drawInteger(3) }, () => drawScale(12));
  const multiplier = drawScale(100);
  const offset = seed % 2 ? 0 : 1e4 * drawScale(4);
  const x = units.map(
    (unit) => unit * [0, 1e-9, 1, -1][random.drawInteger(4)] * (0.5 + random.uniform()),
  );
  return {
    x,
    f: (point) => multiplier * point.reduce((sum, v, i) => sum + Math.exp(v / units[i]), offset),
    expected: x.map((v, i) => (multiplier * Math.exp(v / units[i])) / units[i]),
  };
}

describe("at random scales", () => {
  it.each([
    ["central", 1e-3],
    ["forward", 1e-2],
  ])("%s differences have a relative error below %d", (method, tolerance) => {
    for (let seed = 0; seed < 300; seed++) {
      const { f, x, expected } = createProblem(seed);
      for (const [i, actual] of gradient(f, x, { method }).entries()) {
        expect(Math.abs(actual / expected[i] - 1), `seed ${seed}`).toBeLessThan(tolerance);
      }
    }
  });

  it("checkGradient passes the true gradient, and finds an error of 1% in any coordinate", () => {
    for (let seed = 0; seed < 300; seed++) {
      const { f, x, expected } = createProblem(seed);
      const index = seed % x.length;
      expect(checkGradient(f, expected, x).ok, `seed ${seed}`).toBe(true);
      const check = checkGradient(f, expected.with(index, 1.01 * expected[index]), x);
      expect(check, `seed ${seed}`).toMatchObject({ ok: false, index });
    }
  });
});

it.each([
  ["a large offset", (x) => 1e10 + x * x, 1, 2, 1e-5],
  ["cancellation", (x) => 1e10 + x * x - 1e10, 1.1, 2.2, 1e-5],
  ["a tiny coordinate", (x) => Math.log(x), 1e-30, 1e30, 1e-6],
  ["a tiny length scale at 0", (x) => Math.tanh(1e9 * x), 0, 1e9, 1e-5],
  ["a timestamp", Math.sin, 1.7e9, Math.cos(1.7e9), 1e-5],
  ["a nearby singularity", (x) => Math.log(x - 1), 1 + 2 ** -30, 2 ** 30, 1e-5],
  ["a single-precision input", (x) => (Math.fround(x) - 3) ** 2, 10.1, 14.2, 1e-5],
  ["a single-precision value", (x) => Math.fround(Math.exp(x)), 1.1, Math.exp(1.1), 1e-3],
  ["four decimals", (x) => Number((x * x).toFixed(4)), 1.3, 2.6, 1e-2],
  ["noise", (x) => x * x + 1e-6 * Math.sin(1e12 * x * x), 1.3, 2.6, 1e-3],
  ["a nearby hinge", (x) => 5 + Math.max(0, x), -1, 0, 0],
  ["a constant value", () => 5, 1, 0, 0],
])("differentiates an objective with %s", (_, f, x, expected, tolerance) => {
  const [actual] = gradient(([value]) => f(value), [x]);
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(tolerance * Math.abs(expected));
});

it("uses an explicit eps as given", () => {
  const f = vi.fn(([x]) => 1e10 + x * x);
  expect([...gradient(f, [1], { eps: 1e-9 })]).toEqual([0]);
  expect(f.mock.calls.map(([[x]]) => x)).toEqual([1 + 1e-9, 1 - 1e-9]);
});

it("finds a wrong derivative beside a much larger one", () => {
  const f = ([x, y]) => 1e6 * x + y * y;
  expect(checkGradient(f, ([, y]) => [1e6, -2 * y], [1, 1])).toMatchObject({ ok: false, index: 1 });
  expect(checkGradient(f, ([, y]) => [1e6, 2 * y], [1, 1]).ok).toBe(true);
});
