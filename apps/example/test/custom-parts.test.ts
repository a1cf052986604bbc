import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("sign descent tunes a custom kernel as well as L-BFGS does", () => {
  const output = runPipeline("custom-parts");
  const [sign, lbfgs] = parseNumbersAfter("CV loss", output);
  expect(output).toMatch(/^sign: .*\nlbfgs: /);
  expect(sign / lbfgs).toBeCloseTo(1, 2);
});
