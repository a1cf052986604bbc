import { SparseMatrix } from "@tunekit/linalg";
import {
  elasticNet,
  groupL1,
  l1,
  multinomialLoss,
  Problem,
  solve,
  weightedL1,
} from "@tunekit/solvers";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { computeLossGradient, createDataset } from "./support.js";

const createGroups = (count, size) =>
  Array.from({ length: Math.ceil(count / size) }, (_, g) =>
    Array.from({ length: Math.min(size, count - g * size) }, (_, k) => g * size + k),
  );

/** Solves one random problem, and checks the optimality conditions from their definition. */
function checkKktConditions({
  rows,
  columns,
  seed,
  datafitName,
  penaltyName,
  alphaRatio,
  isSparse,
  fitIntercept,
  nonNegative,
  zeroFraction,
}) {
  const data = createDataset(rows, columns, seed, zeroFraction);
  const groups = createGroups(columns, penaltyName === "group" ? 3 : 1);
  const rho = { net: 0.4, ridge: 0 }[penaltyName] ?? 1;
  const penalty =
    { l1, weighted: weightedL1, group: () => groupL1({ groups }) }[penaltyName]?.() ??
    elasticNet({ rho });
  const problem = new Problem({
    X: isSparse ? SparseMatrix.fromRows(data.X) : data.X,
    y: data[datafitName],
    datafit: datafitName === "multinomial" ? multinomialLoss({ classes: 3 }) : datafitName,
    sampleWeight: data.weights,
    penalty,
    fitIntercept,
    nonNegative,
  });
  const alpha = alphaRatio * (rho === 0 ? 1 : problem.alphaMax || 1);
  const strengths = groups.map(
    (group, g) =>
      alpha * (penaltyName === "weighted" ? 0.5 + (g % 3) / 2 : Math.sqrt(group.length)),
  );
  const solution = solve(problem, penaltyName === "weighted" ? strengths : alpha);
  expect(solution.status).toBe("converged");
  expect(solution.dualGap).toBeLessThanOrEqual(solution.tolerance);

  const gradient = computeLossGradient(
    datafitName,
    data.X,
    data[datafitName],
    data.weights,
    solution,
  );
  let maxViolation = fitIntercept
    ? Math.max(...gradient.intercepts.map(Math.abs))
    : Math.abs(solution.intercept);
  for (let first = 0; first < solution.coef.length; first += columns) {
    for (const [g, group] of groups.entries()) {
      const w = group.map((j) => solution.coef[first + j]);
      const negativeGradient = group.map(
        (j, k) => -gradient.coef[first + j] - strengths[g] * (1 - rho) * w[k],
      );
      const feasible = negativeGradient.map((value, k) =>
        nonNegative && w[k] === 0 ? Math.max(0, value) : value,
      );
      const size = Math.hypot(...w);
      const threshold = strengths[g] * rho;
      const violation =
        size > 0
          ? Math.hypot(...feasible.map((value, k) => value - (threshold * w[k]) / size))
          : Math.hypot(...feasible) - threshold;
      maxViolation = Math.max(maxViolation, violation, nonNegative ? -Math.min(...w) * 1e9 : 0);
    }
  }
  expect(maxViolation).toBeLessThan(3e-6);
}

const createProblemArbitrary = (sizes) =>
  fc.record({
    seed: fc.nat(1e6),
    datafitName: fc.constantFrom("squared", "logistic", "multinomial"),
    penaltyName: fc.constantFrom("l1", "net", "ridge", "weighted", "group"),
    alphaRatio: fc.constantFrom(0.7, 0.2, 0.03),
    isSparse: fc.boolean(),
    fitIntercept: fc.boolean(),
    nonNegative: fc.boolean(),
    ...sizes,
  });

it("every datafit and penalty meets its KKT conditions on small problems", async () => {
  const sizes = { rows: fc.integer({ min: 4, max: 40 }), columns: fc.integer({ min: 1, max: 40 }) };
  await fc.assert(fc.property(createProblemArbitrary(sizes), checkKktConditions), {
    seed: 1,
    numRuns: 250,
  });
});

it("the KKT conditions hold on wide problems, which use screening and candidate sets", async () => {
  const sizes = { rows: fc.constantFrom(33, 40), columns: fc.constantFrom(1001, 1200) };
  await fc.assert(fc.property(createProblemArbitrary(sizes), checkKktConditions), {
    seed: 2,
    numRuns: 16,
    endOnFailure: true,
  });
});

it("the KKT conditions hold on large sparse supports, whose Hessian is matrix-free", async () => {
  const sizes = {
    rows: fc.constant(500),
    columns: fc.constant(400),
    zeroFraction: fc.constant(0.98),
    isSparse: fc.constant(true),
  };
  await fc.assert(fc.property(createProblemArbitrary(sizes), checkKktConditions), {
    seed: 3,
    numRuns: 14,
    endOnFailure: true,
  });
});

it.each(["squared", "logistic", "multinomial"])(
  "the duality gap bounds the suboptimality of a truncated %s solve",
  (datafitName) => {
    const data = createDataset(30, 50, 4);
    const datafit = datafitName === "multinomial" ? multinomialLoss({ classes: 3 }) : datafitName;
    for (const penalty of [
      l1(),
      elasticNet({ rho: 0.5 }),
      groupL1({ groups: createGroups(50, 5) }),
    ]) {
      const problem = new Problem({ X: data.X, y: data[datafitName], datafit, penalty });
      const alpha = problem.alphaMax / 30;
      const minObjective = solve(problem, alpha).objective;
      for (const maxIter of [1, 2, 4, 8, 16]) {
        const { objective, dualGap } = solve(problem, alpha, { maxIter });
        expect(objective - minObjective).toBeLessThanOrEqual(dualGap + 1e-14);
      }
    }
  },
);

it("screening does not exclude non-negative coefficients after a warm start", () => {
  const { X, squared: y } = createDataset(40, 1200, 1);
  const problem = new Problem({ X, y, nonNegative: true });
  // Sparse input is never screened.
  const sparse = new Problem({ X: SparseMatrix.fromRows(X), y, nonNegative: true });
  let x0 = solve(problem, sparse.alphaMax / 2).coef;
  for (const alphaRatio of [1.5, 0.5, 0.2]) {
    const alpha = alphaRatio * sparse.alphaMax;
    const { coef, objective } = solve(problem, alpha, { x0 });
    expect(objective).toBeCloseTo(solve(sparse, alpha).objective, 8);
    x0 = coef;
  }
});
