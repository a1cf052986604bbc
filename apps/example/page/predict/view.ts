// The predictions panel: the rows to predict, their download, their scores and drift, and explanations.
import { renderSections, type Section } from "@tunekit/plots/report";
import { type Remote, wrap } from "comlink";
import { addFileListener, downloadFile, getElement } from "../dom.js";
import { getReadOptions, setReadOptions, type TableSource } from "../fit/read-options.js";
import { type Operation, runUntilAborted, scheduleOperation } from "../fit/schedule-operation.js";
import type { Predictor, PredictSettings } from "./worker.js";

/** The model that the page shows. */
export interface ShownModel {
  training: TableSource;
  serialize(signal: AbortSignal): Promise<Blob>;
}

/** A running worker, and what it has loaded. */
interface Connection {
  worker: Worker;
  predictor: Remote<Predictor>;
  model?: ShownModel;
  source?: TableSource;
}

const readControls = getElement("new-reading");
const rowInput = getElement<HTMLInputElement>("explained-row");
const classSelect = getElement<HTMLSelectElement>("explained-class");

let shownModel: ShownModel;
/** The file to predict. Without one, the rows are those of the model's training table. */
let newRows: TableSource | undefined;
let connection: Connection | undefined;

function showSection(id: string, section?: Section): void {
  getElement(id).innerHTML = section ? renderSections({ sections: [section] }) : "";
}

function showClasses(classes: string[]): void {
  const selected = classSelect.value;
  classSelect.replaceChildren(
    new Option("automatic", ""),
    ...classes.map((label) => new Option(label, label)),
  );
  classSelect.value = classes.includes(selected) ? selected : "";
  getElement("explained-class-label").hidden = classes.length === 0;
  getElement("interval-label").hidden = classes.length > 0;
}

function getSettings(): PredictSettings {
  const interval = Number(getElement<HTMLSelectElement>("interval").value) || undefined;
  return { interval, class: classSelect.value || undefined };
}

function connect(): Connection {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return { worker, predictor: wrap<Predictor>(worker) };
}

/** Calls `use` with a worker that has loaded the shown model and the current rows. */
function callPredictor<T>(
  signal: AbortSignal,
  use: (predictor: Remote<Predictor>) => Promise<T>,
): Promise<T> {
  const start = async (): Promise<T> => {
    connection ??= connect();
    const [current, source] = [connection, newRows ?? shownModel.training];
    const { predictor } = current;
    if (current.model !== shownModel)
      showClasses(await predictor.loadModel(await shownModel.serialize(signal)));
    current.model = shownModel;
    if (current.source !== source) rowInput.max = `${await predictor.openTable(source)}`;
    current.source = source;
    return use(predictor);
  };
  return runUntilAborted(signal, start, () => {
    connection?.worker.terminate();
    connection = undefined;
  });
}

async function explainRow(signal: AbortSignal): Promise<string> {
  showSection("explanation");
  const section = await callPredictor(signal, (predictor) => {
    if (!rowInput.validity.valid)
      rowInput.value = rowInput.validity.rangeOverflow ? rowInput.max : "1";
    return predictor.explainRow(rowInput.valueAsNumber - 1, getSettings());
  });
  showSection("explanation", section);
  return `Explained row ${rowInput.value}.`;
}

/** Shows which rows are predicted, one row's explanation and, for a new file, its scores and drift. */
async function showRows(signal: AbortSignal): Promise<string> {
  getElement("rows-name").textContent = newRows
    ? `For the rows of ${newRows.file.name}.`
    : `For the rows of ${shownModel.training.file.name}. The model learned from them, so they flatter it. Choose or drop a file of new rows.`;
  readControls.hidden = !newRows;
  getElement("fit-new-rows").hidden = !newRows;
  showSection("evaluation");
  await explainRow(signal);
  if (!newRows) return "";
  showSection("evaluation", await callPredictor(signal, (predictor) => predictor.evaluateRows()));
  return `Read ${newRows.file.name}. Its predictions are ready to download.`;
}

async function savePredictions(signal: AbortSignal): Promise<string> {
  const explainCount = Math.floor(getElement<HTMLInputElement>("explain-count").valueAsNumber) || 0;
  const { csv, notes } = await callPredictor(signal, (predictor) =>
    predictor.createCsv(explainCount, getSettings()),
  );
  downloadFile("predictions.csv", csv);
  const { name } = (newRows ?? shownModel.training).file;
  return [`Saved predictions.csv, with a prediction for each row of ${name}.`, ...notes].join(" ");
}

function schedulePrediction(statusText: string, execute: Operation): void {
  void scheduleOperation(statusText, execute, { formId: "predict-form" });
}

/** Shows the panel for `model`. A file of new rows is kept if the training file is the same. */
export async function showPredictions(model: ShownModel, signal: AbortSignal): Promise<void> {
  if (model.training.file !== shownModel?.training.file) newRows = undefined;
  shownModel = model;
  await showRows(signal);
}

/** Predicts a newly selected file, which is read with its own settings. */
export function predictFile(file: File): void {
  schedulePrediction("Predicting", async (signal) => {
    newRows = { file, readOptions: {} };
    setReadOptions(readControls, {});
    await showRows(signal);
    getElement("predictions").scrollIntoView({ block: "nearest" });
    return savePredictions(signal);
  });
}

/** Registers the panel's event listeners. `openTable` makes the file of new rows the training file. */
export function initializePredictions(openTable: (source: TableSource) => void): void {
  readControls.append((getElement("reading").querySelector(".pairs") as Element).cloneNode(true));
  readControls.addEventListener("change", () =>
    schedulePrediction("Reading the file again", (signal) => {
      newRows &&= { file: newRows.file, readOptions: getReadOptions(readControls) };
      return showRows(signal);
    }),
  );
  addFileListener("new-rows", predictFile);
  getElement("fit-new-rows").addEventListener("click", () => {
    openTable(newRows as TableSource);
    scrollTo(0, 0);
  });
  getElement("save-predictions").addEventListener("click", () =>
    schedulePrediction("Predicting", savePredictions),
  );
  for (const id of ["explained-row", "explained-class", "interval"]) {
    getElement(id).addEventListener("change", () => schedulePrediction("Explaining", explainRow));
  }
}
