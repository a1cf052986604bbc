import {
  ApproximateLeaveOneOut,
  CrossVal,
  gradSearch,
  InformationCriterion,
  Sure,
  search,
} from "@tunekit/criteria";
import { SparseMatrix } from "@tunekit/linalg";
import { blobs, sparseRegression } from "@tunekit/model/testing";
import { coxLoss, elasticNet, groupL1, multinomialLoss, Problem, solve } from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import { createDataset, expectClose } from "./support.js";

const ridge = elasticNet({ rho: 0 });

/** Refits without each row. Alpha is rescaled, so that the penalty on the summed loss is unchanged. */
function computeExactLeaveOneOut(options, alpha) {
  const problem = new Problem(options);
  const weights = Array.from(options.sampleWeight ?? options.y.map(() => 1));
  const totalWeight = weights.reduce((a, b) => a + b);
  const rows = weights.map((_, row) => row).filter((row) => weights[row] > 0);
  let total = 0;
  for (const row of rows) {
    const fraction = weights[row] / totalWeight;
    const train = problem.slice(rows.filter((other) => other !== row));
    total +=
      fraction *
      problem
        .slice([row])
        .loss(solve(train, alpha / (1 - fraction)))
        .next().value.value;
  }
  return problem.datafit.isQuadratic ? 2 * total : total;
}

function createClasses(classCount) {
  const { X, y } = blobs({ rows: 90, columns: 5, classes: classCount, spread: 3 });
  const labels = [...new Set(y)];
  return { X, y: y.map((label) => labels.indexOf(label)) };
}

describe("ApproximateLeaveOneOut", () => {
  const tall = createDataset({ rows: 60, columns: 12 });
  const binary = createClasses(2);
  it.each([
    ["a tall ridge", { ...tall, penalty: ridge }, 0.3, 1e-8],
    ["a wide ridge", { ...createDataset({ rows: 30, columns: 80 }), penalty: ridge }, 0.3, 1e-6],
    [
      "a sparse ridge without an intercept",
      { ...tall, X: SparseMatrix.fromRows(tall.X), penalty: ridge, fitIntercept: false },
      0.3,
      1e-8,
    ],
    [
      "a weighted ridge",
      { ...tall, penalty: ridge, sampleWeight: tall.y.map((_, i) => i % 3) },
      0.3,
      1e-8,
    ],
    ["a Lasso", createDataset({ rows: 200, columns: 120 }), 0.05, 0.04],
    [
      "a group Lasso",
      {
        ...tall,
        penalty: groupL1({
          groups: [
            [0, 1, 2],
            [3, 4],
          ],
        }),
      },
      0.05,
      0.02,
    ],
    [
      "a logistic ridge",
      { ...binary, y: binary.y.map((c) => 2 * c - 1), datafit: "logistic", penalty: ridge },
      0.1,
      0.01,
    ],
    [
      "a multinomial ridge",
      { ...createClasses(3), datafit: multinomialLoss({ classes: 3 }), penalty: ridge },
      0.1,
      0.01,
    ],
  ])("matches refits of %s", async (_, options, alpha, tolerance) => {
    const value = await new ApproximateLeaveOneOut().value(new Problem(options), alpha);
    expectClose(value, computeExactLeaveOneOut(options, alpha), tolerance);
  });

  it("has the hypergradient of exact leave-one-out under a ridge", async () => {
    const options = { ...tall, penalty: ridge };
    const { hypergrad } = await new ApproximateLeaveOneOut().valueAndHypergrad(
      new Problem(options),
      0.3,
    );
    const [low, high] = [0.299, 0.301].map((alpha) => computeExactLeaveOneOut(options, alpha));
    expectClose(hypergrad, (high - low) / 0.002, 1e-4);
  });

  it("refuses a loss that couples the rows", async () => {
    const problem = new Problem({ X: tall.X, y: tall.y.map(Math.exp), datafit: coxLoss() });
    await expect(new ApproximateLeaveOneOut().value(problem, 0.1)).rejects.toThrow(/not the cox/);
  });
});

describe("InformationCriterion", () => {
  it.each([
    ["aic", 2],
    ["bic", Math.log(80)],
    ["ebic", Math.log(80) + Math.log(30)],
  ])("%s charges a Lasso for its support and intercept", async (kind, cost) => {
    const problem = new Problem(createDataset({ rows: 80, columns: 30 }));
    const { activeSet, trainingLoss } = solve(problem, 0.1);
    const value = await new InformationCriterion({ kind }).value(problem, 0.1);
    expectClose(
      80 * Math.log(value),
      80 * Math.log(2 * trainingLoss) + cost * (activeSet.length + 1),
      1e-9,
    );
  });

  it("counts p / (1 + alpha) degrees of freedom for a ridge on orthonormal columns", async () => {
    const X = Array.from({ length: 8 }, (_, i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
    const problem = new Problem({ X, y: [3, 1, 4, 1, 5, 9, 2, 6], penalty: ridge });
    const value = await new InformationCriterion({ kind: "aic" }).value(problem, 0.5);
    expectClose(
      value,
      2 * solve(problem, 0.5).trainingLoss * Math.exp((2 * (1 + 3 / 1.5)) / 8),
      1e-9,
    );
  });

  it("selects the true support of a wide problem, not a fit that interpolates", async () => {
    const { X, y, coef } = sparseRegression({ rows: 80, columns: 300 });
    const criterion = new InformationCriterion({ kind: "ebic" });
    const { activeSet } = await search(new Problem({ X, y }), { criterion });
    const support = Array.from(coef.keys()).filter((j) => coef[j] !== 0);
    expect(Array.from(activeSet)).toEqual(expect.arrayContaining(support));
    expect(activeSet.length).toBeLessThan(3 * support.length);
  });
});

describe("a criterion that has only a value", () => {
  const problem = new Problem(createDataset({ rows: 80, columns: 40 }));
  const crossVal = CrossVal.kfold(80);
  const criterion = { value: (...args) => crossVal.value(...args) };

  it.each([search, gradSearch])("reaches the minimum of its differentiable form", async (run) => {
    const expected = await run(problem, { criterion: crossVal });
    expect((await run(problem, { criterion })).value).toBeLessThan(1.001 * expected.value);
  });

  it("may be a step function that is flat at first", async () => {
    const target = problem.alphaMax / 1000;
    const value = (_, alpha) => Math.min(2, Math.floor(2 * Math.abs(Math.log(alpha / target))));
    expect((await search(problem, { criterion: { value } })).value).toBe(0);
  });

  it("tunes a vector alpha", async () => {
    const { X, y } = problem;
    const pair = new Problem({ X, y, penalty: elasticNet() });
    const expected = await search(pair, { criterion: crossVal });
    expect((await search(pair, { criterion })).value).toBeLessThan(1.01 * expected.value);
  });
});

it("Sure estimates sigma from the residuals of the cross-validated Lasso", async () => {
  const { X, y } = createDataset({ rows: 150, columns: 200 });
  const problem = new Problem({ X, y });
  const { alpha } = await search(problem);
  const { activeSet, trainingLoss } = solve(problem, alpha);
  const sigma = Math.sqrt((2 * 150 * trainingLoss) / (150 - activeSet.length - 1));
  expectClose(
    await new Sure({}).value(problem, alpha),
    await new Sure({ sigma }).value(problem, alpha),
    1e-6,
  );
});
