// Lists every fitted model, shows the report of the selected one, and handles its downloads.
import { type Outline, renderPage, renderSections } from "@tunekit/plots/report";
import { downloadFile, getElement } from "../dom.js";
import { showPredictions } from "../predict/view.js";
import type { TableSource } from "./read-options.js";
import { scheduleOperation } from "./schedule-operation.js";
import { callSession, session } from "./session.js";
import type { ModelId } from "./worker.js";

/** A fitted model, with its report once that has been computed. */
interface Entry {
  id: ModelId;
  training: TableSource;
  outline?: Outline;
}

const modelSelect = getElement<HTMLSelectElement>("shown");

/** In the order of the options of `modelSelect`. */
const entries: Entry[] = [];
let shownEntry: Entry;

function serializeModel({ id }: Entry, signal: AbortSignal): Promise<Blob> {
  return callSession(signal, () => session.serializeModel(id));
}

async function loadOutline(entry: Entry, signal: AbortSignal): Promise<Outline> {
  entry.outline ??= await callSession(signal, () => session.createOutline(entry.id));
  return entry.outline;
}

async function showEntry(entry: Entry, signal: AbortSignal): Promise<void> {
  const [summary, ...sections] = (await loadOutline(entry, signal)).sections;
  shownEntry = entry;
  modelSelect.selectedIndex = entries.indexOf(entry);
  getElement("summary").innerHTML = renderSections({ sections: [summary] });
  getElement("sections").innerHTML = renderSections({ sections });
  getElement("results").hidden = false;
  await showPredictions(
    { training: entry.training, serialize: (signal) => serializeModel(entry, signal) },
    signal,
  );
}

/** Adds a run's models to the list, best first, and shows the best. */
export async function addResults(
  ids: ModelId[],
  training: TableSource,
  target: string,
  signal: AbortSignal,
): Promise<void> {
  const added = ids.map((id) => ({ id, training }));
  // The page changes only once there is a report to show, so that a cancellation leaves it whole.
  await loadOutline(added[0], signal);
  const group = document.createElement("optgroup");
  group.label = `Fit ${modelSelect.children.length + 1}: ${target} in ${training.file.name}`;
  group.append(...ids.map(({ name }) => new Option(name, name)));
  modelSelect.prepend(group);
  entries.unshift(...added);
  await showEntry(added[0], signal);
}

/** Registers the event listeners of the model selector and the download buttons. */
export function initializeResults(): void {
  modelSelect.addEventListener("change", async () => {
    const entry = entries[modelSelect.selectedIndex];
    await scheduleOperation(`Drawing ${entry.id.name}`, async (signal) => {
      await showEntry(entry, signal);
      return `Showing ${entry.id.name}.`;
    });
    modelSelect.selectedIndex = entries.indexOf(shownEntry);
  });
  getElement("save-model").addEventListener("click", () =>
    scheduleOperation("Saving the model", async (signal) => {
      downloadFile("model.json", await serializeModel(shownEntry, signal));
      return `Saved ${shownEntry.id.name} as model.json.`;
    }),
  );
  getElement("save-report").addEventListener("click", () =>
    scheduleOperation("Writing the report", async (signal) => {
      const page = renderPage(await loadOutline(shownEntry, signal));
      downloadFile("report.html", new Blob([page], { type: "text/html" }));
      return "Saved report.html.";
    }),
  );
}
