// Values from scikit-learn, skglm, glmnet and sparho; the fixture's `about` gives the conventions.
import { readFileSync } from "node:fs";
import { CrossVal, HeldOutLogistic, HeldOutMSE, Sure } from "@tunekit/criteria";
import { SparseMatrix } from "@tunekit/linalg";
import * as solvers from "@tunekit/solvers";
import { describe, expect, it } from "vitest";
import { expectClose } from "./support.js";

const { problems } = JSON.parse(
  readFileSync(new URL("fixtures/sparse.json", import.meta.url), "utf8"),
);

function createProblem(data, { model, rho, fitIntercept, weighted }, X) {
  const penalty = {
    elasticNet: () => solvers.elasticNet({ rho }),
    weightedL1: solvers.weightedL1,
    groupL1: () => solvers.groupL1({ groups: data.groups, weights: data.groupWeights }),
  }[model];
  const isLogistic = model === "logisticL1";
  return new solvers.Problem({
    X,
    y: isLogistic ? data.labels : data.y,
    datafit: isLogistic ? solvers.logisticLoss() : solvers.squaredLoss(),
    penalty: (penalty ?? solvers.l1)(),
    fitIntercept,
    sampleWeight: weighted ? data.sampleWeight : undefined,
  });
}

const cases = problems.flatMap((data) =>
  data.cases.map((expected, i) => ({
    name: `${data.name} ${i}, ${expected.model}`,
    data,
    expected,
  })),
);

it("the fixture holds 96 cases", () => expect(cases).toHaveLength(96));

describe.each([
  ["dense", (X) => X],
  ["sparse", SparseMatrix.fromRows],
])("from %s input", (_, convert) => {
  it.each(cases)("$name", async ({ data, expected }) => {
    const { alpha, model } = expected;
    const problem = createProblem(data, expected, convert(data.X));
    const solution = solvers.solve(problem, alpha);
    expect(solution.status).toBe("converged");
    expectClose(
      [...solution.coef, solution.intercept],
      [...expected.coef, expected.intercept],
      1e-7,
    );
    expectClose(solution.objective, expected.objective, 1e-10);
    expect([...solution.activeSet]).toEqual(expected.coef.flatMap((w, j) => (w === 0 ? [] : [j])));
    if (expected.alphaMax) expectClose(problem.alphaMax, expected.alphaMax, 1e-9);

    const base = model === "logisticL1" ? HeldOutLogistic : HeldOutMSE;
    const { sigma, epsilon, delta: probe } = data.sure;
    const criteria = [
      [new base(data.heldOut), expected.heldOut],
      [new CrossVal({ folds: data.folds, base }), expected.crossVal],
      [new Sure({ sigma, epsilon, probe }), expected.sure],
    ].filter(([, reference]) => reference);
    const supportsUnrolling = model !== "logisticL1" && model !== "groupL1";
    const methods = [solvers.implicit, solvers.implicitForward];
    if (supportsUnrolling) methods.push(solvers.forward, solvers.backward);
    for (const [criterion, { value, hypergrad, foldValues }] of criteria) {
      expectClose(await criterion.value(problem, alpha), value, 1e-7);
      for (const method of methods) {
        const result = await criterion.valueAndHypergrad(problem, alpha, {
          hypergrad: method,
        });
        expect(result.status).toBe("converged");
        expectClose(result.hypergrad, hypergrad, 1e-6);
        if (foldValues) expectClose(result.foldValues, foldValues, 1e-7);
      }
    }
  });
});
