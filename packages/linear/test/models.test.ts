import { CrossVal, Sure } from "@tunekit/criteria";
import { SparseMatrix } from "@tunekit/linalg";
import {
  AdaptiveLasso,
  ElasticNet,
  GroupLasso,
  Lasso,
  LinearRegression,
  LogisticRegression,
  Ridge,
} from "@tunekit/linear";
import { rmse, timeSeries } from "@tunekit/model";
import { blobs, sparseRegression } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

const LINE = [
  [[1], [2], [3], [4]],
  [3, 5, 7, 9],
];
const ORTHOGONAL_X = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
const unstandardized = { standardize: false };
const createMatchers = (values, digits = 6) =>
  Array.from(values, (value) => expect.closeTo(value, digits));
const getParameters = (model) => [...model.coef, model.intercept];
const { X, y } = sparseRegression({ rows: 80, columns: 12, seed: 2, informative: 3 });

describe("at a given alpha", () => {
  it.each([
    ["the Lasso", new Lasso({ alpha: 0.5, ...unstandardized }), [1.6, 2]],
    ["the standardized Lasso", new Lasso({ alpha: 0.5 }), [1.552786, 2.118034]],
    ["the Lasso at 0", new Lasso({ alpha: 0 }), [2, 1]],
    ["least squares", new LinearRegression(), [2, 1]],
    ["least squares through the origin", new LinearRegression({ fitIntercept: false }), [7 / 3, 0]],
    ["ridge", new Ridge({ alpha: 1.25, ...unstandardized }), [1, 3.5]],
    [
      "the elastic net at rho 0",
      new ElasticNet({ alpha: 1.25, rho: 0, ...unstandardized }),
      [1, 3.5],
    ],
    ["the elastic net", new ElasticNet({ alpha: 1, rho: 0.5, ...unstandardized }), [8 / 7, 22 / 7]],
  ])("%s has its closed form, and tunes nothing", async (_, model, expected) => {
    await model.fit(...LINE);
    expect(getParameters(model)).toEqual(createMatchers(expected));
    expect(model.convergence.status).toBe("converged");
    expect(model.tuning).toBeUndefined();
  });

  it("predicts a single row, at any scale of the column", async () => {
    expect([
      ...(await new Lasso({ alpha: 0.5, ...unstandardized }).fit(...LINE)).predict([[5]]),
    ]).toEqual(createMatchers([10]));
    const smallScaleModel = await new Lasso({ alpha: 0.5 }).fit(
      LINE[0].map(([x]) => [x * 1e-20]),
      LINE[1],
    );
    expect(smallScaleModel.predict([[5e-20]])[0]).toBeCloseTo(5 * 1.552786 + 2.118034, 5);
  });

  it("penalty factors and the sign constraint are applied", async () => {
    expect([
      ...(await new Lasso({ alpha: 2, penaltyFactors: [1, 0] }).fit(ORTHOGONAL_X, [4, 2, -2, -4]))
        .coef,
    ]).toEqual(createMatchers([1, 1]));
    expect([
      ...(await new Lasso({ alpha: 0.5, nonNegative: true }).fit(ORTHOGONAL_X, [-2, -4, 4, 2]))
        .coef,
    ]).toEqual(createMatchers([0, 0.5]));
    expect([
      ...(await new LinearRegression({ nonNegative: true }).fit(ORTHOGONAL_X, [-2, -4, 4, 2])).coef,
    ]).toEqual(createMatchers([0, 1]));
  });

  it("a fit that reaches maxIter reports it", async () => {
    const rows = [
      [1, 2, 3, 4],
      [2, 1, 0, 3],
      [0, 1, 1, 5],
    ];
    const { convergence } = await new Lasso({ alpha: 1e-4, maxIter: 1, ...unstandardized }).fit(
      rows,
      [1, 2, 3],
    );
    expect(convergence.status).toBe("max_iterations");
    expect(convergence.dualGap).toBeGreaterThan(convergence.tolerance);
  });
});

