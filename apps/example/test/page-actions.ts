// A user's actions on the page, for its browser tests.
import { readFileSync } from "node:fs";
import { friedman1 } from "@tunekit/model/testing";

export const createUpload = (name, contents) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(contents),
});
export const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const waitForStatus = (page, text) =>
  page.getByRole("status").filter({ hasText: text }).waitFor();
export const waitForAlert = (page, text) =>
  page.getByRole("alert").filter({ hasText: text }).waitFor();
export const waitUntilReady = (page) => page.locator("#fit:enabled").waitFor();

export function createFriedmanCsv(rows) {
  const { X, y } = friedman1({ rows, columns: 6 });
  return ["a,b,c,d,e,f,y", ...X.map((row, i) => [...row, y[i]].join())].join("\n");
}

export async function startFit(page, models) {
  await waitUntilReady(page);
  await page.locator("#model-list").evaluate((list, names) => {
    for (const checkbox of list.querySelectorAll("input")) {
      if (checkbox.checked !== names.includes(checkbox.value)) checkbox.click();
    }
  }, models);
  await page.locator("#fit").click();
}

export async function fitModels(page, models) {
  await startFit(page, models);
  await waitForStatus(page, "Done");
}

export async function dropFile(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** Returns the text of the download that `trigger` starts. */
export async function readDownload(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger()]);
  return readFileSync(await download.path(), "utf8");
}
