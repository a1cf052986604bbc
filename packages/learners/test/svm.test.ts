import { SVC, SVR } from "@tunekit/learners";
import { Random } from "@tunekit/linalg";
import { blobs, friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { expectClose, splitTrainTest, TABLES } from "./tables.js";

const countSupportVectors = (model) => model.toJSON().model.state.points.rows;

describe("SVR", () => {
  const { X, y, Q, yTest } = TABLES.friedman;

  it("fits every row to within epsilon when C does not bind", async () => {
    const model = await new SVR({ C: 1e4, epsilon: 0.5, gamma: 2, standardize: false }).fit(X, y);
    const errors = model.predict(X).map((value, i) => Math.abs(value - y[i]));
    expect(model.status).toBe("converged");
    expect(Math.max(...errors)).toBeCloseTo(0.5, 2);
  });

  it("reports that it reached maxIter", async () => {
    const model = await new SVR({ maxIter: 40 }).fit(X, y);
    expect(model.status).toBe("max_iterations");
    expect(model.diagnostics.status).toBe("max_iterations");
  });

  it("subsamples a table larger than maxSamples", async () => {
    const model = await new SVR({ maxSamples: 200 }).fit(Q, yTest);
    expect(countSupportVectors(model)).toBeLessThanOrEqual(200);
    expect(model.score(X, y)).toBeGreaterThan(0.7);
  });

  it("stays accurate when the kernel cache evicts rows", async () => {
    const large = splitTrainTest(friedman1({ rows: 7500, columns: 5 }), 7000);
    const model = await new SVR({ epsilon: 0, C: 0.3, tol: 0.01 }).fit(large.X, large.y);
    expect(countSupportVectors(model)).toBeGreaterThan(2 ** 25 / 7000);
    expect(model.score(large.Q, large.yTest)).toBeGreaterThan(0.94);
  });
});

describe("SVC", () => {
  const { X, Q } = TABLES.two;

  it("gives probabilities near 0.5 for random labels, even if it interpolates their duplicates", async () => {
    const random = new Random(4);
    const noise = X.map(() => random.drawInteger(2));
    const model = await new SVC({ C: 100, gamma: 1 }).fit([...X, ...X], [...noise, ...noise]);
    const confidence = model.predictProba(Q).map(([p]) => Math.abs(p - 0.5));
    expect(Math.max(...confidence)).toBeLessThan(0.2);
  });

  it("stays confident of well-separated classes when there are many", async () => {
    const table = splitTrainTest(
      blobs({ rows: 800, columns: 20, classes: 12, separation: 4 }),
      600,
    );
    const model = await new SVC().fit(table.X, table.y);
    const trueClassProbabilities = model.predictProba(table.Q).map((row, i) => row[table.yTest[i]]);
    // Platt's label smoothing is 1/52 for 50 rows. Applied in each of 11 pairs, it would give 0.82.
    expect(
      trueClassProbabilities.reduce((sum, p) => sum + p) / trueClassProbabilities.length,
    ).toBeGreaterThan(0.95);
  });

  it.each([6, 40])(
    "gives a pair of classes the same solution in a multiclass fit as alone, in %i columns",
    async (columns) => {
      const { X: rows, y } = blobs({ rows: 150, columns, classes: 5, separation: 0.7 });
      const options = { standardize: false, gamma: 0.5 / columns, tol: 1e-6 };
      const [isInPair, all] = [(_, i) => y[i] >= 3, await new SVC(options).fit(rows, y)];
      const alone = await new SVC(options).fit(rows.filter(isInPair), y.filter(isInPair));
      // The last pair's coefficients are in the last column, up to the slope of their sigmoid.
      const normalizeLastPair = (model, first) => {
        const { classStarts, coefficients, points } = model.state;
        const last = coefficients
          .subarray(-points.rows + classStarts[first])
          .filter((c) => c !== 0);
        return last.map((c) => c / Math.max(...last));
      };
      expectClose(normalizeLastPair(all, 3), normalizeLastPair(alone, 0), 1e-4);
    },
  );

  it.each([undefined, "groups"])("fits a class of one row (with %s)", async (grouping) => {
    const { X: rows, y } = blobs({ rows: 60, columns: 3, separation: 4 });
    const groups = grouping && [...y.keys(), 0].map((i) => i >> 1);
    const model = await new SVC().fit([...rows, [30, 30, 30]], [...y, 2], { groups });
    expect(model.score(rows, y)).toBeGreaterThan(0.95);
    expect(model.predictProba([[30, 30, 30]])[0][2]).toBeGreaterThan(0.2);
  });

  it("keeps a rare class, and its total weight, in a subsample", async () => {
    const rows = Q.map((row, i) => (i < 8 ? row.map((x) => x + 9) : row));
    const y = rows.map((_, i) => (i < 8 ? "rare" : "common"));
    const model = await new SVC({ maxSamples: 100, C: 30 }).fit(rows, y);
    expect(countSupportVectors(model)).toBeLessThanOrEqual(108);
    expect(model.score(rows, y)).toBeGreaterThan(0.997);
  });

  it.each([[["a", "a", "b", "b"]], [["a", "a", "a", "b"]], [["a", "b"]]])(
    "separates the tiny table %j",
    async (y) => {
      const rows = y.map((label, i) => [i + (label === "b" ? 3 : 0)]);
      expect((await new SVC().fit(rows, y)).predict(rows)).toEqual(y);
    },
  );

  it("rejects more than 200 classes", async () => {
    const fit = new SVC().fit(
      X,
      X.map((_, i) => i % 201),
    );
    await expect(fit).rejects.toMatchObject({ code: "too_large" });
  });
});