describe("least squares", () => {
  it("shares the coefficient of a repeated column, and interpolates a wide matrix", async () => {
    expect(
      getParameters(
        await new LinearRegression().fit(
          LINE[0].map(([x]) => [x, x]),
          LINE[1],
        ),
      ),
    ).toEqual(createMatchers([1, 1, 1], 5));
    const wide = sparseRegression({ rows: 20, columns: 300 });
    expect([...(await new LinearRegression().fit(wide.X, wide.y)).predict(wide.X)]).toEqual(
      createMatchers(wide.y),
    );
  });

  it("recovers an ill-conditioned polynomial", async () => {
    const rows = Array.from({ length: 50 }, (_, i) =>
      [1, 2, 3, 4, 5, 6, 7].map((power) => (i / 49) ** power),
    );
    const model = await new LinearRegression().fit(
      rows,
      rows.map((row) => row.reduce((a, b) => a + b, 1)),
    );
    expect(getParameters(model)).toEqual(createMatchers(new Array(8).fill(1), 5));
  });

  it("fits a single row", async () => {
    expect([...(await new LinearRegression().fit([[1, 2]], [3])).predict([[5, 5]])]).toEqual([3]);
  });
});

describe("tuning", () => {
  it.each([Lasso, Ridge, ElasticNet, AdaptiveLasso, GroupLasso, LogisticRegression])(
    "a clone of %o with its hyperparameters gives the same fit",
    async (Model) => {
      const targets = Model === LogisticRegression ? y.map((value) => value > 0) : y;
      const steps = [];
      const tuned = await new Model().fit(X, targets, { onProgress: (step) => steps.push(step) });
      const { history, value, evaluations } = tuned.tuning;
      expect(value).toBeCloseTo(Math.min(...history.map((step) => step.value)), 9);
      expect(steps.map(({ score }) => score)).toEqual(history.map((step) => step.value));
      expect(evaluations).toBe(history.length);
      const refitted = await tuned.clone(tuned.hyperparameters).fit(X, targets);
      expect(refitted.tuning).toBeUndefined();
      expect(getParameters(refitted)).toEqual(createMatchers(getParameters(tuned), 5));
    },
  );

  it("works at rho 0, and finds rho for a given alpha", async () => {
    expect((await new ElasticNet({ rho: 0 }).fit(...LINE)).coef[0]).toBeCloseTo(2, 4);
    const model = await new ElasticNet({ alpha: 0.3 }).fit(X, y);
    const [lasso] = model.tuning.history;
    expect([model.alpha, lasso.params.rho]).toEqual([0.3, 1]);
    expect(model.rho).toBeLessThan(1);
    expect(model.tuning.value).toBeLessThan(lasso.value);
  });

  it.each([
    [Ridge, { standardize: true }],
    [Ridge, { standardize: false }],
    [Ridge, { fitIntercept: false }],
    [LogisticRegression, { rho: 0 }],
  ])("a wide %o with %o has the CV curve of its primal form", async (Model, options) => {
    const wide = sparseRegression({ rows: 30, columns: 300, correlation: 0.9, informative: 40 });
    const rows = wide.X.map((row, i) => [
      ...row.map((x, j) => 3 + x * (1 + (j % 3))),
      Number(i === 0),
    ]);
    const targets = Model === Ridge ? wide.y : wide.y.map((value) => value > 0);
    const runOptions = { alphas: [100, 3, 0.1], sampleWeight: wide.y.map((_, i) => (i + 1) % 4) };
    // Penalty factors of 1 leave the objective unchanged, but force the primal form.
    const reference = new Model({ ...options, penaltyFactors: rows[0].map(() => 1) });
    const expected = (await reference.path(rows, targets, runOptions)).cvLoss;
    const { cvLoss } = await new Model(options).path(rows, targets, runOptions);
    expect(Array.from(cvLoss, (value, k) => value / expected[k])).toEqual(
      createMatchers([1, 1, 1], 2),
    );
    expect((await new Model(options).fit(rows, targets)).convergence.status).toBe("converged");
  });

  it.each([
    ["repeated rows", (_, i, X) => X[i % 50], 120],
    ["fewer columns than rows", (row) => row, 240],
    ["columns of scale 1e60", (row) => row.map((x) => x * 1e60), 60],
    ["one column of large scale", (row) => row.map((x, j) => (j === 7 ? x * 1e9 : x)), 60],
    ["constant columns", (row) => row.map(() => 2), 60],
  ])("a ridge on %s is tuned like its primal form", async (_, transformRow, rows) => {
    const data = sparseRegression({ rows, columns: 110, informative: 30, seed: 2 });
    const X = data.X.map(transformRow);
    const options = { standardize: false };
    const reference = new Ridge({ ...options, penaltyFactors: X[0].map(() => 1) });
    const expected = (await reference.fit(X, data.y)).tuning;
    const { tuning } = await new Ridge(options).fit(X, data.y);
    expect(tuning.value / expected.value).toBeCloseTo(1, 3);
    const [slope, expectedSlope] = [tuning, expected].map(({ history }) => history[1].gradNorm);
    expect(Math.abs(slope - expectedSlope)).toBeLessThan(0.01 * expectedSlope + 1e-9);
  });

  it.each([
    [0.2, true],
    [0.995, true],
    [0.995, false],
  ])(
    "a wide ridge at correlation %d ends at the primal form's solution",
    async (correlation, standardize) => {
      const data = sparseRegression({ rows: 90, columns: 150, correlation, informative: 30 });
      const rows = data.X.map((row, i) => [...row, i === 1 ? 1e7 : 0.1, i === 0 ? 1e100 : row[0]]);
      const runOptions = { sampleWeight: data.y.map((_, i) => i % 3) };
      const model = await new Ridge({ standardize }).fit(rows, data.y, runOptions);
      const options = { standardize, penaltyFactors: rows[0].map(() => 1), tol: 1e-14 };
      const reference = await new Ridge({ ...options, alpha: model.alpha }).fit(
        rows,
        data.y,
        runOptions,
      );
      expect(getParameters(model)).toEqual(createMatchers(getParameters(reference), 4));
      const { cvLoss } = await reference.path(rows, data.y, {
        ...runOptions,
        alphas: [model.alpha],
      });
      expect(model.tuning.value / cvLoss[0]).toBeCloseTo(1, 2);
    },
  );

  it("crosses a long plateau, on which one column replaces the intercept", async () => {
    const data = sparseRegression({ rows: 60, columns: 8, seed: 1 });
    const shifted = data.X.map((row) => row.map((x) => x + 1e4));
    expect(
      (await new Lasso({ fitIntercept: false }).fit(shifted, data.y)).score(shifted, data.y),
    ).toBeGreaterThan(0.7);
  });

  it("the group Lasso selects or excludes whole groups", async () => {
    const groups = [
      [0, 1],
      [2, 3],
      [4, 5],
      [6, 7],
      [8, 9],
      [10, 11],
    ];
    const model = await new GroupLasso({ groups, select: "one_standard_error" }).fit(X, y);
    expect([...model.selected]).toEqual([0, 1, 4, 5, 8, 9]);
  });

  it("uses the folds that it is given, and leaves out rows that are never held out", async () => {
    const cv = [
      { train: [0, 1], val: [2] },
      { train: [0, 1, 2], val: [3] },
    ];
    const { history } = (await new Lasso({ cv, ...unstandardized }).fit(...LINE)).tuning;
    // At alphaMax both folds predict their training mean: 4 for 7, and 5 for 9.
    expect(history[0].value).toBeCloseTo((9 + 16) / 2, 9);
    expect((await new Lasso({ cv: timeSeries({ k: 3 }) }).fit(X, y)).score(X, y)).toBeGreaterThan(
      0.7,
    );
  });

  it("keeps groups of rows on one side of each fold", async () => {
    const { history } = (
      await new Lasso(unstandardized).fit(...LINE, { groups: ["p", "p", "q", "q"] })
    ).tuning;
    expect(history[0].value).toBeCloseTo((9 + 25) / 2, 9);
  });

  it.each([new Sure({ sigma: 1 }), CrossVal.kfold(80, { k: 4 })])(
    "takes a criterion, which is saved with the model (%#)",
    async (criterion) => {
      for (const Model of [Lasso, AdaptiveLasso]) {
        const model = await new Model({ criterion }).fit(SparseMatrix.fromRows(X), y);
        expect([...model.selected]).toEqual(expect.arrayContaining([0, 4, 8]));
        const loaded = Model.fromJSON(JSON.stringify(model));
        expect((await loaded.clone().fit(SparseMatrix.fromRows(X), y)).alpha).toBe(model.alpha);
      }
    },
  );

  it("rejects folds that a criterion would ignore", async () => {
    const criterion = CrossVal.kfold(4, { k: 2 });
    await expect(new Lasso({ criterion, cv: 3 }).fit(...LINE)).rejects.toThrow(
      /cv must be left out/,
    );
    await expect(new Lasso({ criterion }).fit(...LINE, { groups: [1, 1, 2, 2] })).rejects.toThrow(
      /groups must be left out/,
    );
  });
});

