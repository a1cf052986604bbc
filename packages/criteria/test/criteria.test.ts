import {
  CrossVal,
  HeldOutLogistic,
  HeldOutLoss,
  HeldOutMSE,
  oneStandardError,
  Sure,
} from "@tunekit/criteria";
import { Random, SparseMatrix } from "@tunekit/linalg";

import {
  elasticNet,
  groupL1,
  implicit,
  implicitForward,
  l1,
  multinomialLoss,
  Problem,
  solve,
  weightedL1,
} from "@tunekit/solvers";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createDataset, expectClose } from "./support.js";

const data = createDataset({ rows: 40, columns: 8, seed: 1 });
const fold = { train: [...data.y.keys()].slice(0, 30), val: [...data.y.keys()].slice(30) };

describe("hypergradients", () => {
  const penalties = {
    l1,
    pair: elasticNet,
    ridge: () => elasticNet({ rho: 0 }),
    weightedL1,
    group: () =>
      groupL1({
        groups: [
          [0, 1, 2],
          [3, 4],
        ],
      }),
  };

  async function checkFiniteDifferences({
    seed,
    datafitName,
    penaltyName,
    isSparse,
    rows = 36,
    columns = 7,
    zeroFraction = 0.2,
    ...flags
  }) {
    const random = new Random(seed);
    const source = createDataset({ rows, columns, seed, correlation: 0.4 });
    const X = source.X.map((row) =>
      row.map((x, j) => (random.uniform() < zeroFraction ? 0 : (1 + (j % 3)) * x + 1)),
    );
    const toClass = (y) =>
      datafitName === "logistic" ? Math.sign(y) : Number(y > -1) + Number(y > 1);
    const problem = new Problem({
      X: isSparse ? SparseMatrix.fromRows(X) : X,
      y: datafitName === "squared" ? source.y : source.y.map(toClass),
      datafit: datafitName === "multinomial" ? multinomialLoss({ classes: 3 }) : datafitName,
      penalty: penalties[penaltyName](),
      sampleWeight: source.y.map(() => 0.5 + random.uniform()),
      ...flags,
    });
    const alphaScale = penaltyName === "ridge" ? 0.3 : 0.2 * problem.alphaMax || 1;
    const alphas = Array.from(
      { length: problem.alphaLength ?? 1 },
      () => alphaScale * (0.5 + random.uniform()),
    );
    const direction = alphas.map((alpha) => alpha * random.normal());
    const getAlpha = (step) => {
      const shifted = alphas.map((alpha, i) => alpha + step * direction[i]);
      return problem.alphaLength ? shifted : shifted[0];
    };
    const criterion = CrossVal.kfold(rows, { k: 3, base: HeldOutLoss });
    const computeValue = (step) => criterion.value(problem, getAlpha(step), { tol: 0 });
    const difference = ((await computeValue(1e-4)) - (await computeValue(-1e-4))) / 2e-4;
    for (const method of [implicit, implicitForward]) {
      const { hypergrad, status } = await criterion.valueAndHypergrad(problem, getAlpha(0), {
        hypergrad: method,
      });
      const slope = direction.reduce((sum, d, i) => sum + d * (hypergrad[i] ?? hypergrad), 0);
      expect(status).toBe("converged");
      expect(Math.abs(slope - difference)).toBeLessThan(2e-4 * (1 + Math.abs(difference)));
    }
  }

  const problemArbitraries = {
    seed: fc.nat(1e6),
    datafitName: fc.constantFrom("squared", "logistic", "multinomial"),
    penaltyName: fc.constantFrom(...Object.keys(penalties)),
    isSparse: fc.boolean(),
    fitIntercept: fc.boolean(),
    standardize: fc.boolean(),
    nonNegative: fc.boolean(),
  };

  it("agree with finite differences", () =>
    fc.assert(fc.property(fc.record(problemArbitraries), checkFiniteDifferences), {
      seed: 1,
      numRuns: 60,
      endOnFailure: true,
    }));

  it.each([
    ["squared", "l1", { isSparse: true, rows: 900, columns: 600, zeroFraction: 0.99 }],
    ["multinomial", "ridge", { rows: 90, columns: 26 }],
    ["logistic", "ridge", { rows: 30, columns: 300 }],
    ["squared", "ridge", { rows: 30, columns: 300, standardize: true }],
  ])("agree with finite differences on a large %s %s support", (datafitName, penaltyName, sizes) =>
    checkFiniteDifferences({ seed: 3, datafitName, penaltyName, ...sizes }),
  );
});

