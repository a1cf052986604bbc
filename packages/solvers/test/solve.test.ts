import { DenseMatrix, Random, SparseMatrix } from "@tunekit/linalg";
import {
  backward,
  elasticNet,
  forward,
  groupL1,
  implicit,
  l1,
  logisticLoss,
  multinomialLoss,
  Problem,
  solve,
  solveSteps,
  weightedL1,
} from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import { createDataset, dot, ONE_COLUMN, ORTHOGONAL } from "./support.js";

const expectClose = (values) => values.map((value) => expect.closeTo(value, 6));
const solveWeights = (options, alpha) => {
  const { coef, intercept } = solve(new Problem(options), alpha);
  return [...coef, intercept];
};

describe("closed forms", () => {
  it("one column: the coefficient, alphaMax and the objective", () => {
    const problem = new Problem(ONE_COLUMN);
    expect(problem.alphaMax).toBeCloseTo(2.5, 12);
    const solution = solve(problem, 0.5);
    expect([...solution.coef, solution.intercept, solution.objective]).toEqual(
      expectClose([1.6, 2, 0.9]),
    );
    expect(solution.status).toBe("converged");
    expect(solution.dualGap).toBeLessThan(1e-12);
    expect(solve(problem, 2.5).activeSet).toHaveLength(0);
  });

  it("the elastic net, ridge and least squares", () => {
    expect(solveWeights({ ...ONE_COLUMN, penalty: elasticNet({ rho: 0.5 }) }, 1)[0]).toBeCloseTo(
      1.142857,
      6,
    );
    expect(solveWeights({ ...ONE_COLUMN, penalty: elasticNet() }, [0.5, 0.5])[0]).toBeCloseTo(
      1.142857,
      6,
    );
    expect(solveWeights({ ...ONE_COLUMN, penalty: elasticNet({ rho: 0 }) }, 1.25)).toEqual(
      expectClose([1, 3.5]),
    );
    expect(new Problem({ ...ONE_COLUMN, penalty: elasticNet({ rho: 0 }) }).alphaMax).toBe(Infinity);
    expect(solveWeights(ONE_COLUMN, 0)).toEqual(expectClose([2, 1]));
  });

  it("sparse input keeps its intercept", () => {
    const X = [[0], [0], [2], [2]];
    const y = [10, 10, 14, 14];
    for (const form of [X, SparseMatrix.fromRows(X)])
      expect(solveWeights({ X: form, y }, 0.5)).toEqual(expectClose([1.5, 10.5]));
  });

  it("penalty factors are not rescaled, and 0 leaves a feature unpenalized", () => {
    expect(solveWeights({ ...ORTHOGONAL, penaltyFactors: [1, 0] }, 2)).toEqual(
      expectClose([1, 1, 0]),
    );
    expect(solveWeights({ ...ORTHOGONAL, penaltyFactors: [1, 0] }, 1e9)).toEqual(
      expectClose([0, 1, 0]),
    );
  });

  it("a sign constraint also lowers alphaMax", () => {
    const options = { X: ORTHOGONAL.X, y: [-2, -4, 4, 2], nonNegative: true };
    expect(solveWeights(options, 0.5)).toEqual(expectClose([0, 0.5, 0]));
    expect(new Problem(options).alphaMax).toBeCloseTo(1, 12);
  });

  it("standardization uses the population deviation, and skips a constant column", () => {
    const X = ONE_COLUMN.X.map(([x]) => [x, 0.1]);
    expect(solveWeights({ X, y: ONE_COLUMN.y, standardize: true }, 0.5)).toEqual(
      expectClose([1.552786, 0, 2.118034]),
    );
  });

  it("an ungrouped feature is a singleton group", () => {
    expect(
      solveWeights({ ...ORTHOGONAL, penalty: groupL1({ groups: [[1]], weights: [0.5] }) }, 1),
    ).toEqual(expectClose([2, 0.5, 0]));
  });
});

