import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "@tunekit/auto";
import { load as loadPredictor } from "@tunekit/auto/predict";
import { FORMAT_VERSION } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { FIXTURE_MODELS, predictOutputs } from "./format/fixture-models.js";

const fixtures = join(import.meta.dirname, "fixtures");

it("every estimator has a saved file in the current format", () => {
  const saved = readdirSync(join(fixtures, `format-${FORMAT_VERSION}`));
  expect(saved.sort()).toEqual(
    Object.keys(FIXTURE_MODELS)
      .map((name) => `${name}.json`)
      .sort(),
  );
});

describe.each(readdirSync(fixtures).filter((name) => name.startsWith("format-")))(
  "%s",
  (directory) => {
    it.each(readdirSync(join(fixtures, directory)))(
      "%s loads, and predicts as it did when saved",
      (file) => {
        const { saved, hyperparameters, outputs } = JSON.parse(
          readFileSync(join(fixtures, directory, file), "utf8"),
        );
        const model = load(saved);
        expect((model.estimator ?? model).hyperparameters).toEqual(hyperparameters);
        // A faster sum may round differently, and nothing else may change.
        expect(predictOutputs(model)).toEqual(
          outputs.map((value) => (typeof value === "number" ? expect.closeTo(value, 9) : value)),
        );
        expect(predictOutputs(loadPredictor(saved))).toEqual(predictOutputs(model));
      },
    );
  },
);
