import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("one alpha per block lowers the test error, which the outer folds estimate", () => {
  const output = runPipeline("multi-block");
  const [shared, grouped] = parseNumbersAfter("new patients", output);
  expect(grouped).toBeLessThan(0.7 * shared);
  expect(Math.abs(parseNumbersAfter("estimated RMSE", output)[1] / grouped - 1)).toBeLessThan(0.2);
});
