import { LEARNERS } from "@tunekit/learners";
import { rmse } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import reference from "./fixtures/scikit-learn.json" with { type: "json" };
import { expectClose, predictOutputs, TABLES } from "./tables.js";

const findLearner = (name) => LEARNERS.find((Learner) => Learner.type === name);

describe("beside scikit-learn", () => {
  it.each(reference.predictions)(
    "$model with $options predicts the same on $table",
    async ({ model, options, table, weighted, tolerance, outputs: expected }) => {
      const { X, y, Q } = TABLES[table];
      const sampleWeight = weighted ? y.map((_, i) => 1 + (i % 3)) : undefined;
      const fitted = await new (findLearner(model))(options).fit(X, y, { sampleWeight });
      expectClose(predictOutputs(fitted, Q.slice(0, 12)), expected, tolerance);
    },
  );

  it.each(reference.errors)(
    "$model has at most 2% more test error on $table",
    async ({ model, table, seeds, error }) => {
      const { X, y, Q, yTest } = TABLES[table];
      let mean = 0;
      for (let seed = 0; seed < seeds; seed++) {
        const fitted = await new (findLearner(model))({ seed }).fit(X, y, { threads: 1 });
        const truth =
          fitted.task === "regression"
            ? yTest
            : yTest.flatMap((label) => fitted.classes.map((candidate) => +(candidate === label)));
        mean += rmse(truth, predictOutputs(fitted, Q)) / seeds;
      }
      expect(mean).toBeLessThan(1.02 * error);
    },
  );
});
