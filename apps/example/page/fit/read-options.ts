// The controls that say how to read a file. The training file and the file to predict each have a set.
import type { ReadOptions } from "@tunekit/data";

/** A file, and how to read it. */
export interface TableSource {
  file: File;
  readOptions: ReadOptions;
}

function listControls(container: HTMLElement): HTMLInputElement[] {
  return [...container.querySelectorAll<HTMLInputElement>("[name]")];
}

/** Returns the options whose controls in `container` are not empty. */
export function getReadOptions(container: HTMLElement): ReadOptions {
  return Object.fromEntries(
    listControls(container)
      .filter(({ value }) => value !== "")
      .map(({ name, type, value }) => [name, type === "number" ? Number(value) : value]),
  );
}

/** Shows `options` in the controls of `container`, and empties the others. */
export function setReadOptions(container: HTMLElement, options: ReadOptions): void {
  for (const control of listControls(container)) {
    control.value = `${options[control.name as keyof ReadOptions] ?? ""}`;
  }
}
