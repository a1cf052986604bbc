import {
  CrossVal,
  gradSearch,
  HeldOutLoss,
  hoagSearch,
  Sure,
  search,
  validationCurve,
} from "@tunekit/criteria";
import { SparseMatrix } from "@tunekit/linalg";
import { leaveOneOut } from "@tunekit/model";

import { elasticNet, implicit, Problem, solve, weightedL1 } from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import { createDataset, expectClose } from "./support.js";

const NOISELESS_LINE = { X: [[1], [2], [3], [4]], y: [3, 5, 7, 9] };
const createLeaveOneOut = (rows) => new CrossVal({ folds: leaveOneOut().split(rows) });
const data = createDataset({ rows: 60, columns: 25, seed: 3, noise: 1.5 });
const searches = Object.entries({ search, gradSearch, hoagSearch });

describe("search", () => {
  it.each([
    ["tall", { rows: 120, columns: 15, noise: 2 }],
    ["wide", { rows: 40, columns: 90, noise: 1.5 }],
    ["low-noise", { rows: 60, columns: 30, noise: 0.01 }],
    ["logistic", { rows: 80, columns: 12 }],
  ])("ends within half a percent of a 200-point grid on %s problems", async (kind, sizes) => {
    for (const seed of [0, 1, 2]) {
      const { X, y } = createDataset({ ...sizes, seed });
      const problem = new Problem(
        kind === "logistic" ? { X, y: y.map(Math.sign), datafit: "logistic" } : { X, y },
      );
      const criterion = CrossVal.kfold(sizes.rows, { base: HeldOutLoss });
      const { alphaMax } = problem;
      const alphas = Array.from({ length: 200 }, (_, k) => alphaMax * 1e-4 ** (k / 199));
      const curve = await validationCurve(problem, { criterion, alphas });
      const result = await search(problem, { criterion });
      expect(result.value).toBeLessThan(1.005 * Math.min(...curve.map(({ value }) => value)));
      expect(result.evaluations).toBeLessThan(50);
    }
  });

  it.each([
    ["ridge", 0, "squared", { rows: 500, columns: 60 }],
    ["wide ridge", 0, "squared", { rows: 60, columns: 70 }],
    ["L2 logistic", 0, "logistic", { rows: 300, columns: 10 }],
    ["elastic-net logistic", 0.5, "logistic", { rows: 60, columns: 8 }],
  ])(
    "finds the second minimum of a %s on columns with a common factor",
    async (_, rho, datafit, sizes) => {
      for (const [seed, strength, commonEffect] of [
        [0, 3, 0],
        [1, 30, 0],
        [2, 100, 2],
      ]) {
        const independent = createDataset({ ...sizes, seed }).X;
        const common = createDataset({ rows: sizes.rows, columns: 2, seed: seed + 10 }).X;
        const X = independent.map((row, i) => row.map((x) => x + strength * common[i][0]));
        const y = independent.map(
          (row, i) => row[1] - row[6] + commonEffect * common[i][0] + common[i][1] / 2,
        );
        const problem = new Problem({
          X,
          y: datafit === "logistic" ? y.map(Math.sign) : y,
          datafit,
          penalty: elasticNet({ rho }),
          standardize: true,
        });
        const alphas = Array.from({ length: 20 }, (_, k) => 10 ** (1 - k / 2.5));
        const values = (await validationCurve(problem, { alphas })).map(({ value }) => value);
        expect((await search(problem)).value).toBeLessThan(1.005 * Math.min(...values));
      }
    },
  );

  it.each([
    ["Lasso", 1, { rows: 100, columns: 20 }],
    ["wide Lasso", 1, { rows: 120, columns: 180 }],
    ["ridge", 0, { rows: 600, columns: 40 }],
  ])(
    "finds the minimum of a %s on small-scale columns, beside large-scale ones",
    async (_, rho, sizes) => {
      for (const seed of [0, 1, 2]) {
        const { X, y } = createDataset({ ...sizes, seed, noise: 0.5 });
        const noise = createDataset({ rows: sizes.rows, columns: 7, seed: seed + 10 }).X;
        const largeScale = noise.map((row, i) =>
          row.map((x, j) => 1000 * (j === 0 ? y[i] + 5 * x : x)),
        );
        const penalty = elasticNet({ rho });
        const smallScale = await search(new Problem({ X, y, penalty }));
        const combined = new Problem({
          X: X.map((row, i) => [...row, ...largeScale[i]]),
          y,
          penalty,
        });
        const [{ value }] = await validationCurve(combined, { alphas: [smallScale.alpha] });
        expect((await search(combined)).value).toBeLessThan(1.005 * value);
      }
    },
  );

  it.each([{}, { standardize: true }, { fitIntercept: false }])(
    "a tall ridge with %o has the values and slopes of exact solves",
    async (options) => {
      const { X, y } = createDataset({ rows: 400, columns: 160, seed: 1, correlation: 0.9 });
      const problem = new Problem({
        X: X.map((row) => [...row.map((x, j) => 2 + x * (1 + (j % 3))), 5]),
        y,
        sampleWeight: y.map((_, i) => i % 4),
        penalty: elasticNet({ rho: 0 }),
        ...options,
      });
      const criterion = CrossVal.kfold(400);
      const { history } = await search(problem, { criterion });
      for (const { alpha, value, hypergrad } of history.filter((_, k) => k % 3 === 0)) {
        const exact = await criterion.valueAndHypergrad(problem, alpha);
        expectClose([value, alpha * hypergrad], [exact.value, alpha * exact.hypergrad], 1e-4);
      }
    },
  );

  it("selects indicator columns of a large sparse matrix that also has large-scale columns", async () => {
    const { X } = createDataset({ rows: 600, columns: 400, seed: 1 });
    const rows = X.map((row) => row.map((x, j) => (j < 6 ? 1000 * x : Number(x > 1.2))));
    const y = rows.map((row, i) => row[0] / 2000 + 3 * (row[50] - row[90]) + 0.3 * Math.sin(i));
    const { activeSet, value } = await search(new Problem({ X: SparseMatrix.fromRows(rows), y }));
    expect([...activeSet]).toEqual(expect.arrayContaining([50, 90]));
    expect(value).toBeLessThan(0.06);
  });

  it("does not descend to interpolation if zero weights make a tall problem wide", async () => {
    const { X, y } = createDataset({ rows: 1200, columns: 400, seed: 1, noise: 1 });
    const sampleWeight = y.map((_, i) => Number(i % 4 === 0));
    const { alpha, history } = await search(new Problem({ X, y, sampleWeight }));
    expect(Math.min(...history.map((step) => step.alpha))).toBeGreaterThan(alpha / 50);
  });

  it("tunes the elastic net's two strengths at least as well as either alone", async () => {
    const values = [];
    for (const rho of [undefined, 0, 1])
      values.push((await search(new Problem({ ...data, penalty: elasticNet({ rho }) }))).value);
    expect(values[0]).toBeLessThan(1.005 * Math.min(values[1], values[2]));
  });

  it("keeps one alpha per feature near the shared one, unless regularization is 0", async () => {
    const problem = new Problem({ ...data, penalty: weightedL1() });
    const computeRange = ({ alpha }) => Math.max(...alpha) / Math.min(...alpha);
    const [regularized, unregularized] = [
      await search(problem),
      await search(problem, { regularization: 0 }),
    ];
    expect(regularized.value).toBeLessThan((await search(new Problem(data))).value);
    expect(computeRange(regularized)).toBeLessThan(3);
    expect(computeRange(unregularized)).toBeGreaterThan(3);
  });

  it.each([
    [40, 600],
    [3000, 160],
  ])("gives the same result on one thread and on several, for %i × %i", async (rows, columns) => {
    const problem = new Problem(createDataset({ rows, columns, seed: 1 }));
    expect(await search(problem, { threads: 2 })).toEqual(await search(problem, { threads: 1 }));
  });

  it("selects the largest alpha that reaches targetValue", async () => {
    const problem = new Problem(data);
    const best = await search(problem);
    const { alpha, value } = await search(problem, { targetValue: 1.5 * best.value });
    expect(alpha).toBeGreaterThan(best.alpha);
    expect(value).toBeLessThanOrEqual(1.5 * best.value);
    expect(value).toBeGreaterThan(1.4 * best.value);
  });

  it("selects a larger alpha within one standard error", async () => {
    const problem = new Problem(data);
    const [best, selected] = [
      await search(problem),
      await search(problem, { select: "one_standard_error" }),
    ];
    const { standardError } = best.history.find(({ alpha }) => alpha === best.alpha);
    expect(selected.alpha).toBeGreaterThan(best.alpha);
    expect(selected.value).toBeLessThanOrEqual(best.value + standardError);
    expect(selected.value).toBeGreaterThan(best.value + 0.7 * standardError);
  });
});

