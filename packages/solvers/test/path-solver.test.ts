import { Random, SparseMatrix } from "@tunekit/linalg";
import { runSync } from "@tunekit/parallel";
import {
  elasticNet,
  implicit,
  implicitForward,
  PathSolver,
  Problem,
  solve,
} from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import { createDataset } from "./support.js";

const penalty = elasticNet({ rho: 0 });
const methods = { hypergrad: implicit };

/** Holds out every fifth row. Listing the fold twice rules out the Gram form. */
function createValidator(problem, { allowsGram = true } = {}) {
  const rows = Array.from({ length: problem.rows }, (_, i) => i);
  const fold = { train: rows.filter((i) => i % 5 > 0), val: rows.filter((i) => i % 5 === 0) };
  const [{ train, val }] = problem.split(allowsGram ? [fold] : [fold, fold]).folds;
  return { train, validate: new PathSolver(train, true).createValidator(val) };
}

describe.each([
  ["Gram", "squared", 400, 150],
  ["dual", "squared", 40, 150],
  ["dual", "logistic", 40, 150],
])("the %s form of a %s ridge", (form, datafit, rowCount, columnCount) => {
  const data = createDataset(rowCount, columnCount, 1);
  const sampleWeight = data.weights.with(1, 0);

  it.each([{}, { standardize: true }, { fitIntercept: false }])(
    "has the losses and the hypergradient of the primal form with %o",
    async (options) => {
      const y = data[datafit];
      const problem = new Problem({ X: data.X, y, datafit, penalty, sampleWeight, ...options });
      const { train, validate } = createValidator(problem);
      expect(train.usesGram).toBe(form === "Gram");
      for (const alpha of [3, 0.05]) {
        const actual = await validate({ alpha, differentiate: true }, methods);
        const expected = await validate({ alpha, differentiate: true, needsCoef: true }, methods);
        expect(actual.coef).toHaveLength(form === "dual" ? 0 : columnCount);
        for (const key of ["loss", "hypergrad", "trainingLoss"])
          expect(actual[key] / expected[key]).toBeCloseTo(1, 4);
        expect(expected.trainingLoss).toBeCloseTo(runSync(train.loss(expected)).value, 10);
      }
    },
  );
});

it.each([
  ["Gram matrix and Cholesky", 0, true],
  ["rows and Cholesky", 0, false],
  ["Gram matrix and Lanczos", 150, true],
  ["dual form", 200, false],
])(
  "a ridge recovers the difference of two timestamps by the %s",
  async (_, noiseCount, allowsGram) => {
    const random = new Random(1);
    const hours = Array.from({ length: 400 }, () => random.uniform() / 6);
    const X = hours.map((duration) => {
      const start = 1.6e9 + 1.5e8 * random.uniform();
      const noise = Array.from({ length: noiseCount }, () => random.normal());
      return [start, start + 3600 * duration, ...noise];
    });
    const problem = new Problem({ X, y: hours, penalty, standardize: true });
    const [alpha] = problem.alphaRange.lower;
    const { validate } = createValidator(problem, { allowsGram });
    const { loss, status } = await validate({ alpha, tol: 3e-4 }, methods);
    const variance = 1 / 6 ** 2 / 12;
    expect((2 * loss) / variance).toBeLessThan(1e-3);
    expect(status).toBe("converged");
    const solution = solve(problem, alpha);
    expect(solution.status).toBe("converged");
    expect(3600 * solution.coef[1]).toBeCloseTo(1, 2);
  },
);

it.each([
  ["implicit", implicit],
  ["implicitForward", implicitForward],
])("%s gives the same relative hypergradient at any scale of X", async (_, hypergrad) => {
  // Sparse and large enough that the system is solved iteratively.
  const { X, squared: y } = createDataset(500, 600, 1, 0.98);
  const elasticities = [];
  for (const scale of [1, 1e-100, 1e100]) {
    const scaledX = SparseMatrix.fromRows(X.map((row) => row.map((x) => x * scale)));
    const { validate } = createValidator(new Problem({ X: scaledX, y, penalty }));
    const alpha = 0.05 * scale ** 2;
    const result = await validate({ alpha, differentiate: true }, { hypergrad });
    elasticities.push((alpha * result.hypergrad) / result.loss);
  }
  for (const elasticity of elasticities) expect(elasticity / elasticities[0]).toBeCloseTo(1, 4);
});

it("a ridge whose kernel matrix is singular has the least-squares loss at tiny alphas", async () => {
  const { X, squared: y } = createDataset(240, 110, 2);
  const { validate } = createValidator(new Problem({ X, y, penalty }));
  const leastSquares = await validate({ alpha: 0 }, methods);
  for (const alpha of [1e-8, 1e-10, 1e-12, 1e-14, 1e-15])
    expect((await validate({ alpha }, methods)).loss / leastSquares.loss).toBeCloseTo(1, 5);
});