describe("AdaptiveLasso", () => {
  async function computeErrorRatio(options) {
    const totals = [0, 0];
    for (let seed = 0; seed < 12; seed++) {
      const data = sparseRegression({ rows: 600, seed, ...options });
      for (const [m, model] of [new AdaptiveLasso(), new Lasso()].entries()) {
        await model.fit(data.X.slice(0, 100), data.y.slice(0, 100));
        totals[m] += rmse(data.y.slice(100), model.predict(data.X.slice(100))) ** 2;
      }
    }
    return totals[0] / totals[1];
  }

  it("has 10% less test error than the Lasso on a sparse signal", async () => {
    expect(await computeErrorRatio({ columns: 200, informative: 5 })).toBeLessThan(0.9);
  });

  it("is within 2% of the Lasso's test error on a dense signal", async () => {
    expect(await computeErrorRatio({ columns: 40, informative: 40, noise: 4 })).toBeLessThan(1.02);
  });
});

describe("LogisticRegression", () => {
  it("has the log odds of a saturated model as its coefficients", async () => {
    const labels = ["no", "no", "no", "yes", "no", "yes", "yes", "yes"];
    const model = await new LogisticRegression({ alpha: 0 }).fit(
      labels.map((_, i) => [i >> 2]),
      labels,
    );
    expect(getParameters(model)).toEqual(createMatchers([2 * Math.log(3), -Math.log(3)]));
    expect(model.predictProba([[1], [1e3], [-1e3]])).toEqual([
      createMatchers([0.25, 0.75]),
      [0, 1],
      [1, 0],
    ]);
  });

  it("gives three classes their own frequencies, even at scores near −1000", async () => {
    const labels = [..."aaabbcabbccc"];
    const model = await new LogisticRegression({ alpha: 0 }).fit(
      labels.map((_, i) => [Number(i > 5)]),
      labels,
    );
    expect(model.predictProba([[0], [1]])).toEqual([
      createMatchers([3 / 6, 2 / 6, 1 / 6]),
      createMatchers([1 / 6, 2 / 6, 3 / 6]),
    ]);
    expect(model.predictProba([[-1e4]])).toEqual([[1, 0, 0]]);
  });

  it.each([0, 0.5, 1])("tunes separable classes at rho %d", async (rho) => {
    const data = blobs({ rows: 60, columns: 3, classes: 3, separation: 30 });
    const model = await new LogisticRegression({ rho }).fit(data.X, data.y);
    expect(model.score(data.X, data.y)).toBe(1);
    expect(model.convergence.status).toBe("converged");
  });

  it("fits a class of one row, and rejects a single class", async () => {
    const rows = [1, 2, 3, 4, 5, 6].map((x) => [x]);
    const model = await new LogisticRegression({ cv: 3 }).fit(rows, [0, 0, 0, 0, 0, 1]);
    expect(model.classes).toEqual([0, 1]);
    await expect(new LogisticRegression().fit(rows, [0, 0, 0, 0, 0, 0])).rejects.toThrow(
      /only the class 0 \(6 rows\)/,
    );
  });

  it("stratifies rows that are sorted by class", async () => {
    const rows = Array.from({ length: 30 }, (_, i) => [i]);
    const { history } = (
      await new LogisticRegression().fit(
        rows,
        rows.map(([x]) => x >= 25),
      )
    ).tuning;
    expect(history[0].value).toBeLessThan(0.46);
  });
});

