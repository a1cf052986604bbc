import { solve } from "@tunekit/solvers";
import { expect, it } from "vitest";
import { PROBLEM_FAMILIES } from "../src/survey/problems.js";
import { compareWithGrid } from "../src/survey/survey.js";

// A stride that is coprime to the two tasks and five penalties covers every task, penalty and design.
const sample = PROBLEM_FAMILIES.filter((_, index) => index % 3 === 0);

it.each(sample)("the search is within 1% of the grid on $name", async ({ createProblem }) => {
  const { excess, evaluations } = await compareWithGrid(createProblem(0));
  expect(excess).toBeLessThan(0.01);
  expect(evaluations).toBeLessThan(40);
});

it("the group Lasso converges at the smallest alpha on smooth spectra", () => {
  const family = PROBLEM_FAMILIES.find(({ name }) => name === "spectra/group/regression");
  const problem = family.createProblem(405);
  const { status } = solve(problem, problem.alphaRange.lower[0], { tol: 1e-6, maxIter: 3000 });
  expect(status).toBe("converged");
});
