import { compare, evaluateModel, fitTable, summarizeFit } from "@tunekit/auto";
import { load } from "@tunekit/auto/predict";
import { Random } from "@tunekit/linalg";
import { concordance } from "@tunekit/model";
import { describe, expect, it } from "vitest";

function createRecords(count, seed) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const [dose, noise] = [random.normal(), random.normal()];
    const [event, censoring] = [Math.exp(-dose), 2].map(
      (mean) => -mean * Math.log(random.uniform()),
    );
    const [days, died] = [Math.min(event, censoring), event < censoring ? "yes" : "no"];
    return { dose: 1000 + dose, noise, days, died };
  });
}

const records = createRecords(300, 1);
const options = { target: "days", events: "died" };

describe("times to an event", () => {
  it("fits a Cox model, and reports a loss that holds on new rows", async () => {
    const fit = await fitTable(records, options);
    expect(fit.name).toBe("cox-regression");
    expect(fit.model.featureNames).toEqual(["dose", "noise"]);
    expect(fit.baselineLoss).toBe(0.5);
    expect(fit.featureImportances[0]).toEqual({
      column: "dose",
      importance: expect.closeTo(0.22, 0.8),
    });
    expect(fit.warnings).toEqual([]);
    expect(summarizeFit(fit)[0]).toMatch(/higher risk/);

    const test = createRecords(2000, 2);
    const model = load(JSON.stringify(fit.model));
    const risks = model.predict(test).values;
    const expected = concordance(
      test.map(({ days }) => days),
      risks,
      test.map(({ died }) => died === "yes"),
    );
    expect(evaluateModel(model, test).scores.concordance).toBe(expected);
    const [{ loss, standardError }] = fit.validationLosses;
    expect(standardError).toBeCloseTo(0.02, 2);
    expect(Math.abs(loss - (1 - expected))).toBeLessThan(3 * standardError);
    expect(() => model.predict(test, { interval: 0.9 })).toThrow(/risk scores/);
  });

  it("compares only the models that take censored rows", async () => {
    const { metric, results, failures } = await compare(records, options);
    expect([metric, results.map(({ name }) => name), failures]).toEqual([
      "discordance",
      ["cox-regression"],
      [],
    ]);
  });

  it.each([
    [records.with(4, { ...records[4], died: "2" }), options, /5.*"died".*found "2"/],
    [records.with(6, { ...records[6], days: -3 }), options, /7.*"days".*found -3/],
    [records.map((row) => ({ ...row, died: 0 })), options, /no events/],
    [records, { ...options, model: "lasso" }, /lasso cannot fit censored times/],
  ])("rejects invalid input (%#)", async (input, given, message) => {
    await expect(fitTable(input, given)).rejects.toThrow(message);
  });
});

it("names the line of a negative count, after rows without a target", async () => {
  const rows = records.map(({ dose }, i) => ({
    dose,
    visits: i < 3 ? null : i === 9 ? -1 : i % 5,
  }));
  await expect(
    fitTable(rows, { target: "visits", model: "poisson-regression" }),
  ).rejects.toMatchObject({ line: 10, column: "visits" });
});

it("reports a quantile model's coverage instead of comparing it with the mean", async () => {
  const { warnings } = await fitTable(records, {
    target: "noise",
    model: "quantile-regression",
    options: { tau: 0.9 },
  });
  expect(warnings).toEqual([expect.stringMatching(/0.9 quantile, and (8[89]|9[012])% of/)]);
});
