import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("the ensemble is within 5% of its best base learner, with nominal interval coverage", () => {
  const output = runPipeline("stacked-cobra");
  const losses = parseNumbersAfter("CV loss", output);
  // Optional base learners of negligible weight are dropped, which leaves three and the ensemble.
  expect(losses).toHaveLength(4);
  expect(losses.at(-1)).toBeLessThan(1.05 * Math.min(...losses.slice(0, -1)));
  // The noise has standard deviation 1, which is the minimum expected RMSE.
  expect(parseNumbersAfter("RMSE", output)[0]).toBeLessThan(1.3);
  expect(Math.abs(parseNumbersAfter("cover", output)[0] - 0.9)).toBeLessThan(0.05);
});
