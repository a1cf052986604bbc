import { Random } from "@tunekit/linalg";
import { adam, gd, lbfgs, minimize, momentum } from "@tunekit/optimizers";
import { describe, expect, it, vi } from "vitest";
import { rosenbrock } from "./objectives.js";

/** Deterministic noise in [−1, 1) that depends on every bit of `x`. */
function getNoise(x) {
  let hash = 1;
  for (const word of new Int32Array(Float64Array.from(x).buffer)) {
    hash = Math.imul(hash ^ word, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash / 2 ** 31;
}

/** Smooth functions of u with minimum 0 at u = 0. */
const SHAPES = {
  quadratic: (u) => ({
    value: u.reduce((sum, v) => sum + v * v, 0) + u.reduce((sum, v) => sum + v) ** 2,
    gradient: u.map((v) => 2 * v + 2 * u.reduce((sum, w) => sum + w)),
  }),
  exponential: (u) => ({
    value: u.reduce((sum, v) => sum + Math.expm1(v) - v, 0),
    gradient: u.map(Math.expm1),
  }),
  rosenbrock: (u) => rosenbrock(u.map((v) => v + 1)),
};

/** A shape with a random multiplier, offset and unit for each coordinate, and sometimes bounds. */
function createProblem(shape, seed, isAnalytic) {
  const random = new Random(seed);
  const drawScale = (decades) => 10 ** (decades * (2 * random.uniform() - 1));
  const units = Float64Array.from({ length: 2 + random.drawInteger(2) }, () =>
    drawScale(seed % 3 ? 10 : 0),
  );
  const multiplier = drawScale(40);
  const offset = seed % 2 ? 0 : 1e4 * drawScale(4);
  const centers = units.map(() => 0.3 + 0.6 * random.uniform());
  const toUnits = (x) => x.map((value, i) => value / units[i] - centers[i]);
  const f = (x) => {
    const { value, gradient } = SHAPES[shape](toUnits(x));
    const score = multiplier * (offset + value);
    if (!isAnalytic) return score;
    return { value: score, gradient: gradient.map((g, i) => (multiplier * g) / units[i]) };
  };
  const start = units.map((unit) => (random.drawInteger(3) ? 2 * unit * random.uniform() : 0));
  const bounds = seed % 5 ? undefined : { lower: 0, upper: units.map((unit) => 4 * unit) };
  const getError = (x) => Math.max(...toUnits(x).map(Math.abs));
  // The score resolves a minimizer only to the square root of its rounding error.
  return { f, start, bounds, getError, tolerance: 1e-3 + 30 * Math.sqrt(offset * Number.EPSILON) };
}

describe.each(Object.keys(SHAPES))("a %s objective at random scales", (shape) => {
  it.each([false, true])("is minimized by L-BFGS (analytic gradient: %s)", (isAnalytic) => {
    const failures = [];
    for (let seed = 0; seed < 100; seed++) {
      const { f, start, bounds, getError, tolerance } = createProblem(shape, seed, isAnalytic);
      const { x, status } = minimize(f, { start, bounds });
      const error = getError(x);
      if (status !== "converged" || !(error < tolerance)) failures.push({ seed, status, error });
    }
    expect(failures).toEqual([]);
  });

  it.each([gd, momentum, adam])("is reported converged by %o only at its minimizer", (create) => {
    for (let seed = 0; seed < 30; seed++) {
      const { f, start, bounds, getError, tolerance } = createProblem(shape, seed, seed % 4 < 2);
      const { x, status } = minimize(f, {
        start,
        bounds,
        optimizer: create({ learningRate: 0.1 }),
      });
      if (status === "converged") expect(getError(x), `seed ${seed}`).toBeLessThan(tolerance);
    }
  });
});

const CASES = [
  ["a large offset", ([x]) => 1e10 + (x - 3) ** 2, [0], [3], 2e-4],
  ["a distant minimizer", ([x]) => (x - 1e10) ** 2, [0], [1e10], 1e-7],
  ["a tiny coordinate", ([x]) => Math.log(x / 2e-8) ** 2, [1e-8], [2e-8], 1e-6, { lower: 1e-12 }],
  ["a tiny minimizer", ([x]) => Math.log(x / 2e-8) ** 2, [1], [2e-8], 1e-6, { lower: 1e-12 }],
  ["a tiny multiplier", ([x]) => 1e-9 * (x - 1) ** 2, [0], [1], 1e-6],
  ["unequal weights", ([x, y]) => 1e12 * (x - 1) ** 2 + 1e-12 * (y - 5) ** 2, [0, 0], [1, 5], 1e-4],
  ["a steep start", ([x, y]) => Math.cosh(x - 1) + (y - 5) ** 2, [50, 0], [1, 5], 1e-6],
  ["a timestamp", ([x]) => Math.hypot(1, x - 1.7e9), [1.7e9 + 20], [1.7e9], 1e-12],
  ["a single-precision input", ([x]) => (Math.fround(x) - 3) ** 2, [10], [3], 1e-6],
  ["a single-precision score", ([x]) => 0.1 * Math.fround(7 + (x - 3) ** 2), [10], [3], 2e-3],
  ["a score with four decimals", ([x]) => Number(((x - 3) ** 2).toFixed(4)), [10.1], [3], 2e-2],
  ["noise", (x) => (x[0] - 3) ** 2 + (x[1] - 1) ** 2 + 1e-6 * getNoise(x), [9, 5], [3, 1], 1e-2],
  ["relative noise", (x) => (x[0] - 3) ** 2 * (1 + 1e-5 * getNoise(x)), [1000], [3], 1e-4],
  ["a start on the domain's edge", ([x]) => (x < 1 ? Number.NaN : (x - 2) ** 2), [1], [2], 1e-6],
];

describe.each(CASES)("an objective with %s", (_, f, start, minimizer, tolerance, bounds) => {
  const getError = (x) => Math.max(...minimizer.map((value, i) => Math.abs(x[i] / value - 1)));

  it("is minimized by default", () => {
    expect(getError(minimize(f, { start, bounds }).x)).toBeLessThan(tolerance);
  });

  it("is reported converged only at its minimizer, by every optimizer and gradient method", () => {
    for (const create of [lbfgs, gd, momentum, adam]) {
      for (const gradientMethod of ["central", "forward", "spsa"]) {
        const { x, status } = minimize(f, { start, bounds, optimizer: create({ gradientMethod }) });
        const label = `${create.name}, ${gradientMethod}`;
        if (status === "converged") expect(getError(x), label).toBeLessThan(10 * tolerance);
      }
    }
  });
});

describe.each([lbfgs, gd, momentum, adam])("%o", (create) => {
  it.each([
    ["the edge of a NaN region", ([x, y]) => (x < 1 ? Number.NaN : x * x + (y - 5) ** 2), [2, 0]],
    ["a kink", ([x, y]) => 10 * Math.abs(x - y + 4) + (x + y - 6) ** 2 / 100, [9, 2]],
  ])("is not reported converged at %s", (_, f, start) => {
    const { x, status } = minimize(f, { start, optimizer: create() });
    if (status === "converged") expect(Math.hypot(x[0] - 1, x[1] - 5)).toBeLessThan(1e-3);
  });

  it.each([1e-200, 1e-9, 1, 1e9, 1e200])("converges with the objective times %d", (multiplier) => {
    const optimizer = create(create === lbfgs ? {} : { learningRate: 0.1, maxIter: 1000 });
    const result = minimize(([x]) => multiplier * (x - 1) ** 2, { start: [0], optimizer });
    expect(result.status).toBe("converged");
    expect(result.x[0]).toBeCloseTo(1, 6);
  });

  it("converges at a start that is stationary, and on a constant", () => {
    for (const f of [([x, y]) => 5 + (x - 1) ** 2 + Math.exp(y) - y, () => 5]) {
      expect(minimize(f, { start: [1, 0], optimizer: create() }).status).toBe("converged");
    }
  });

  it("uses an explicit tol as given", () => {
    const result = minimize(([x]) => 1e-9 * (x - 1) ** 2, {
      start: [0],
      optimizer: create({ tol: 1e-7 }),
    });
    expect(result.status).toBe("converged");
    expect(result.iterations).toBeLessThan(2);
  });
});

it("tests stationarity at the scale of the minimizer, not of the starting candidates", () => {
  const units = [1e-8, 1e-4];
  const f = (x) => {
    const { value, gradient } = rosenbrock(x.map((coordinate, i) => coordinate / units[i]));
    return { value, gradient: gradient.map((derivative, i) => derivative / units[i]) };
  };
  const { x, status } = minimize(f, { dimension: 2 });
  expect(status).toBe("converged");
  expect(x[0] / units[0]).toBeCloseTo(1, 4);
});

it.each([1e5, -1e6])("follows a narrow valley from a start at %d", (coordinate) => {
  const start = [coordinate, Math.abs(coordinate)];
  const { x, status } = minimize(rosenbrock, { start, optimizer: lbfgs({ maxIter: 10_000 }) });
  expect(status).toBe("converged");
  expect(x[0]).toBeCloseTo(1, 4);
});

it("does not report a point as converged because a higher point is stationary", () => {
  const f = ([x]) => ({ value: Math.min(x * x, 1), gradient: [x * x < 1 ? 2 * x : 0] });
  const { x, status } = minimize(f, { start: [0.5], optimizer: gd({ learningRate: 100 }) });
  expect(status).toBe("converged");
  expect(Math.abs(x[0])).toBeLessThan(1e-6);
});

it.each([
  [{ lower: 100, upper: 1000 }, [190, 370, 550, 730, 910]],
  [{ lower: 100 }, [100, 175, 250, 325, 400]],
  [{ upper: -100 }, [-100, -175, -250, -325, -400]],
])("spreads the starting candidates inside %o", (bounds, candidates) => {
  const f = vi.fn(([x]) => (Math.abs(x) === 100 ? Number.NaN : (Math.abs(x) - 300) ** 2));
  const { x } = minimize(f, { bounds });
  expect(f.mock.calls.slice(0, 5).map(([[value]]) => Math.round(value))).toEqual(candidates);
  expect(Math.abs(x[0])).toBeCloseTo(300, 5);
});
