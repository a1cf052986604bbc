import { lbfgs, minimize } from "@tunekit/optimizers";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import {
  createQuadratic,
  getMaxError,
  omitGradient,
  rosenbrock,
  scaleObjective,
} from "./objectives.js";

const start = [-1.2, 1];

/** An ill-conditioned quadratic with a tridiagonal Hessian. */
function chain(x) {
  const weights = x.map((_, i) => 1 + (999 * i) / x.length);
  let { value, gradient } = createQuadratic({ weights, center: x.map((_, i) => 2 * Math.sin(i)) })(
    x,
  );
  for (let i = 1; i < x.length; i++) {
    const difference = x[i] - x[i - 1];
    value += 300 * difference ** 2;
    gradient[i] += 600 * difference;
    gradient[i - 1] -= 600 * difference;
  }
  return { value, gradient };
}

// The minima and counts are those of SciPy 1.18's L-BFGS-B, with ftol 1e-14 and gtol 1e-7.
it.each([
  ["Rosenbrock", rosenbrock, start, {}, 0, 45],
  ["Rosenbrock in 50", rosenbrock, Array(50).fill(-1.2), {}, 0, 331],
  [
    "bounded Rosenbrock",
    rosenbrock,
    Array(50).fill(-1.2),
    { lower: -2, upper: 0.8 },
    45.5968913569,
    198,
  ],
  ["a chain of 3,000", chain, Array(3000).fill(0), {}, 956205.409372, 90],
  ["a bounded chain", chain, Array(3000).fill(0), { lower: -1, upper: 1 }, 1066584.723906, 123],
])("solves %s in about SciPy's evaluations, or fewer", (_, f, start, bounds, minimum, count) => {
  const result = minimize(f, { start, bounds, optimizer: lbfgs({ maxIter: 1000 }) });
  expect(result.status).toBe("converged");
  expect(getMaxError([result.score], [minimum])).toBeLessThan(1e-10);
  expect(result.evaluations).toBeLessThan(1.15 * count);
});

it.each([1e-100, 1e-10, 1e12, 1e100])("finds the same minimum with the score times %d", (scale) => {
  const result = minimize(scaleObjective(rosenbrock, scale), { start });
  expect(result.status).toBe("converged");
  expect(getMaxError(result.x, [1, 1])).toBeLessThan(1e-6);
});

it.each(["central", "forward", "spsa"])("reaches the minimum on %s gradients", (gradientMethod) => {
  const optimizer = lbfgs({ gradientMethod, maxIter: 2000 });
  expect(
    getMaxError(minimize(omitGradient(rosenbrock), { start, optimizer }).x, [1, 1]),
  ).toBeLessThan(1e-3);
});

it("meets the optimality conditions of random convex problems in a box", async () => {
  const entry = fc.integer({ min: -30, max: 30 }).map((value) => value / 10);
  const row = fc.array(entry, { minLength: 7, maxLength: 7 });
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 9 }), (rows) => {
    const f = (x) => {
      let value = 0;
      const gradient = new Float64Array(6);
      for (const a of rows) {
        const residual = x.reduce((sum, at, i) => sum + at * a[i], 3 * a[6]);
        value += residual ** 2;
        for (let i = 0; i < 6; i++) gradient[i] += 2 * residual * a[i];
      }
      return { value, gradient };
    };
    const { x, status } = minimize(f, { dimension: 6, bounds: { lower: -1, upper: 0.5 } });
    const projected = f(x).gradient.map((slope, i) => Math.min(0.5, Math.max(-1, x[i] - slope)));
    expect(getMaxError(projected, x)).toBeLessThan(1e-4);
    expect(status).toBe("converged");
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each([
  ["an undefined region", ([x]) => x - Math.log(x), 30, 1],
  ["a kink", ([x]) => Math.abs(x - 0.3), 3, 0.3],
  ["a distant minimizer", ([x]) => (x - 1e8) ** 2, 0, 1e8],
  ["a nearby minimizer", ([x]) => 1e8 * (x - 1e-4) ** 2, 0, 1e-4],
  ["a concave start", ([x]) => -Math.exp(-x * x), 3, 0],
])("converges on %s", (_, f, from, minimum) => {
  expect(getMaxError(minimize(f, { start: [from] }).x, [minimum])).toBeLessThan(1e-6);
});

it("does not claim convergence on a wrong gradient or an unbounded objective", () => {
  const wrongSign = minimize(([x]) => x * x, { start: [1], gradient: ([x]) => [-2 * x] });
  expect(wrongSign).toMatchObject({ status: "stalled", score: 1 });
  expect(minimize(([x]) => x, { start: [0] }).status).not.toBe("converged");
});

it("respects maxEvaluations, maxIter and maxStep", () => {
  const run = (options) => minimize(rosenbrock, { start, optimizer: lbfgs(options) });
  expect(run({ maxEvaluations: 7 })).toMatchObject({ status: "max_evaluations", evaluations: 7 });
  expect(run({ maxIter: 3 })).toMatchObject({ status: "max_iterations", iterations: 3 });
  const { history, score } = run({ maxStep: 0.05 });
  const moves = history.slice(1).flatMap(({ x }, t) => [...x].map((at, i) => at - history[t].x[i]));
  expect(Math.max(...moves.map(Math.abs))).toBeLessThan(0.05 + 1e-12);
  expect(score).toBeLessThan(1e-12);
});

it("stops sooner under a loose scoreTol, within about that fraction of the minimum", () => {
  const run = (scoreTol) => minimize(chain, { dimension: 200, optimizer: lbfgs({ scoreTol }) });
  const [loose, tight] = [run(1e-5), run(undefined)];
  expect(loose.status).toBe("converged");
  expect(loose.evaluations).toBeLessThan(tight.evaluations / 2);
  expect(loose.score / tight.score).toBeLessThan(1 + 1e-4);
});
