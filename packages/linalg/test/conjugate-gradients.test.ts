import { ConjugateGradients, Workspace } from "@tunekit/linalg";
import { expect, it } from "vitest";

const createOperator = (rows) => (vector, out) =>
  out.values.set(rows.map((row) => row.reduce((sum, a, j) => sum + a * vector.values[j], 0)));

function createSolver(rows, rhs) {
  const inverseDiagonal = rows.map((row, i) => row.map((a, j) => (i === j ? 1 / a : 0)));
  return new ConjugateGradients(new Workspace(), {
    rhs: Float64Array.from(rhs),
    multiply: createOperator(rows),
    precondition: createOperator(inverseDiagonal),
  });
}

const MATRIX = [
  [4, 1, 0],
  [1, 3, 1],
  [0, 1, 2],
];

it("solves a system of order 3 in 3 iterations", () => {
  const solver = createSolver(MATRIX, [2, -2, 4]);
  for (let i = 0; i < 3; i++) expect(solver.iterate()).toBe("complete");
  expect([...solver.solution.values]).toEqual([1, -2, 3].map((x) => expect.closeTo(x, 12)));
  expect(solver.squaredResidualNorm).toBeLessThan(1e-24);
});

it("truncates a step at the given length", () => {
  const solver = createSolver(MATRIX, [4, 3, 2]);
  expect(solver.iterate(() => 0.25)).toBe("truncated");
  expect([...solver.solution.values]).toEqual([0.25, 0.25, 0.25]);
});

it("does not move along a null vector", () => {
  const ones = [1, 1];
  const solver = createSolver([ones, ones], [1, -1]);
  expect(solver.iterate()).toBe("singular");
  expect([...solver.solution.values]).toEqual([0, 0]);
});
