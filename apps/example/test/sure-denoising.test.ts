import { expect, it } from "vitest";
import { parseNumbersAfter, runPipeline } from "./run-pipeline.js";

it("SURE removes over half of the noise with no held-out rows", () => {
  const [noisy, denoised] = parseNumbersAfter("RMSE", runPipeline("sure-denoising"));
  expect(denoised).toBeLessThan(noisy / 2);
});
