import { compare, fitTable, listModels, summarizeFit } from "@tunekit/auto";
import { parseTable, writeCsv } from "@tunekit/data";
import { blobs, friedman1, sparseRegression } from "@tunekit/model/testing";
import { outlineReport, renderPage, renderReport } from "@tunekit/plots/report";
import { parseHTML } from "linkedom";
import { expect, it } from "vitest";

function createTable(
  { X, y },
  { names = X[0].map((_, j) => `x${j}`), target = "y", name = "table.csv" } = {},
) {
  const columns = names.map((column, j) => [column, X.map((row) => row[j])]);
  return parseTable(writeCsv(Object.fromEntries([...columns, [target, y]])), { name });
}

const getTexts = (html, selector) =>
  [...parseHTML(html).document.querySelectorAll(selector)].map((node) => node.textContent);

const tables = {
  regression: createTable(friedman1({ rows: 48, columns: 5 })),
  classification: createTable(blobs({ rows: 48, columns: 3, classes: 3 })),
};
const shared = { target: "y", threads: 1 };

const LINEAR = ["Validation curve", "Coefficient path", "Selected features"];
const MACHINES = "Machines against the ensemble";

it.each([
  ["lasso", "regression", LINEAR],
  ["linear-regression", "regression", ["Selected features"]],
  ["random-forest", "regression", []],
  ["gradient-cobra", "regression", [MACHINES, "Validation curve"]],
  ["mix-cobra", "regression", [MACHINES, "Loss surface", "Convergence"]],
  ["logistic-regression", "classification", LINEAR],
  ["combined-classifier", "classification", [MACHINES, "Validation curve"]],
])("the report of a %s has the charts that suit it", async (model, task, headings) => {
  const html = await renderReport(await fitTable(tables[task], { ...shared, model }));
  const errorHeadings =
    task === "regression" ? ["Predicted against actual"] : ["Confusion matrix", "Calibration"];
  expect(getTexts(html, "section:nth-child(2) h3").join()).toMatch(/^Importance(,Effect of x\d)+$/);
  expect(getTexts(html, "section:nth-child(n+3) figure h3")).toEqual([
    ...errorHeadings,
    ...headings,
  ]);
});

it("opens with the summary and the warnings, and scores a rare class beside the baseline", async () => {
  const { X } = friedman1({ rows: 300, columns: 5 });
  const table = createTable({
    X,
    y: X.map(([x], i) => (x > 0.6 && i % 8 === 0 ? "fraud" : "valid")),
  });
  const fit = await fitTable(table, { ...shared, model: "logistic-regression" });
  const html = await renderReport(fit);
  expect(getTexts(html, "section:first-child > p").slice(0, -1)).toEqual(summarizeFit(fit));
  expect(getTexts(html, "section:first-child li").join()).toContain('"fraud" is rare');
  expect(getTexts(html, "section:first-child dt")).toEqual(
    expect.arrayContaining(["precision", "recall", "PR-AUC"]),
  );
  expect(getTexts(html, "section:first-child dl > div")[1]).toMatch(
    /^accuracy9[\d.]+%baseline 9[\d.]+%$/,
  );
  expect(getTexts(html, "figure h3")).toContain("Choosing a threshold");
  expect(html).toContain("predicted probability of fraud");
});

it("lists the loss and the baseline of each split", async () => {
  const days = Array.from({ length: 120 }, (_, i) =>
    new Date(Date.UTC(2024, 0, i)).toISOString().slice(0, 10),
  );
  const table = createTable(
    { X: days.map((day) => [day]), y: days.map((_, i) => i + Math.sin(i * i)) },
    { names: ["day"] },
  );
  const fit = await fitTable(table, { ...shared, model: "decision-tree" });
  const html = await renderReport(fit);
  expect(getTexts(html, '[aria-label="Error by split"] tbody th')).toEqual([
    "random rows",
    'later rows (by "day")',
  ]);
  const [loss, , baselineLoss] = getTexts(
    html,
    '[aria-label="Error by split"] tr:nth-child(2) td',
  ).map(Number);
  expect(loss).toBeCloseTo(fit.validationLosses[1].loss, 1);
  expect(baselineLoss).toBeCloseTo(fit.validationLosses[1].baselineLoss, 1);
});

