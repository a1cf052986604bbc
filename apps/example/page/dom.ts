/** Some browsers read an object URL only after the user confirms the download. */
const REVOKE_DELAY_MS = 600_000;

/** Returns the element with `id`, which must exist in index.html. */
export function getElement<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** Creates an element. String children become text nodes, and are never parsed as HTML. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/**
 * Calls `listener` with each selected file. The input is reset, so reselecting a file also triggers
 * it.
 */
export function addFileListener(id: string, listener: (file: File) => void): void {
  const input = getElement<HTMLInputElement>(id);
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) listener(file);
  });
}

/** Starts a browser download of `contents` as the file `name`. */
export function downloadFile(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}
