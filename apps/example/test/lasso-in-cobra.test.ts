import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("the ensemble has a lower CV RMSE than each base learner, including the tuned Lasso", () => {
  const output = runPipeline("lasso-in-cobra");
  const [lasso, neighbors, forest, ensemble] = parseNumbersAfter("CV RMSE", output);
  expect(ensemble).toBeLessThan(Math.min(lasso, neighbors, forest));
  expect(parseNumbersAfter("Test RMSE", output)[0]).toBeLessThan(1.1 * ensemble);
  expect(parseNumbersAfter("alpha", output)[0]).toBeGreaterThan(0);
});
