import { SparseMatrix } from "@tunekit/linalg";
import { kFold } from "@tunekit/model";
import { sparseRegression } from "@tunekit/model/testing";
import { elasticNet, GroupRidge, implicit, PathSolver, Problem } from "@tunekit/solvers";
import { expect, it } from "vitest";

const { X, y } = sparseRegression({ rows: 30, columns: 70 });
const codes = Int32Array.from(X[0], (_, j) => j % 3);
const alpha = Float64Array.of(0.3, 2, 10);

it.each([
  ["an intercept", {}],
  ["no intercept", { fitIntercept: false }],
  ["weights", { sampleWeight: y.map((_, i) => i % 3) }],
  ["a sparse matrix", { X: SparseMatrix.fromRows(X.map((row) => row.map((x) => Math.max(0, x)))) }],
])("a grouped ridge's dual form matches the primal form, with %s", async (_, options) => {
  const problem = new Problem({ X, y, penalty: elasticNet({ rho: 0 }), ...options });
  const grouped = problem.withAlphaGroups(
    { groupCount: 3, codes, direction: Float64Array.of(1) },
    GroupRidge,
  );
  const [{ train, val }] = grouped.split(kFold({ k: 3 }).split(30)).folds;
  const validate = new PathSolver(train, false).createValidator(val);
  const computePrimalLoss = async (point) =>
    (await validate({ alpha: point, needsCoef: true }, { hypergrad: implicit })).loss;

  const { loss, hypergrad, coef } = await validate(
    { alpha, differentiate: true },
    { hypergrad: implicit },
  );
  expect(coef).toHaveLength(0);
  expect(loss / (await computePrimalLoss(alpha))).toBeCloseTo(1, 6);
  for (const [g, entry] of alpha.entries()) {
    const high = await computePrimalLoss(alpha.with(g, 1.001 * entry));
    const low = await computePrimalLoss(alpha.with(g, 0.999 * entry));
    expect(hypergrad[g] / ((high - low) / (0.002 * entry))).toBeCloseTo(1, 3);
  }
});
