// The fit view: loads a table, and fits or compares models on it.
import sample from "@tunekit/cli/data/penguins.csv?raw";
import { proxy } from "comlink";
import { addFileListener, getElement } from "../dom.js";
import { initializePredictions, predictFile } from "../predict/view.js";
import {
  getFitSpec,
  getSelectedModels,
  initializeForm,
  resetForm,
  setColumnOptions,
  showTargetInfo,
} from "./form.js";
import { resetColumnTypes, showPreview } from "./preview.js";
import { showProgressTiles } from "./progress-tiles.js";
import { getReadOptions, setReadOptions, type TableSource } from "./read-options.js";
import { addResults, initializeResults } from "./results.js";
import { scheduleOperation } from "./schedule-operation.js";
import { callSession, session } from "./session.js";

const form = getElement<HTMLFormElement>("fit-form");
const readControls = getElement("reading");
const preview = getElement<HTMLDetailsElement>("preview");

/** The file that the form describes. Earlier fits keep their own. */
let source: TableSource | undefined;

/** Resolves the task for the selected target, and lists the models that support it. */
async function updateTarget(): Promise<string> {
  showTargetInfo();
  showTargetInfo(await session.describeTarget(getFitSpec()));
  return "Check the target and the column types, then fit.";
}

async function loadTable(file: File): Promise<string> {
  for (const id of ["welcome", "preview", "tuning"]) getElement(id).hidden = true;
  getElement("file-name").textContent = file.name;
  setColumnOptions([]);
  showTargetInfo();
  source = { file, readOptions: getReadOptions(readControls) };
  const info = await session.openTable(source);
  getElement("file-name").textContent = `${info.name}: ${info.rowCount.toLocaleString("en")} rows`;
  showPreview(info);
  setColumnOptions(info.names);
  return updateTarget();
}

/** Opens a newly selected file. Settings that were made for an earlier file do not apply to it. */
function openFile(
  file: File,
  { target = "", readOptions = source ? {} : getReadOptions(readControls) } = {},
): void {
  const openNewFile = (): Promise<string> => {
    setReadOptions(readControls, readOptions);
    resetColumnTypes();
    resetForm(target);
    return loadTable(file);
  };
  void scheduleOperation(`Reading ${file.name}`, openNewFile, { canCancel: false });
}

async function fitSelectedModels(signal: AbortSignal): Promise<string> {
  const [spec, models] = [getFitSpec(), getSelectedModels()];
  if (models.length === 0) throw new Error("Tick at least one model.");
  preview.open = false;
  const progressTiles = showProgressTiles(models);
  // On a narrow screen, the output is below the form.
  const output = getElement("output");
  if (output.getBoundingClientRect().top > innerHeight / 2) output.scrollIntoView();
  const ids = await callSession(signal, () =>
    session.fit(spec, models, proxy(progressTiles.handleEvent)),
  ).finally(progressTiles.markUnfinished);
  getElement<HTMLDetailsElement>("tuning").open = false;
  await addResults(ids, source as TableSource, spec.target as string, signal);
  const [{ name }] = ids;
  return ids.length > 1 ? `Done: ${name} is the best of ${ids.length}.` : `Done: fitted ${name}.`;
}

/** Once there is a model, a dropped file holds rows to predict. */
function enableFileDrop(): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    event.preventDefault();
    classList.add("dragging");
  });
  addEventListener("dragleave", () => classList.remove("dragging"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    classList.remove("dragging");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    location.hash = "#fit";
    if (getElement("results").hidden) openFile(file);
    else predictFile(file);
  });
}

/** Registers the fit view's event listeners. */
export function startFitView(): void {
  enableFileDrop();
  initializeForm();
  initializeResults();
  initializePredictions(({ file, readOptions }) => openFile(file, { readOptions }));
  addFileListener("file", openFile);
  getElement("sample").addEventListener("click", () =>
    openFile(new File([sample], "penguins.csv"), { target: "Body Mass (g)" }),
  );
  readControls.addEventListener("change", () => {
    if (source)
      void scheduleOperation(
        "Reading the file again",
        () => loadTable((source as TableSource).file),
        { canCancel: false },
      );
  });
  for (const id of ["target", "task", "events", "rows"]) {
    getElement(id).addEventListener("change", () =>
      scheduleOperation("Reading the target", updateTarget, { canCancel: false }),
    );
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    form.inert = true;
    await scheduleOperation("Fitting", fitSelectedModels);
    form.inert = false;
  });
}
