import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compare } from "@tunekit/auto";
import { parseTable, readCells, readTable } from "@tunekit/data";
import { describe, expect, it } from "vitest";
import { executablePath, setUpSite } from "./browser.js";
import {
  clickButton,
  createFriedmanCsv,
  createUpload,
  dropFile,
  fitModels,
  readDownload,
  startFit,
  waitForAlert,
  waitForStatus,
  waitUntilReady,
} from "./page-actions.js";

const { directory, outDir, visitPage } = setUpSite();
const cliDirectory = join(import.meta.dirname, "../../cli");
const penguins = join(cliDirectory, "data/penguins.csv");

const runCli = (...args) =>
  execFileSync(process.execPath, [join(cliDirectory, "bin/cli.js"), ...args], {
    encoding: "utf8",
    stdio: "pipe",
  });
const isWiderThanScreen = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

// Compares with a tolerance, because Node and Chromium may differ in the last floating-point
// digits.
function expectSamePredictions(csv, expected) {
  const values = readCells(parseTable(expected), "prediction");
  expect(readCells(parseTable(csv), "prediction")).toEqual(
    values.map((value) => expect.closeTo(value, 6)),
  );
}

async function saveDownload(page, trigger) {
  const path = join(directory, `${crypto.randomUUID()}.html`);
  writeFileSync(path, await readDownload(page, trigger));
  return path;
}

it("the bundle includes Observable Plot but not linkedom", () => {
  const assets = join(outDir, "assets");
  const code = readdirSync(assets)
    .map((name) => readFileSync(join(assets, name), "utf8"))
    .join();
  // "--plot-background" identifies Observable Plot, and "HTMLMarqueeElement" identifies linkedom.
  expect([code.includes("--plot-background"), code.includes("HTMLMarqueeElement")]).toEqual([
    true,
    false,
  ]);
});

if (!executablePath) {
  process.stderr.write(
    "Skipped the browser tests: Chromium was not found. Install it, or set CHROMIUM to its path.\n",
  );
}