describe("convergence and overflow", () => {
  it("a solve that reaches maxIter reports that status, its gap and its tolerance", () => {
    const X = [
      [1, 2, 3, 4],
      [2, 1, 0, 3],
      [0, 1, 1, 5],
    ];
    const problem = new Problem({ X, y: [1, 2, 3] });
    const truncated = solve(problem, 1e-4, { maxIter: 1 });
    expect(truncated).toMatchObject({ status: "max_iterations", iterations: 1 });
    expect(truncated.dualGap).toBeGreaterThan(truncated.tolerance);
    expect(truncated.tolerance / truncated.objective).toBeLessThan(1e-9);
    expect(solve(problem, 1e-4).status).toBe("converged");
  });

  it("separable classes without a penalty end with finite coefficients", () => {
    const { coef, objective } = solve(
      new Problem({ X: ONE_COLUMN.X, y: [-1, -1, 1, 1], datafit: logisticLoss() }),
      0,
    );
    expect(coef[0]).toBeGreaterThan(10);
    expect(coef[0]).toBeLessThan(1e4);
    expect(objective).toBeLessThan(1e-9);
  });

  it("the multinomial loss does not underflow at scores near −1000", () => {
    const [slopes, curvatures, couplings] = [0, 1, 2].map(() => new Float64Array(3));
    const rows = {
      y: Float64Array.of(0),
      weights: Float64Array.of(1),
      scores: Float64Array.of(-1000, -1001, -1002),
    };
    const loss = multinomialLoss({ classes: 3 }).evaluate({
      ...rows,
      slopes,
      curvatures,
      couplings,
    });
    expect([Math.exp(-loss), slopes[1], slopes[2]]).toEqual(
      expectClose([0.665241, 0.244728, 0.090031]),
    );
  });

  it("the logistic loss is finite at scores of ±1000", () => {
    const rows = {
      y: Float64Array.of(1, 1),
      weights: Float64Array.of(0.5, 0.5),
      scores: Float64Array.of(1000, -1000),
    };
    const slopes = new Float64Array(2);
    expect(logisticLoss().evaluate({ ...rows, slopes, curvatures: new Float64Array(2) })).toBe(500);
    expect([...slopes]).toEqual(expectClose([0, -1]));
  });
});

describe("slices and warm starts", () => {
  it.each([5, 1000, 1e12])("a held-out x of %d does not affect the fit", (x) => {
    const problem = new Problem({
      X: [...ONE_COLUMN.X, [x]],
      y: [...ONE_COLUMN.y, 11],
      standardize: true,
    });
    const fold = { train: [0, 1, 2, 3], val: [4] };
    for (const train of [problem.slice(fold.train), problem.split([fold]).folds[0].train]) {
      const { coef, intercept } = solve(train, 0.5);
      expect([coef[0], intercept]).toEqual(expectClose([1.552786, 2.118034]));
      expect(train.X.toRows()).toEqual(ONE_COLUMN.X);
    }
  });

  it("integer weights equal repeated rows, and weight 0 equals a removed row", () => {
    const { X, squared: y } = createDataset(12, 4, 1);
    const sampleWeight = y.map((_, i) => i % 3);
    const repeat = (list) => list.flatMap((item, i) => new Array(i % 3).fill(item));
    expect(solveWeights({ X, y, sampleWeight, standardize: true }, 0.1)).toEqual(
      expectClose(solveWeights({ X: repeat(X), y: repeat(y), standardize: true }, 0.1)),
    );
  });

  it("any x0 gives the same solution, including a returned coef that was then modified", () => {
    const { X, squared: y } = createDataset(30, 60, 2);
    const problem = new Problem({ X, y });
    const cold = solve(problem, 0.1);
    const modified = solve(problem, 0.3).coef.fill(3, 0, 9);
    for (const x0 of [solve(problem, 0.3).coef, modified, new Array(60).fill(-1)]) {
      expect([...solve(problem, 0.1, { x0 }).coef]).toEqual(expectClose([...cold.coef]));
    }
    expect(solve(problem, 0.1, { x0: [...cold.coef], tol: 1e-8 }).iterations).toBeLessThan(
      cold.iterations,
    );
    expect(solve(problem, 0.1)).toEqual(cold);
  });

  it("the hypergradient is correct when a duplicate column makes the Hessian singular", () => {
    const problem = new Problem({ X: ONE_COLUMN.X.map(([x]) => [x, x]), y: ONE_COLUMN.y });
    const fit = { coef: Float64Array.of(0.8, 0.8), intercept: 2 };
    // The sum of the coefficients is 2 − alpha / 1.25.
    const gradient = { coef: Float64Array.of(1, 1), intercept: 0 };
    expect(implicit(problem, 0.5, { fit, gradient })).toEqual({
      hypergrad: expect.closeTo(-0.8, 9),
      status: "converged",
    });
  });
});