describe("CrossVal", () => {
  const problem = new Problem(data);

  it("reports the mean of its folds, and the last fold's coefficients", async () => {
    const criterion = CrossVal.kfold(40);
    const foldResults = await Promise.all(
      criterion.folds.map((fold) => new HeldOutMSE(fold).valueAndHypergrad(problem, 0.1)),
    );
    const computeMean = (key) =>
      foldResults.reduce((sum, foldResult) => sum + foldResult[key], 0) / 5;
    const result = await criterion.valueAndHypergrad(problem, 0.1, { x0: "ignored" });
    expectClose(
      [result.value, result.hypergrad],
      [computeMean("value"), computeMean("hypergrad")],
      1e-10,
    );
    expectClose(result.coef, foldResults[4].coef, 1e-10);
    const sumOfSquares = foldResults.reduce(
      (sum, { value }) => sum + (value - result.value) ** 2,
      0,
    );
    expectClose(result.standardError, Math.sqrt(sumOfSquares / 20), 1e-9);
  });

  it("passes tol, and with warmStart each fold's own last solution, to a user's solver", async () => {
    const calls = [];
    const solver = (slice, alpha, options) => {
      const copy = new Problem({ X: slice.X, y: slice.y });
      const { coef, intercept } = solve(copy, alpha);
      calls.push({ ...options, coef });
      return { coef, intercept, dualGap: calls.length === 4 ? 0.5 : 0 };
    };
    const criterion = CrossVal.kfold(40, { k: 3, warmStart: true });
    await criterion.value(problem, 0.3, { solver });
    const result = await criterion.valueAndHypergrad(problem, 0.2, { solver, tol: 1e-9 });
    expect(calls.map(({ x0 }) => x0)).toEqual([
      undefined,
      undefined,
      undefined,
      ...calls.slice(0, 3).map(({ coef }) => coef),
    ]);
    expect([calls[5].tol, result.innerDualGap]).toEqual([1e-9, 0.5]);
    expectClose(
      result.hypergrad,
      (await CrossVal.kfold(40, { k: 3 }).valueAndHypergrad(problem, 0.2)).hypergrad,
      1e-8,
    );
  });

  it("keeps a separate cache per problem", async () => {
    const otherProblem = new Problem(createDataset({ rows: 40, columns: 3, seed: 2 }));
    const criterion = CrossVal.kfold(40, { warmStart: true });
    await criterion.value(problem, 0.1);
    expect(await criterion.value(otherProblem, 0.1)).toBe(
      await CrossVal.kfold(40).value(otherProblem, 0.1),
    );
  });

  it("with weightFolds, weights each fold by the sample weights of its validation rows", async () => {
    const rows = [...data.y.keys()];
    const folds = [fold, { train: rows.slice(2), val: [0, 1] }];
    const weighted = new Problem({ ...data, sampleWeight: rows.map((row) => (row < 2 ? 3 : 1)) });
    const [first, second] = await Promise.all(
      folds.map((fold) => new HeldOutMSE(fold).valueAndHypergrad(weighted, 0.1)),
    );
    const result = await new CrossVal({ folds, weightFolds: true }).valueAndHypergrad(
      weighted,
      0.1,
    );
    for (const key of ["value", "hypergrad"])
      expectClose(result[key], (10 * first[key] + 6 * second[key]) / 16, 1e-9);
    expectClose(
      await new CrossVal({ folds }).value(weighted, 0.1),
      (first.value + second.value) / 2,
      1e-9,
    );
  });

  it("takes any base criterion", async () => {
    class Doubled extends HeldOutMSE {
      async value(...args) {
        return 2 * (await super.value(...args));
      }
    }
    const baseValue = await CrossVal.kfold(40).value(problem, 0.1);
    for (const base of [Doubled, (fold) => new Doubled(fold)]) {
      expectClose(await CrossVal.kfold(40, { base }).value(problem, 0.1), 2 * baseValue, 1e-10);
    }
  });

  it("gives the same values to concurrent calls", async () => {
    const criterion = CrossVal.kfold(40, { warmStart: true });
    const alphas = [0.5, 0.01, 0.1];
    const values = await Promise.all(alphas.map((alpha) => criterion.value(problem, alpha)));
    for (const [i, alpha] of alphas.entries())
      expectClose(values[i], await CrossVal.kfold(40).value(problem, alpha), 1e-9);
  });
});