describe("path", () => {
  it("extends from the null model past the tuned one, with its CV curve", async () => {
    const model = await new Lasso().fit(X, y);
    const { alphas, coefs, intercepts, cvLoss, cvStandardError } = await model.path(X, y, {
      count: 40,
    });
    expect(
      [alphas, coefs, intercepts, cvLoss, cvStandardError].map(({ length }) => length),
    ).toEqual([40, 40, 40, 40, 40]);
    expect(Math.max(...coefs[0].map(Math.abs))).toBeLessThan(1e-12);
    expect(alphas[39]).toBeLessThan(model.alpha);
    expect(Math.min(...cvLoss) / model.tuning.value).toBeCloseTo(1, 2);
    expect([...coefs[9], ...intercepts[9]]).toEqual(
      createMatchers(getParameters(await new Lasso({ alpha: alphas[9] }).fit(X, y))),
    );
  });

  it.each([Ridge, ElasticNet, AdaptiveLasso, GroupLasso, LogisticRegression])(
    "of an unfitted %o takes given alphas",
    async (Model) => {
      const path = await new Model().path(
        X,
        Model === LogisticRegression ? y.map((value) => value > 0) : y,
        { alphas: [0.01, 1, 0.1] },
      );
      expect([...path.alphas]).toEqual([1, 0.1, 0.01]);
      expect(path.cvLoss[1]).toBeLessThan(path.cvLoss[0]);
    },
  );
});