describe("custom components", () => {
  const { X, squared: y } = createDataset(40, 6, 5);

  it("a custom Huber datafit meets its KKT conditions", () => {
    const huber = {
      evaluate({ y, weights, scores, slopes, curvatures }) {
        return scores.reduce((total, z, i) => {
          const error = z - y[i];
          slopes[i] = Math.max(-1, Math.min(1, error));
          curvatures[i] = Math.abs(error) < 1 ? 1 : 0;
          return total + weights[i] * slopes[i] * (error - slopes[i] / 2);
        }, 0);
      },
    };
    const outlierTargets = y.with(0, 1e4).map((value) => value + 50);
    const { coef, intercept, status } = solve(
      new Problem({ X, y: outlierTargets, datafit: huber }),
      0.02,
    );
    expect(status).toBe("converged");
    const slopes = X.map((row, i) =>
      Math.max(-1, Math.min(1, dot(row, coef) + intercept - outlierTargets[i])),
    );
    expect(
      dot(
        slopes,
        X.map((row) => row[0]),
      ) / 40,
    ).toBeCloseTo(-0.02 * Math.sign(coef[0]), 6);
  });

  it("a custom penalty matches the built-in, with or without its conjugate", () => {
    const doubled = {
      value: (t, [alpha]) => 2 * alpha * t,
      slope: (_, [alpha]) => 2 * alpha,
      curvature: () => 0,
      prox: (t, step, [alpha]) => Math.max(0, t - 2 * alpha * step),
      addSlopeGradient(_t, _alpha, _term, weight, out) {
        out[0] += 2 * weight;
      },
    };
    const conjugate = (negativeGradient, [alpha]) => (negativeGradient <= 2 * alpha ? 0 : Infinity);
    for (const penalty of [doubled, { ...doubled, conjugate }]) {
      expect(solveWeights({ X, y, penalty }, 0.1)).toEqual(
        expectClose(solveWeights({ X, y, penalty: l1() }, 0.2)),
      );
    }
  });
});

it("a long solve yields while it forms its Hessian, and finds the exact solution", () => {
  const [rows, columns] = [5000, 500];
  const random = new Random(1);
  const values = new Float64Array(rows * columns).map(() => random.uniform());
  const X = new DenseMatrix({ rows, columns, values });
  const coef = Array.from({ length: columns }, (_, j) => j % 3);
  const steps = solveSteps(new Problem({ X, y: X.times(coef) }), 0);
  let [yieldCount, step] = [0, steps.next()];
  for (; !step.done; step = steps.next()) yieldCount++;
  expect(yieldCount).toBeGreaterThan(step.value.iterations);
  expect([...step.value.coef]).toEqual(expectClose(coef));
});

it("a released problem, and its slices, throw on further use", () => {
  const problem = new Problem(ONE_COLUMN);
  const slice = problem.slice([0, 1]);
  problem.release();
  expect(() => solve(slice, 1)).toThrow(/released/);
  expect(() => problem.alphaMax).toThrow(/released/);
});