describe.each(searches)("%s", (_, runSearch) => {
  it.each([10, 1, 0.001])("ends near the true slope from a start of %d", async (start) => {
    const result = await runSearch(new Problem(NOISELESS_LINE), {
      criterion: createLeaveOneOut(4),
      start,
    });
    expect(result.coef[0]).toBeCloseTo(2, 3);
    expect(result.status).toBe("lower_bound");
  });

  it("keeps per-feature penalties finite on a repeated column, and returns the best point", async () => {
    const problem = new Problem({
      X: NOISELESS_LINE.X.map(([x]) => [x, x]),
      y: NOISELESS_LINE.y,
      penalty: weightedL1(),
    });
    const criterion = createLeaveOneOut(4);
    const { alpha, value, history } = await runSearch(problem, { criterion, start: [0.5, 0.5] });
    expect(alpha.every((entry) => entry > 0 && entry < Infinity)).toBe(true);
    expectClose(value, Math.min(...history.map((step) => step.value)), 1e-12);
    expect(value).toBeLessThan(await criterion.value(problem, [0.5, 0.5]));
  });

  it("does bounded work from a start of 1e-12", async () => {
    const X = [
      [1, 2, 3, 4],
      [2, 1, 0, 3],
      [0, 1, 1, 5],
    ];
    const problem = new Problem({ X, y: [1, 2, 3] });
    const { history, status } = await runSearch(problem, {
      criterion: createLeaveOneOut(3),
      start: 1e-12,
    });
    expect(history.length).toBeLessThan(80);
    expect(Math.min(...history.map(({ alpha }) => alpha))).toBeGreaterThan(1e-8);
    expect(["converged", "lower_bound", "upper_bound"]).toContain(status);
  });

  it("does not depend on the units of y", async () => {
    const searchScaled = (factor) =>
      runSearch(new Problem({ X: data.X, y: data.y.map((y) => y * factor) }));
    const unscaled = await searchScaled(1);
    for (const factor of [1e-60, 1e60])
      expectClose((await searchScaled(factor)).alpha / factor, unscaled.alpha, 1e-3);
  });

  it("reports every evaluation, and refits on all rows", async () => {
    const problem = new Problem(data);
    const reportedSteps = [];
    const result = await runSearch(problem, { onIteration: (step) => reportedSteps.push(step) });
    expect(reportedSteps).toEqual(result.history);
    expect(result.evaluations).toBe(reportedSteps.length);
    expectClose(
      reportedSteps[1].gradNorm,
      Math.abs(reportedSteps[1].hypergrad * reportedSteps[1].alpha),
      1e-12,
    );
    expect(reportedSteps[1].dualGap).toBeLessThan(0.01);
    expectClose(result.coef, solve(problem, result.alpha).coef, 1e-8);
  });

  it("reports a bound, an evaluation limit or a failed hypergradient in its status", async () => {
    const problem = new Problem(data);
    const reportStall = (...args) => ({ ...implicit(...args), status: "stalled" });
    expect((await runSearch(problem, { maxIter: 2 })).status).toBe("max_iterations");
    expect((await runSearch(problem, { bounds: { lower: 0.8 } })).status).toBe("lower_bound");
    expect((await runSearch(problem, { hypergrad: reportStall })).status).toBe("inexact");
    await expect(runSearch(problem, { bounds: { lower: 2, upper: 1 } })).rejects.toThrow(
      /bounds.lower/,
    );
  });

  it("stops when its signal is aborted", async () => {
    const controller = new AbortController();
    let stepCount = 0;
    const onIteration = () => ++stepCount === 2 && controller.abort(new Error("aborted"));
    await expect(
      runSearch(new Problem(data), { signal: controller.signal, onIteration }),
    ).rejects.toThrow("aborted");
    expect(stepCount).toBe(2);
  });

  it("minimizes a user's criterion, whatever its sign", async () => {
    const value = async (_, alpha) => Math.log(alpha / 0.03) ** 2 - 7;
    const valueAndHypergrad = async (_, alpha) => ({
      value: await value(_, alpha),
      hypergrad: (2 * Math.log(alpha / 0.03)) / alpha,
    });
    expectClose(
      (await runSearch(new Problem(data), { criterion: { value, valueAndHypergrad } })).alpha,
      0.03,
      0.03,
    );
  });
});

describe.each(searches.slice(1))("%s reaches a local minimum from any start", (_, runSearch) => {
  it.each([
    ["cross-validation", CrossVal.kfold(60)],
    ["SURE", new Sure({ sigma: 1.5 })],
    ["a SURE that is negative", new Sure({ sigma: 4 })],
  ])("on %s", async (_, criterion) => {
    const problem = new Problem(data);
    const { lower, upper } = problem.alphaRange;
    for (const fraction of [0, 0.3, 0.6, 0.9, 1]) {
      const { alpha, value, status } = await runSearch(problem, {
        criterion,
        start: lower[0] * (upper[0] / lower[0]) ** fraction,
      });
      expect(status).not.toBe("max_iterations");
      for (const neighbor of [alpha * 0.995, alpha * 1.005].filter(
        (a) => a > lower[0] && a < upper[0],
      )) {
        expect(await criterion.value(problem, neighbor)).toBeGreaterThan(value - 1e-9);
      }
    }
  });
});
