import { KNeighborsClassifier, KNeighborsRegressor } from "@tunekit/learners";
import { Random, SparseMatrix } from "@tunekit/linalg";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createDiscreteTable, expectClose } from "./tables.js";

/** The mean target of the k nearest rows, where rows that tie with the k-th share the remaining votes. */
function predictByBruteForce(X, y, query, k) {
  const distances = X.map((row) => row.reduce((sum, x, j) => sum + (x - query[j]) ** 2, 0));
  const kthDistance = distances.toSorted((a, b) => a - b)[k - 1];
  const closer = y.filter((_, i) => distances[i] < kthDistance * (1 - 1e-8));
  const tied = y.filter((_, i) => Math.abs(distances[i] - kthDistance) <= 1e-8 * kthDistance);
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  return (sum(closer) + ((k - closer.length) * sum(tied)) / tied.length) / k;
}

describe("k-nearest neighbors", () => {
  it("agrees with exhaustive search on narrow, wide, tied, sparse and outlying rows", () =>
    fc.assert(
      fc.property(
        fc.record({
          rows: fc.integer({ min: 20, max: 700 }),
          columns: fc.constantFrom(1, 2, 7, 21, 60),
          levels: fc.constantFrom(3, 1000),
          zeros: fc.constantFrom(0, 0.9),
          outlier: fc.constantFrom(1, 3000),
          k: fc.integer({ min: 1, max: 20 }),
          seed: fc.nat(),
        }),
        async ({ rows, columns, k, outlier, ...options }) => {
          const all = createDiscreteTable(rows + 40, columns, options).X;
          const addOutlier = (table) =>
            table.with(
              0,
              table[0].map((x) => x * outlier),
            );
          const [X, Q] = [addOutlier(all.slice(40)), addOutlier(all.slice(0, 40))];
          const random = new Random(options.seed);
          const y = X.map(() => random.normal());
          const expected = Q.map((query) => predictByBruteForce(X, y, query, k));
          for (const table of [X, SparseMatrix.fromRows(X)]) {
            const model = new KNeighborsRegressor({ nNeighbors: k, standardize: false });
            expectClose((await model.fit(table, y)).predict(Q), expected, 1e-9);
          }
        },
      ),
      { seed: 3, numRuns: 60 },
    ));

  it("weights each neighbor's vote by its row's weight", async () => {
    const model = new KNeighborsClassifier({ nNeighbors: 2 });
    await model.fit([[0], [1], [9]], ["a", "b", "b"], { sampleWeight: [3, 1, 50] });
    expectClose(model.predictProba([[0.4]])[0], [0.75, 0.25], 1e-12);
  });

  it("gives a training row its own target when votes are weighted by inverse distance", async () => {
    const { X, y } = createDiscreteTable(50, 200, { levels: 1000, zeros: 0.9 });
    for (const table of [X, SparseMatrix.fromRows(X)]) {
      const model = await new KNeighborsRegressor({ weights: "distance" }).fit(table, y);
      expectClose(model.predict(table), y, 0);
    }
  });
});

it.each([1e-9, 1e-5])(
  "rows of relative weight %d do not determine a prediction",
  async (weight) => {
    const X = Array.from({ length: 100 }, (_, i) => [i]);
    const y = X.map(([x]) => (x % 10 === 0 ? 0 : 100));
    const sampleWeight = y.map((target) => (target === 0 ? 1 : weight));
    const model = await new KNeighborsRegressor().fit(X, y, { sampleWeight });
    expect(Math.max(...model.predict(X))).toBe(0);
  },
);
