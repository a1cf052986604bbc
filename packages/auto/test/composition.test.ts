import { compare, fitTable, load } from "@tunekit/auto";
import { moments, Random } from "@tunekit/linalg";
import { PenalizedClassifier, PenalizedRegression } from "@tunekit/linear";
import { Regressor, saved } from "@tunekit/model";
import * as v from "valibot";
import { describe, expect, it } from "vitest";

const random = new Random(0);
const records = Array.from({ length: 90 }, (_, i) => {
  const genes = Array.from({ length: 30 }, (_, j) => [`gene${j}`, random.normal()]);
  const [age, site] = [random.normal(), ["north", "south", "west"][i % 3]];
  const outcome = age + (i % 3) + 0.5 * random.normal();
  return { age, site, ...Object.fromEntries(genes), outcome };
});
const target = "outcome";

class Mean extends Regressor {
  static type = "Mean";
  constructor(options) {
    super(options, {});
  }
  async train({ y, weights }) {
    return { mean: moments(y, weights).mean };
  }
  infer({ X }) {
    return new Float64Array(X.rows).fill(this.state.mean);
  }
  stateSchema() {
    return v.strictObject({ mean: saved.finite() });
  }
}

describe("an estimator instead of a name", () => {
  it("is cloned by fitTable, and saved with the table model", async () => {
    const estimator = new PenalizedRegression({ penalty: "mcp" });
    const { model, name } = await fitTable(records, { target, model: estimator });
    expect([name, estimator.isFitted]).toEqual(["PenalizedRegression", false]);
    expect(load(model.toJSON()).predict(records).values).toEqual(model.predict(records).values);
  });

  it("may be of a user's class", async () => {
    const { model } = await fitTable(records, { target, model: new Mean() });
    const loaded = load(model.toJSON(), { parts: [Mean] });
    const { mean } = moments(Float64Array.from(records, ({ outcome }) => outcome));
    expect(loaded.predict(records).values[0]).toBeCloseTo(mean, 10);
  });

  it("is ranked by compare beside named models", async () => {
    const { results } = await compare(records, {
      target,
      models: [new Mean(), "lasso", new Mean()],
    });
    expect(results.map(({ name }) => name)).toEqual(["lasso", "Mean", "Mean 2"]);
  });

  it("must be an instance, and suit the task", async () => {
    await expect(fitTable(records, { target, model: Mean })).rejects.toThrow(/an instance of/);
    const options = { target, task: "regression", model: new PenalizedClassifier() };
    await expect(fitTable(records, options)).rejects.toThrow(/is for classification/);
  });
});

describe("penaltyGroups of a table", () => {
  const fitGroups = (penaltyGroups) =>
    fitTable(records, { target, model: "ridge", options: { penaltyGroups } });

  it("names columns by pattern, and groups the rest", async () => {
    const { hyperparameters } = await fitGroups({ genes: ["gene*"] });
    expect(hyperparameters["alpha[genes]"]).toBeGreaterThan(10 * hyperparameters["alpha[other]"]);
  });

  it("gives all categories of a column one alpha", async () => {
    const { groupAlphas } = (await fitGroups("columns")).model.estimator;
    expect(Object.keys(groupAlphas)).toHaveLength(32);
    expect(groupAlphas.site).toBeLessThan(groupAlphas.gene0);
  });

  it.each([
    [{ a: ["agee"] }, /agee/],
    [{ a: ["protein*"] }, /no feature column matches "protein\*"/],
    [{ a: ["gene*"], b: ["gene3"] }, /"gene3" is in both "a" and "b"/],
  ])("rejects %j", (groups, pattern) => expect(fitGroups(groups)).rejects.toThrow(pattern));
});
