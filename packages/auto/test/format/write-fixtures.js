// Adds a fixture for each model that lacks one in the current format. It never rewrites a file.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION } from "@tunekit/model";
import { FIXTURE_MODELS, predictOutputs } from "./fixture-models.js";

const directory = join(import.meta.dirname, `../fixtures/format-${FORMAT_VERSION}`);
mkdirSync(directory, { recursive: true });
for (const [name, fit] of Object.entries(FIXTURE_MODELS)) {
  const file = join(directory, `${name}.json`);
  if (existsSync(file)) continue;
  const saved = await fit();
  const { hyperparameters } = saved.estimator ?? saved;
  writeFileSync(
    file,
    `${JSON.stringify({ hyperparameters, outputs: predictOutputs(saved), saved })}\n`,
  );
}