describe("Sure", () => {
  // With X = I the Lasso soft-thresholds y, and its degrees of freedom are its non-zeros.
  const random = new Random(0);
  const y = Array.from({ length: 200 }, (_, i) => (i % 20 === 0 ? 6 : 0) + random.normal());
  const X = SparseMatrix.fromEntries(200, 200, (addEntry) => y.map((_, i) => addEntry(i, i, 1)));
  const problem = new Problem({ X, y, fitIntercept: false });
  const exact = y.reduce((sum, v) => sum + Math.min(v * v, 1) + 2 * (Math.abs(v) > 1), 0) / 200 - 1;

  it("matches the closed form for soft thresholding", async () => {
    const probe = y.map((_, i) => (i % 2 ? 1 : -1));
    expectClose(
      await new Sure({ sigma: 1, epsilon: 1e-6, probe }).value(problem, 1 / 200),
      exact,
      1e-6,
    );
  });

  it("is deterministic for a seed, and has less variance with several probes", async () => {
    const computeError = async (probes) => {
      const values = await Promise.all(
        [1, 2, 3, 4, 5, 6].map((seed) =>
          new Sure({ sigma: 1, epsilon: 1e-3, seed, probes }).value(problem, 1 / 200),
        ),
      );
      return Math.hypot(...values.map((value) => value - exact));
    };
    expect(await computeError(1)).toBe(await computeError(1));
    expect(await computeError(12)).toBeLessThan((await computeError(1)) / 2);
  });
});

it("the one-standard-error rule takes the largest alpha within one standard error of the best", () => {
  const createPoints = (values) =>
    [1, 0.1, 0.01].map((alpha, i) => ({ alpha, value: values[i], standardError: 0.1 }));
  expect(oneStandardError(createPoints([1.5, 1.05, 1])).alpha).toBe(0.1);
  expect(oneStandardError(createPoints([1, 1.05, 1.01])).alpha).toBe(1);
});

it.each([
  [() => new HeldOutMSE({ train: [true, false], val: [false, true] }), /not a mask/],
  [() => new HeldOutMSE({ train: [0, 1], val: [1] }), /row 1 is in both/],
  [() => new HeldOutMSE({ train: [0], val: [] }), /val is empty/],
  [() => new CrossVal({ folds: [{ train: [0, 1], val: [1] }] }), /folds\[0\]: row 1 is in both/],
  [() => new CrossVal({ folds: [] }), /folds must be/],
  [() => CrossVal.kfold(3), /at least 5 rows/],
  [() => CrossVal.kfold(10, { folds: 3 }), /unknown option "folds"/],
  [() => new Sure({ sigma: -1 }), /sigma must be/],
  [
    () => new Sure({ sigma: 1, probe: [1] }).value(new Problem(data), 1),
    /probe has 1 values; expected 40/,
  ],
  [
    () =>
      new Sure({ sigma: 1 }).value(
        new Problem({ ...data, y: data.y.map(Math.sign), datafit: "logistic" }),
        1,
      ),
    /squared loss/,
  ],
  [
    () => new HeldOutMSE({ train: [0], val: [40] }).value(new Problem(data), 1),
    /is 40; expected.*39/,
  ],
  [() => new HeldOutLogistic(fold).value(new Problem(data), 1), /expected −1 or \+1/],
  [() => new HeldOutMSE(fold).value(data, 1), /must be a Problem/],
  [() => new HeldOutMSE(fold).value(new Problem(data), Number.NaN), /alpha must be/],
  [
    () => new HeldOutMSE(fold).value(new Problem(data), 1, { solver: () => ({ coef: [1] }) }),
    /coef has 1 values/,
  ],
])("bad input %# is rejected with its cause", (action, pattern) =>
  expect((async () => action())()).rejects.toThrow(pattern),
);