describe("invalid input", () => {
  const input = {
    fit: { coef: new Float64Array(2), intercept: 0 },
    gradient: { coef: new Float64Array(2), intercept: 0 },
  };
  const modified = DenseMatrix.fromRows(ORTHOGONAL.X);
  modified.values[5] = Number.NaN;

  it.each([
    [() => new Problem({ ...ONE_COLUMN, y: [1, 2] }), /y has 2 values; expected 4/],
    [() => new Problem({ ...ORTHOGONAL, X: modified }), /row 1, column 1 is NaN/],
    [() => new Problem({ ...ONE_COLUMN, datafit: "logistic" }), /y\[0\] is 3; expected −1 or \+1/],
    [() => new Problem({ ...ONE_COLUMN, penalty: "l2" }), /unknown penalty "l2".*l1, elastic_net/],
    [() => new Problem({ ...ONE_COLUMN, intercept: true }), /unknown option "intercept"/],
    [
      () => new Problem({ ...ONE_COLUMN, penaltyFactors: [1, 1] }),
      /penaltyFactors must be a list of 1/,
    ],
    [
      () => new Problem({ ...ORTHOGONAL, penalty: groupL1({ groups: [[0, 1], [1]] }) }),
      /feature 1 is listed twice/,
    ],
    [
      () => new Problem({ ...ORTHOGONAL, penalty: groupL1({ groups: [[2]] }) }),
      /names feature 2, but X has 2/,
    ],
    [
      () =>
        new Problem({
          ...ORTHOGONAL,
          penalty: groupL1({ groups: [[0, 1]] }),
          penaltyFactors: [1, 2],
        }),
      /one factor/,
    ],
    [
      () => new Problem({ ...ONE_COLUMN, sampleWeight: [0, 0, 1, 1] }).slice([0, 1]),
      /have weight 0/,
    ],
    [() => new Problem(ONE_COLUMN).slice([true, false]), /not a mask/],
    [() => new Problem(ONE_COLUMN).slice([1, 1]), /listed twice/],
    [() => elasticNet({ rho: 2 }), /rho must be/],
    [() => solve(ONE_COLUMN, 1), /must be a Problem/],
    [() => solve(new Problem(ONE_COLUMN), -1), /alpha must be/],
    [() => solve(new Problem(ONE_COLUMN), 1, { x0: [Number.NaN] }), /x0\[0\] is NaN/],
    [
      () => solve(new Problem({ ...ORTHOGONAL, penalty: weightedL1() }), [1]),
      /alpha must be a list of 2/,
    ],
    [
      () => solve(new Problem({ X: ONE_COLUMN.X.map(([x]) => [x * 1e200]), y: ONE_COLUMN.y }), 1),
      /column 0.*1e150/,
    ],
    [
      () => solve(new Problem({ X: ONE_COLUMN.X.map(([x]) => [x * 1e-200]), y: ONE_COLUMN.y }), 1),
      /column 0.*1e-150/,
    ],
    [
      () => solve(new Problem({ X: ONE_COLUMN.X, y: ONE_COLUMN.y.map((y) => y * 1e-200) }), 0),
      /y.*1e-150/,
    ],
    [
      () =>
        forward(new Problem({ X: ORTHOGONAL.X, y: [1, 1, -1, -1], datafit: "logistic" }), 1, input),
      /^forward.*logistic/,
    ],
    [
      () =>
        backward(new Problem({ ...ORTHOGONAL, penalty: groupL1({ groups: [[0, 1]] }) }), 1, input),
      /^backward.*groups/,
    ],
  ])("case %# names its cause", (action, pattern) => {
    expect(action).toThrow(pattern);
    expect(action).toThrow(expect.objectContaining({ name: "TunekitError" }));
  });
});

describe("the logistic loss", () => {
  it("reaches an intercept's closed form on many rows, despite the rounding error of their sum", () => {
    const rows = 50_000;
    const y = new Float64Array(rows).map((_, i) => (i % 33 === 0 ? 1 : -1));
    const X = new DenseMatrix({ rows, columns: 1, values: y.map((_, i) => i % 2) });
    const { intercept, status } = solve(new Problem({ X, y, datafit: logisticLoss() }), 1);
    const positives = Math.ceil(rows / 33);
    expect(status).toBe("converged");
    expect(intercept).toBeCloseTo(Math.log(positives / (rows - positives)), 11);
  });

  it("converges from an x0 that misclassifies a rare column's rows by a large margin", () => {
    const random = new Random(1);
    const X = Array.from({ length: 300 }, (_, i) => [random.normal(), +(i < 3), +(i > 296)]);
    const y = X.map(([x], i) => (i < 3 || x + random.normal() > 0 ? 1 : -1));
    const problem = new Problem({ X, y, datafit: logisticLoss() });
    const { coef, status } = solve(problem, 1e-4, { x0: [1, -60, 45] });
    expect(status).toBe("converged");
    expect([...coef]).toEqual(expectClose([...solve(problem, 1e-4).coef]));
  });
});

