import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("the adaptive Lasso ranks the true support first, and selects fewer features than the Lasso", () => {
  const output = runPipeline("gene-selection");
  const lines = output.trim().split("\n");
  const parseGenes = (line) => line.match(/gene\d+/g).sort();
  expect(parseGenes(lines.at(-1))).toEqual(parseGenes(lines[0]));
  const [lasso, adaptive] = parseNumbersAfter("keeps", output);
  expect(adaptive).toBeLessThan(lasso);
  expect(Math.min(...parseNumbersAfter("R²", output))).toBeGreaterThan(0.6);
});
