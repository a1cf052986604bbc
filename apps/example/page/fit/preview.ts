// Renders the table preview, with a type selector in each column header.
import { createElement, getElement } from "../dom.js";
import type { FitSpec, TableInfo } from "./worker.js";

/** Bounds the DOM size for wide tables. */
const MAX_PREVIEW_COLUMNS = 200;
const COLUMN_TYPES = {
  detect: "",
  numbers: "numeric",
  categories: "categorical",
  text: "text",
  "leave out": "ignore",
};

const previewTable = getElement("rows");

/** The selected type of each column, by name. It outlasts the preview when a file is read again. */
const selectedTypes = new Map<string, string>();

function createHeaderCell(name: string, detectedUse?: string): HTMLElement {
  const options = Object.entries(COLUMN_TYPES).map(
    ([label, value]) =>
      new Option(!value && detectedUse ? `detected: ${detectedUse}` : label, value),
  );
  const type = createElement("select", { name, ariaLabel: `Type of ${name}` }, ...options);
  type.value = selectedTypes.get(name) ?? "";
  type.addEventListener("change", () => selectedTypes.set(name, type.value));
  return createElement("th", { scope: "col", title: name }, name, type);
}

/** Forgets the selected types, for a new file. */
export function resetColumnTypes(): void {
  selectedTypes.clear();
}

/** Shows a table's first rows. */
export function showPreview({ names, head, notes, detectedUses }: TableInfo): void {
  const truncationNotes =
    names.length > MAX_PREVIEW_COLUMNS
      ? [`These are its first ${MAX_PREVIEW_COLUMNS} columns.`]
      : [];
  getElement("preview-note").textContent = [...notes, ...truncationNotes].join(" ");
  const body = head.map((cells) =>
    createElement(
      "tr",
      {},
      ...cells.slice(0, MAX_PREVIEW_COLUMNS).map((cell) => createElement("td", {}, cell)),
    ),
  );
  previewTable.replaceChildren(
    createElement(
      "thead",
      {},
      createElement(
        "tr",
        {},
        ...names
          .slice(0, MAX_PREVIEW_COLUMNS)
          .map((name) => createHeaderCell(name, detectedUses.get(name))),
      ),
    ),
    createElement("tbody", {}, ...body),
  );
  Object.assign(getElement("preview"), { hidden: false, open: true });
}

/** Returns the column type overrides. `target` is never included in `ignore`. */
export function getColumnTypes(
  target: string,
): Pick<FitSpec, "numeric" | "categorical" | "text" | "ignore"> {
  const selects = [...previewTable.querySelectorAll("select")];
  const listColumnsOfType = (type: string): string[] =>
    selects.filter(({ value }) => value === type).map(({ name }) => name);
  return {
    numeric: listColumnsOfType("numeric"),
    categorical: listColumnsOfType("categorical"),
    text: listColumnsOfType("text").filter((name) => name !== target),
    ignore: listColumnsOfType("ignore").filter((name) => name !== target),
  };
}
