import { isTunekitError, toIndices, toVector, toWeights } from "@tunekit/linalg";
import { expect, it } from "vitest";

it.each([
  [() => toVector("y", [1, Number.NaN]), "y[1] is NaN"],
  [() => toVector("y", [1], 2), "y has 1 values; expected 2"],
  [() => toVector("y", "12"), "y must be an array"],
  [() => toWeights("w", [0, 0], 2), "w is all zero"],
  [() => toIndices("rows", [true, false], 2), "Pass indices, not a mask."],
  [() => toIndices("rows", [2], 2), "rows[0] is 2; expected a whole number from 0 to 1."],
])("an invalid vector throws a typed error (%#)", (action, message) => {
  expect(action).toThrow(message);
  expect(action).toThrow(expect.toSatisfy(isTunekitError));
});
