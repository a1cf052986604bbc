// Reads and updates the form controls for the target, the columns' roles, the classes and the models.
import type { Task } from "@tunekit/model";
import { createElement, getElement } from "../dom.js";
import { getColumnTypes } from "./preview.js";
import type { FitSpec, TargetInfo } from "./worker.js";

const targetSelect = getElement<HTMLSelectElement>("target");
const taskSelect = getElement<HTMLSelectElement>("task");
const roleSelects = [...getElement("roles").querySelectorAll("select")];
const positiveClassSelect = getElement<HTMLSelectElement>("positive-class");
const classCostList = getElement("class-costs");
const modelList = getElement("models");
const fitButton = getElement<HTMLButtonElement>("fit");

/** Limits the lists of columns to the first and last of a very wide table, to keep the page responsive. */
const MAX_COLUMNS_PER_END = 5000;

/** The column that the user selected in each list. It outlasts a reading that lacks that column. */
const selectedColumns = new Map<HTMLSelectElement, string>();

let defaultModel = "";

function getClassCosts(): FitSpec["classCosts"] {
  const inputs = [...classCostList.querySelectorAll("input")].filter(({ value }) => value !== "");
  return inputs.length > 0
    ? Object.fromEntries(inputs.map(({ name, value }) => [name, Number(value)]))
    : undefined;
}

/** Returns the selected target, task, column types and roles, and class settings. */
export function getFitSpec(): FitSpec {
  return {
    ...getColumnTypes(targetSelect.value),
    ...Object.fromEntries(roleSelects.map(({ name, value }) => [name, value || undefined])),
    target: targetSelect.value,
    task: (taskSelect.value as Task) || undefined,
    positiveClass: positiveClassSelect.value || undefined,
    classCosts: getClassCosts(),
  };
}

/** Returns the names of the checked models. */
export function getSelectedModels(): string[] {
  return Array.from(modelList.querySelectorAll<HTMLInputElement>(":checked"), ({ value }) => value);
}

function showModelChoice(): void {
  const models = getSelectedModels();
  const isDefault = models.join() === defaultModel;
  getElement("model-choice").textContent = isDefault
    ? `The default, ${defaultModel}, suits most tables.`
    : `Selected: ${models.join(", ") || "none"}.`;
  fitButton.textContent = models.length > 1 ? "Fit and compare" : "Fit";
}

function setClassOptions(classes: string[]): void {
  getElement("decisions").hidden = classes.length === 0;
  const currentClasses = Array.from(classCostList.querySelectorAll("input"), ({ name }) => name);
  if (JSON.stringify(classes) === JSON.stringify(currentClasses)) return;
  positiveClassSelect.replaceChildren(
    new Option("detect", ""),
    ...classes.map((label) => new Option(label, label)),
  );
  classCostList.replaceChildren(
    ...classes.map((name) => {
      const input = createElement("input", {
        name,
        type: "number",
        min: "0",
        step: "any",
        placeholder: "1",
      });
      return createElement("label", {}, `Cost of missing ${name}`, input);
    }),
  );
}

/** Forgets the settings that belong to one target. */
function resetTargetSettings(): void {
  taskSelect.value = "";
  setClassOptions([]);
}

/** Forgets every selection, for a new file, and selects `target` if that file has it. */
export function resetForm(target: string): void {
  selectedColumns.clear();
  selectedColumns.set(targetSelect, target);
  resetTargetSettings();
  modelList.replaceChildren();
}

/** Fills the lists of columns. Unless the user selected a target among them, it is the last. */
export function setColumnOptions(names: string[]): void {
  const available = names.filter((_, i) => Math.min(i, names.length - i) <= MAX_COLUMNS_PER_END);
  for (const select of [targetSelect, ...roleSelects]) {
    const isTarget = select === targetSelect;
    const selected = selectedColumns.get(select) ?? "";
    select.replaceChildren(
      ...(isTarget ? [] : [new Option("none", "")]),
      ...available.map((name) => new Option(name, name)),
    );
    select.value = available.includes(selected)
      ? selected
      : isTarget
        ? names[names.length - 1]
        : "";
  }
  getElement<HTMLFieldSetElement>("target-step").disabled = names.length === 0;
}

/** Shows a target's task, classes and models, or disables the fit. Unchanged lists keep their selections. */
export function showTargetInfo(info?: TargetInfo): void {
  getElement("task-reason").textContent = info ? `The task is ${info.task} (${info.reason}).` : "";
  getElement<HTMLFieldSetElement>("models-step").disabled = !info;
  fitButton.disabled = !info;
  if (!info) return;
  setClassOptions(info.classes);
  const currentNames = Array.from(modelList.querySelectorAll("input"), ({ value }) => value);
  if (currentNames.join() === info.models.map(({ name }) => name).join()) return;
  defaultModel = info.models[0].name;
  modelList.replaceChildren(
    ...info.models.map(({ name, summary }) => {
      const checkbox = createElement("input", {
        type: "checkbox",
        value: name,
        checked: name === defaultModel,
      });
      return createElement("label", { title: summary }, checkbox, name);
    }),
  );
  showModelChoice();
}

/** Registers the listeners that keep the controls consistent with each other. */
export function initializeForm(): void {
  for (const select of [targetSelect, ...roleSelects]) {
    select.addEventListener("change", () => selectedColumns.set(select, select.value));
  }
  targetSelect.addEventListener("change", resetTargetSettings);
  modelList.addEventListener("change", showModelChoice);
}