it.each(Object.keys(tables))("every model for %s can be shown in detail", async (task) => {
  // Cox regression needs a column of events.
  const models = listModels(task)
    .map(({ name }) => name)
    .filter((name) => name !== "cox-regression");
  const comparison = await compare(tables[task], { ...shared, models });
  expect(comparison.failures).toEqual([]);
  for (const model of models) {
    const html = await renderReport(comparison, { model });
    expect(getTexts(html, ".marked th")).toEqual([model]);
    expect(html).not.toMatch(/NaN|undefined|Infinity|\[object/);
  }
});

it("reports a Cox model by its concordance", async () => {
  const rows = Array.from({ length: 60 }, (_, i) => ({
    x: i,
    y: 100 - i + 20 * Math.sin(i),
    died: i % 4 > 0,
  }));
  const html = await renderReport(
    await fitTable(rows, { ...shared, events: "died", holdOut: true }),
  );
  expect(html).toContain("1 − concordance");
  expect(html).not.toMatch(/RMSE|NaN|undefined|Infinity|\[object/);
});

it("gives a fit's coefficients in the table's units", async () => {
  const table = parseTable("x,y\n1,3\n2,5\n3,7\n4,9\n");
  const html = await renderReport(
    await fitTable(table, {
      ...shared,
      model: "lasso",
      options: { alpha: 0.5, standardize: false },
    }),
  );
  expect(getTexts(html, '[aria-label="Coefficients"] tbody tr')).toEqual(["(intercept)2", "x1.6"]);
});

it("lists a comparison's models best first with their scores, and says why one has none", async () => {
  const comparison = await compare(tables.regression, {
    ...shared,
    models: ["decision-tree", "svc", "ridge"],
    task: "regression",
  });
  const html = await renderReport(comparison);
  expect(getTexts(html, '[aria-label="All scores"] tbody th')).toEqual([
    ...comparison.results.map(({ name }) => name),
    "baseline",
  ]);
  expect(Number(getTexts(html, "tbody td")[0])).toBeCloseTo(comparison.results[0].scores.rmse, 2);
  expect(getTexts(html, ".notes li").join()).toMatch(/svc has no score.*for classification/);
});

it("keeps names and labels as text, runs no script and asks for nothing", async () => {
  const names = ["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "</style>&lt; $&"];
  const target = "</title><b>kind";
  const { X, y } = blobs({ rows: 60, columns: 3, classes: 3, separation: 3 });
  const labels = y.map((code) => ["<u>a", "</text></svg><p>", "'&amp;"][code]);
  const table = createTable({ X, y: labels }, { names, target, name: "<iframe>.csv" });
  const options = { ...shared, target };
  for (const subject of [
    await fitTable(table, { ...options, model: "logistic-regression", holdOut: true }),
    await compare(table, { ...options, models: ["logistic-regression", "decision-tree"] }),
  ]) {
    const html = await renderReport(subject);
    const elements = [...parseHTML(html).document.querySelectorAll("*")];
    expect(
      elements.filter(({ localName }) => /^(script|img|b|u|iframe|a)$/.test(localName)),
    ).toEqual([]);
    const fetching = elements
      .flatMap(({ attributes }) => [...attributes])
      .filter(({ name }) => /^(on|src|href)/.test(name));
    expect(fetching.map(({ value }) => value)).toEqual(["data:,"]);
    expect(html).not.toMatch(/url\(|@import/);
    expect(getTexts(html, "h1")).toEqual([`Predicting ${target}`]);
    expect(getTexts(html, "tbody th")).toEqual(expect.arrayContaining(names));
    expect(getTexts(html, "svg text")).toEqual(expect.arrayContaining(["<u>a", "'&amp;"]));
  }
});

it.each([
  ["tall", { rows: 20_000, columns: 3 }],
  ["wide", { rows: 40, columns: 1000 }],
])("the report of a %s table stays small", async (_, shape) => {
  const fit = await fitTable(createTable(sparseRegression(shape)), {
    ...shared,
    model: "ridge",
    holdOut: true,
  });
  expect((await renderReport(fit)).length).toBeLessThan(120_000);
});

it("leaves out the path of a huge table, and says so", async () => {
  const getNonDataText = (row) => Array.from({ length: 9000 }, (_, j) => `${2 + 9000 * row + j}:1`);
  const rows = Array.from({ length: 30 }, (_, i) => `${i} 1:${i} ${getNonDataText(i).join(" ")}`);
  const html = await renderReport(
    await fitTable(parseTable(rows.join("\n")), {
      target: "label",
      model: "lasso",
      options: { alpha: 4 },
    }),
  );
  expect(getTexts(html, "section:nth-last-child(2) figure h3")).toEqual(["Selected features"]);
  expect(getTexts(html, ".notes li").join()).toContain("The coefficient path is left out");
});

it("an outline survives being posted between threads", async () => {
  const fit = await fitTable(tables.regression, {
    ...shared,
    model: "gradient-cobra",
    holdOut: true,
  });
  expect(renderPage(structuredClone(await outlineReport(fit)))).toBe(await renderReport(fit));
});

it("rejects a value that is not a fit and a model that was not compared, and stops when aborted", async () => {
  const comparison = await compare(tables.regression, { ...shared, models: ["lasso"] });
  await expect(renderReport({})).rejects.toThrow(/expected the result of fitTable or compare/);
  await expect(renderReport(comparison, { model: "svr" })).rejects.toThrow(
    /model must be one of "lasso"/,
  );
  await expect(renderReport(comparison, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: "AbortError",
  });
});
