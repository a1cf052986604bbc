import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("the ensemble has a lower RMSE than each forecaster, and nominal interval coverage", () => {
  const output = runPipeline("precomputed");
  const [biased, shrunk, clipped, combined] = parseNumbersAfter("RMSE", output);
  expect(combined).toBeLessThan(0.6 * Math.min(biased, shrunk, clipped));
  expect(Math.abs(parseNumbersAfter("cover", output)[0] - 90)).toBeLessThan(3);
});