describe("nearly collinear columns", () => {
  const pairs = Array.from({ length: 15 }, (_, g) => [2 * g, 2 * g + 1]);
  it.each([
    ["logistic", 260, 1e4, { datafit: logisticLoss() }, (score) => Math.sign(score)],
    [
      "multinomial",
      130,
      1e4,
      { datafit: multinomialLoss({ classes: 3 }) },
      (score) => (score > 0.5) + (score > -0.5),
    ],
    ["group Lasso", 30, 300, { penalty: groupL1({ groups: pairs }) }, (score) => score],
  ])("the %s solve converges within 3,000 passes", (_, columns, strength, options, target) => {
    const random = new Random(1);
    const X = Array.from({ length: 300 }, () => {
      const common = strength * random.normal();
      return Array.from({ length: columns }, () => common + random.normal());
    });
    const y = X.map((row) => target(row[0] - row[5] + random.normal()));
    const solution = solve(new Problem({ X, y, ...options }), 0.002, { tol: 1e-5, maxIter: 3000 });
    expect(solution.status).toBe("converged");
  });
});

describe("a tall L2 logistic, whose Hessian is expensive to form", () => {
  const random = new Random(2);
  const X = Array.from({ length: 4000 }, () => {
    const common = random.normal();
    return Array.from({ length: 60 }, () => common + random.normal());
  });
  const y = X.map((row) => Math.sign(row[0] - 2 * row[5] + row[9] + random.normal()));
  const penalty = elasticNet({ rho: 0 });
  const problem = new Problem({ X, y, datafit: logisticLoss(), penalty });
  const alpha = 1e-3;

  it("converges to a zero gradient", () => {
    const { coef, intercept, status } = solve(problem, alpha);
    const slopes = X.map((row, i) => -y[i] / (1 + Math.exp(y[i] * (dot(row, coef) + intercept))));
    const mean = (values) => values.reduce((a, b) => a + b) / values.length;
    const gradient = Array.from(
      coef,
      (w, j) => alpha * w + mean(slopes.map((s, i) => s * X[i][j])),
    );
    expect(status).toBe("converged");
    expect(Math.hypot(mean(slopes), ...gradient)).toBeLessThan(1e-7);
  });

  it("has a hypergradient that matches finite differences at a loose tolerance", () => {
    const weight = (at) => solve(problem, at).coef[5];
    const slope = (weight(1.001 * alpha) - weight(0.999 * alpha)) / (0.002 * alpha);
    const fit = solve(problem, alpha, { tol: 1e-5 });
    const gradient = { coef: fit.coef.map((_, j) => Number(j === 5)), intercept: 0 };
    const { hypergrad } = implicit(problem, alpha, { fit, gradient, tol: 1e-5 });
    expect(hypergrad / slope).toBeCloseTo(1, 2);
  });
});

it("a warm start with many scores recomputes its derivatives after other solves", () => {
  const { X } = createDataset(4000, 2, 1);
  const y = X.map(([x], i) => (x > 0.5 ? i % 20 : 20 + (i % 20)));
  const problem = new Problem({ X, y, datafit: multinomialLoss({ classes: 40 }) });
  const alpha = problem.alphaMax / 2;
  const { coef: x0 } = solve(problem, alpha, { tol: 1e-4 });
  const [first, second] = [0, 1].map(() => solve(problem, alpha / 2, { x0, tol: 1e-4 }));
  expect(first.status).toBe("converged");
  expect(second.coef).toEqual(first.coef);
});

it("a slice is an instance of Problem, but not of a subclass", () => {
  class CustomProblem extends Problem {}
  const problem = new CustomProblem(ORTHOGONAL);
  const slice = problem.slice([0, 1]);
  expect([problem, slice, {}].map((value) => value instanceof Problem)).toEqual([
    true,
    true,
    false,
  ]);
  expect([problem, slice].map((value) => value instanceof CustomProblem)).toEqual([true, false]);
});
