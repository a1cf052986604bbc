import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("finds settings with a lower test error than the usual ones", () => {
  const [usual, searched] = parseNumbersAfter("RMSE", runPipeline("tune-booster"));
  expect(searched).toBeLessThan(0.9 * usual);
});
