// The page keeps a user's choices and fits, whatever the order of the actions.
import { parseTable, readCells } from "@tunekit/data";
import { describe, expect, it } from "vitest";
import { createWorkbook } from "../../../packages/data/test/create-workbook.js";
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

const { visitPage } = setUpSite();

const chooseFile = (page, name, contents) =>
  page.getByLabel("Choose a file").setInputFiles(createUpload(name, contents));
const readPredictions = (csv) => readCells(parseTable(csv), "prediction");
const listModels = (page) => page.locator("#shown option").allTextContents();
const readColumnsTable = (page) => page.getByRole("region", { name: "Columns" }).innerText();

/** y = 2x, and `other` has no effect. */
const LINE_ROWS = Array.from({ length: 40 }, (_, i) => [i + 0.5, i % 3, 2 * i + 1]);
const LINE_CSV = ["x,other,y", ...LINE_ROWS].join("\n");

function recordDownloads(page) {
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  return names;
}

async function setReadOption(page, id, label, value) {
  const settings = page.locator(id);
  await settings.evaluate((details) => details.setAttribute("open", ""));
  await settings.getByLabel(label).selectOption(value);
}

describe.skipIf(!executablePath)("in Chromium", () => {
  it("reads a workbook, and predicts another", () =>
    visitPage(async (page) => {
      await chooseFile(
        page,
        "line.xlsx",
        createWorkbook({ Cover: [], Line: [["x", "other", "y"], ...LINE_ROWS] }),
      );
      await fitModels(page, ["linear-regression"]);
      const upload = createUpload(
        "new.xlsx",
        createWorkbook({
          New: [
            ["x", "other"],
            [2.5, 1],
          ],
        }),
      );
      const csv = await readDownload(page, () =>
        page.getByLabel("Predict a file").setInputFiles(upload),
      );
      expect(readPredictions(csv)).toEqual([expect.closeTo(5, 6)]);
    }));

  it("each file has its own reading settings, and changing them keeps the model", () =>
    visitPage(async (page) => {
      await chooseFile(page, "de.csv", LINE_CSV.replaceAll(",", ";").replaceAll(".", ","));
      await setReadOption(page, "#reading", "Decimal mark", ",");
      await fitModels(page, ["linear-regression"]);
      const upload = createUpload("new.csv", "x;other\n2.500;1\n0.25;1\n");
      const csv = await readDownload(page, () =>
        page.getByLabel("Predict a file").setInputFiles(upload),
      );
      expect(readPredictions(csv)).toEqual([5, 0.5].map((value) => expect.closeTo(value, 3)));

      await readDownload(page, () => dropFile(page, "thousands.csv", "x;other\n2.500;1\n"));
      await setReadOption(page, "#new-reading", "Decimal mark", ",");
      await setReadOption(page, "#reading", "Decimal mark", "");
      const thousands = await readDownload(page, () => clickButton(page, "Download predictions"));
      expect(readPredictions(thousands)).toEqual([expect.closeTo(5000, 0)]);
      expect(await listModels(page)).toEqual(["linear-regression"]);
    }));

  it("the target and a left-out column persist through reading settings, even ones that fail", () =>
    visitPage(async (page) => {
      await chooseFile(page, "a.csv", LINE_CSV);
      await page.getByLabel("Type of other").selectOption("leave out");
      await page.getByLabel("Column to predict").selectOption("x");
      await setReadOption(page, "#reading", "Encoding", "utf-16");
      await waitForAlert(page, "a.csv");
      await setReadOption(page, "#reading", "Encoding", "windows-1252");
      await fitModels(page, ["ridge"]);
      expect(await readColumnsTable(page)).toMatch(/other\s+left out.*\ny\s+number/s);
    }));

  it("no fit is discarded by a dropped file, another target, another table or another fit", () =>
    visitPage(async (page) => {
      await chooseFile(page, "a.csv", LINE_CSV);
      await fitModels(page, ["linear-regression"]);
      await readDownload(page, () => dropFile(page, "new.csv", "x,other\n10,1\n"));
      for (const target of ["x", "y"])
        await page.getByLabel("Column to predict").selectOption(target);
      const csv = await readDownload(page, () => clickButton(page, "Download predictions"));
      expect(readPredictions(csv)).toEqual([expect.closeTo(20, 3)]);

      await clickButton(page, "Use the sample");
      await page.getByRole("columnheader", { name: "Island" }).waitFor();
      await fitModels(page, ["ridge"]);
      expect(await listModels(page)).toEqual(["ridge", "linear-regression"]);
      await page.locator("#shown").selectOption("linear-regression");
      const earlier = await readDownload(page, () => clickButton(page, "Download predictions"));
      expect(readPredictions(earlier)).toEqual(LINE_ROWS.map(([, , y]) => expect.closeTo(y, 3)));
    }));

  it("predictions that are requested while the model is being saved give both files", () =>
    visitPage(async (page) => {
      await chooseFile(page, "a.csv", LINE_CSV);
      await fitModels(page, ["ridge", "lasso"]);
      const names = recordDownloads(page);
      await page.evaluate(() => {
        for (const id of ["save-model", "save-predictions"]) document.getElementById(id).click();
      });
      await expect
        .poll(() => names, { timeout: 60_000 })
        .toEqual(["model.json", "predictions.csv"]);
    }));

  it("cancelling a prediction stops it, and the page stays usable", () =>
    visitPage(async (page) => {
      await chooseFile(page, "a.csv", createFriedmanCsv(300));
      await fitModels(page, ["k-neighbors"]);
      const names = recordDownloads(page);
      // Estimating the contributions of this many rows takes far longer than the clicks below.
      await page.getByLabel("Contributions per row").fill("2");
      await dropFile(page, "long.csv", createFriedmanCsv(50_000));
      await page.getByText("Scored on 50,000 rows").waitFor();
      const worker = page.workers().at(-1);
      await Promise.all([worker.waitForEvent("close"), clickButton(page, "Cancel")]);
      await waitForStatus(page, "Cancelled");
      expect(names).toEqual([]);
      const csv = await readDownload(page, () => dropFile(page, "short.csv", createFriedmanCsv(3)));
      expect(readPredictions(csv)).toHaveLength(3);
    }));

  it("cancelling as a fit ends leaves no empty result", () =>
    visitPage(async (page) => {
      await chooseFile(page, "a.csv", LINE_CSV);
      await fitModels(page, ["ridge"]);
      await page.evaluate(() => {
        const tiles = document.getElementById("live");
        const observer = new MutationObserver(() => {
          if (!/lasso.*held-out/.test(tiles.textContent)) return;
          observer.disconnect();
          document.getElementById("cancel").click();
        });
        observer.observe(tiles, { childList: true, subtree: true });
      });
      await startFit(page, ["lasso"]);
      await waitForStatus(page, "Cancelled");
      expect(await listModels(page)).toEqual(["ridge"]);
      await page.getByRole("heading", { name: "ridge", level: 2 }).waitFor();
      await fitModels(page, ["lasso"]);
      await page.getByRole("heading", { name: "lasso", level: 2 }).waitFor();
    }));

  it("the table of columns counts the whole file's missing cells, also in a comparison", () =>
    visitPage(async (page) => {
      const rows = LINE_ROWS.map((row, i) => (i % 2 ? row.with(1, "") : row));
      await chooseFile(page, "a.csv", ["x,other,y", ...rows].join("\n"));
      await fitModels(page, ["ridge", "lasso"]);
      expect(await readColumnsTable(page)).toMatch(/other\s.*20 missing/);
    }));

  it("another target has its task detected again", () =>
    visitPage(async (page) => {
      await clickButton(page, "Use the sample");
      await waitUntilReady(page);
      await page.getByLabel("Task").selectOption("regression");
      await page.getByText("The task is regression (as asked)").waitFor();
      await page.getByLabel("Column to predict").selectOption("Species");
      await page.getByText("The task is classification").waitFor();
    }));

  it("after going back, the race's controls agree with the race that is shown", () =>
    visitPage(
      async (page) => {
        const readRace = async () => {
          await waitForStatus(page, "wins");
          return [
            await page.getByLabel("Gradient method").inputValue(),
            await page.locator("#standings").innerText(),
          ];
        };
        const races = [await readRace()];
        await page.getByLabel("Gradient method").selectOption("spsa");
        races.push(await readRace());
        await page.goto("about:blank");
        await page.goBack();
        expect(races).toContainEqual(await readRace());
      },
      { path: "#race" },
    ));
});