describe.skipIf(!executablePath)("in Chromium", () => {
  it("fits the sample in a worker without cross-origin isolation, with the same scores as Node", () =>
    visitPage(async (page) => {
      const models = ["lasso", "gradient-cobra"];
      await clickButton(page, "Use the sample");
      await fitModels(page, models);
      const table = await readTable(readFileSync(penguins));
      const { results } = await compare(table, { target: "Body Mass (g)", models, threads: 1 });
      const rows = await page
        .getByRole("region", { name: "All scores" })
        .locator("tbody tr")
        .allInnerTexts();
      expect(rows.slice(0, -1).map((row) => row.split("\t").slice(0, 2))).toEqual(
        results.map(({ name, scores }) => [name, scores.rmse.toFixed(1)]),
      );
      expect(page.workers().length).toBeGreaterThan(0);
      expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);

      await page.getByRole("combobox", { name: "Model" }).selectOption("lasso");
      await page.getByRole("img", { name: /coefficients against the penalty/ }).waitFor();
      await page.getByText("Tuning", { exact: true }).click();
      await page
        .getByRole("listitem")
        .getByRole("img", { name: /loss against bandwidth/ })
        .waitFor();
    }));

  it("opens on the default model, whose download gives the same predictions in the CLI", () =>
    visitPage(async (page) => {
      await clickButton(page, "Use the sample");
      await waitUntilReady(page);
      expect(await page.getByRole("checkbox").count()).toBe(0);
      await clickButton(page, "Fit");
      await waitForStatus(page, "Done: fitted stacked-cobra");
      await page.getByText(/typically off by \d+ /).waitFor();
      await page.getByRole("img", { name: /The importance of 6 columns/ }).waitFor();
      await page.getByRole("img", { name: /contribution to a prediction/ }).waitFor();
      const model = await saveDownload(page, () => clickButton(page, "Download model"));
      const pagePredictions = await readDownload(page, () =>
        clickButton(page, "Download predictions"),
      );
      expectSamePredictions(pagePredictions, runCli("predict", model, penguins));
      const input = parseTable(readFileSync(penguins, "utf8"));
      expect(parseTable(pagePredictions).names).toEqual([...input.names, "prediction"]);
      expect(readCells(parseTable(pagePredictions), "Island")).toEqual(readCells(input, "Island"));

      const newRowsPath = join(directory, "new.csv");
      writeFileSync(newRowsPath, readFileSync(penguins, "utf8").split("\n").slice(0, 4).join("\n"));
      const newPredictions = await readDownload(page, () =>
        page.getByLabel("Predict a file").setInputFiles(newRowsPath),
      );
      expect(newPredictions.trim().split("\n")).toHaveLength(4);
      expectSamePredictions(runCli("predict", model, newRowsPath), newPredictions);
    }));

  it("changing the target updates the task and models, without overflow in a 340 px viewport", () =>
    visitPage(
      async (page) => {
        await clickButton(page, "Use the sample");
        await waitUntilReady(page);
        await page.getByLabel("Column to predict").selectOption("Species");
        await page.getByText("The task is classification").waitFor();
        expect(await isWiderThanScreen(page)).toBe(false);
        await fitModels(page, ["logistic-regression", "k-neighbors"]);
        await page.getByRole("img", { name: /confusion matrix/ }).waitFor();
        expect(await isWiderThanScreen(page)).toBe(false);
      },
      { viewport: { width: 340, height: 700 }, colorScheme: "dark" },
    ));

  it("a long fit shows progress and can be canceled, and a later fit succeeds", () =>
    visitPage(async (page) => {
      await page
        .getByLabel("Choose a file")
        .setInputFiles(createUpload("long.csv", createFriedmanCsv(30_000)));
      await startFit(page, ["lasso", "mix-cobra", "stacked-cobra"]);
      await page
        .getByRole("listitem")
        .getByRole("img", { name: /loss against alpha/ })
        .waitFor();
      await clickButton(page, "Cancel");
      await waitForStatus(page, "Cancelled");
      await page.getByText("did not finish").first().waitFor();
      expect(await page.getByRole("button", { name: "Download model" }).isVisible()).toBe(false);
      await fitModels(page, ["ridge"]);
    }));

  it("escapes HTML from a dropped file in the page and the report, and emits valid SVG", () =>
    visitPage(async (page) => {
      const name = "<img src=x onerror=alert(1)>";
      const rows = Array.from({ length: 40 }, (_, i) => `${i},${i < 20 ? "<b>low" : "high & dry"}`);
      await dropFile(page, "<i>.csv", [`${name},<u>kind`, ...rows].join("\n"));
      await fitModels(page, ["logistic-regression"]);
      const report = await saveDownload(page, () => clickButton(page, "Download report"));
      for (const url of [undefined, pathToFileURL(report).href]) {
        if (url) await page.goto(url);
        expect(await page.locator("img, b, i, u").count()).toBe(0);
        expect(await page.getByRole("rowheader", { name }).count()).toBe(2);
      }
      const charts = readFileSync(report, "utf8").match(/<svg.*?<\/svg>/gs);
      const roots = await page.evaluate(
        (texts) =>
          texts
            .map((text) => new DOMParser().parseFromString(text, "image/svg+xml"))
            .map(
              (svg) =>
                svg.documentElement instanceof SVGSVGElement && !svg.querySelector("parsererror"),
            ),
        charts,
      );
      expect(roots).toEqual(Array(8).fill(true));
    }));

  it("an invalid file shows an error that names the cause and the relevant control", () =>
    visitPage(async (page) => {
      const uploadFile = (name, contents) =>
        page.getByLabel("Choose a file").setInputFiles(createUpload(name, contents));
      await uploadFile("empty.csv", "");
      await waitForAlert(page, "empty.csv: the file is empty");
      await uploadFile("ragged.csv", "a,b\n1,2\n3,4\n5,6,7\n8,9\n");
      await waitForAlert(page, /ragged\.csv.*line 4/);
      expect(await page.getByRole("button", { name: "Fit", exact: true }).isDisabled()).toBe(true);

      await uploadFile(
        "old.csv",
        Buffer.from(createFriedmanCsv(30).replace("a", "café"), "latin1"),
      );
      await waitForAlert(page, "set “Encoding”");
      await page.locator("#reading").getByLabel("Encoding").selectOption("windows-1252");
      await page.getByRole("columnheader", { name: "café" }).waitFor();
      await startFit(page, []);
      await waitForAlert(page, "Tick at least one model");
    }));

  it("shows each column's detected type, and uses a corrected one", () =>
    visitPage(async (page) => {
      await clickButton(page, "Use the sample");
      await waitUntilReady(page);
      const flipperType = page.getByLabel("Type of Flipper Length (mm)");
      expect(await flipperType.locator(":checked").textContent()).toBe("detected: number");
      await flipperType.selectOption("categories");
      await page.getByLabel("Type of Island").selectOption("leave out");
      await fitModels(page, ["ridge"]);
      const text = await page.getByRole("region", { name: "Columns" }).innerText();
      expect(text).toMatch(/Island\s+left out/);
      expect(text).toMatch(/Flipper Length \(mm\)\s+categories/);
    }));

  it("uses time, group and weight columns, and gives intervals, scores, drift and out-of-range notes", () =>
    visitPage(async (page) => {
      const createCsv = (scale) =>
        [
          "day,shop,weight,x,y",
          ...Array.from({ length: 200 }, (_, i) => [
            i,
            `s${i % 20}`,
            1 + (i % 2),
            scale * (i % 7),
            5 * (i % 7) + Math.sin(i * i),
          ]),
        ].join("\n");
      const fitWith = async (label, column, split) => {
        await page.getByLabel(label).selectOption(column);
        await fitModels(page, ["ridge"]);
        await page.locator("#summary").getByText(`On ${split}`).waitFor();
      };
      await page.getByLabel("Choose a file").setInputFiles(createUpload("a.csv", createCsv(1)));
      await page.getByText("Dates, groups and weights").click();
      await page.getByLabel("Weight column").selectOption("weight");
      await fitWith("Group column", "shop", 'new groups (by "shop")');
      await page.getByLabel("Group column").selectOption("none");
      await fitWith("Time column", "day", 'later rows (by "day")');
      expect(await page.getByRole("region", { name: "Columns" }).innerText()).toMatch(
        /weight\s+left out/,
      );

      await page
        .getByLabel("Interval", { exact: false })
        .and(page.locator("select"))
        .selectOption("90%");
      await page.getByText(/with a 90% interval of/).waitFor();
      await page.getByLabel("Contributions per row").fill("1");
      const csv = await readDownload(page, () =>
        page.getByLabel("Predict a file").setInputFiles(createUpload("b.csv", createCsv(60))),
      );
      expect(csv).toMatch(
        /^day,shop,weight,x,y,prediction,lower,upper,base_value,column_1,contribution_1,/,
      );
      const evaluation = await page.locator("#evaluation").innerText();
      expect(evaluation).toMatch(/Scored on 200 rows.*"x".*outside.*RMSE.*\nx\s.*drifted/s);
    }));

  it("a class cost flags a rare class, and a row's explanation follows the selected class", () =>
    visitPage(async (page) => {
      const rows = Array.from({ length: 300 }, (_, i) => [
        i % 30,
        i % 30 > 19 && i % 7 === 0 ? "fraud" : "valid",
      ]);
      await page
        .getByLabel("Choose a file")
        .setInputFiles(createUpload("a.csv", ["x,y", ...rows].join("\n")));
      await fitModels(page, ["logistic-regression"]);
      await page.getByText('finds none of the rows whose class is "fraud"').waitFor();
      await page.getByText("Classes and their costs").click();
      await page.getByLabel("Cost of missing fraud").fill("50");
      await fitModels(page, ["logistic-regression"]);
      await page.getByText('finds 100% of the rows whose class is "fraud"').waitFor();
      await page.getByLabel("Explain row").fill("30");
      await page.getByLabel("Class to explain").selectOption("valid");
      await page.getByText(/The prediction is "fraud". The probability of "valid"/).waitFor();
      await page.getByRole("img", { name: /that of x = 29/ }).waitFor();
    }));

  it("runs four optimizers with the selected gradient method and schedule", () =>
    visitPage(
      async (page) => {
        const readResults = async () => {
          await waitForStatus(page, "wins");
          const rows = (await page.locator("#standings tr").allInnerTexts()).map((row) =>
            row.split("\t"),
          );
          return Object.fromEntries(
            rows.map(([name, loss, steps, calls]) => [
              name,
              { loss: +loss, steps: +steps, calls: +calls },
            ]),
          );
        };
        const analytic = await readResults();
        expect(Object.keys(analytic)).toEqual(["gd", "momentum", "Adam", "L-BFGS"]);
        expect(analytic.gd.calls).toBe(analytic.gd.steps + 1);
        expect(analytic["L-BFGS"].loss).toBeLessThan(analytic.gd.loss);

        await page.getByLabel("Gradient method").selectOption("central");
        const central = await readResults();
        expect(central.gd.calls).toBe(5 * analytic.gd.calls);
        expect(central.gd.loss).toBeCloseTo(analytic.gd.loss, 3);

        await page.getByLabel("Schedule").selectOption("inverse");
        const decaying = await readResults();
        expect(decaying.gd.loss).toBeGreaterThan(central.gd.loss);
        expect(decaying["L-BFGS"]).toEqual(central["L-BFGS"]);

        for (const [label, value] of [
          ["Gradient method", "spsa"],
          ["Gradient method", "forward"],
          ["Gradient method", "parallel"],
          ["Schedule", "exp"],
        ]) {
          await page.getByLabel(label).selectOption(value);
          expect((await readResults()).gd.loss).toBeGreaterThan(0.999 * analytic["L-BFGS"].loss);
        }
      },
      { path: "#race" },
    ));
});
