import { solveNonNegativeLeastSquares } from "@tunekit/linalg";
import { expect, it } from "vitest";

it.each([
  ["an interior solution", [2, 1, 1, 2], [4, 5], [1, 2]],
  ["an active bound", [2, 1, 1, 2], [4, -1], [2, 0]],
  ["correlated columns", [1, 2, 2, 5], [1, 1.5], [1, 0]],
  ["duplicate columns", [1, 1, 1, 1], [3, 3], [1.5, 1.5]],
  ["a zero column", [0, 0, 0, 4], [0, 2], [0, 0.5]],
])("solves a problem with %s", (_, hessian, linear, expected) => {
  const x = solveNonNegativeLeastSquares(Float64Array.from(hessian), Float64Array.from(linear));
  expect([...x]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
});
