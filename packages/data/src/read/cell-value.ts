// Converts JavaScript values to cells, so that a table reads alike from memory and from a file.

/** A cell before parsing: a finite number, or text as a CSV file would hold it. */
export type Cell = number | string;

/** The separator of the tag list that an array of strings becomes. */
const TAG_SEPARATOR = ";";

/** Formats a time in UTC as ISO 8601, without the time of day at midnight. */
export function formatDate(date: Date): string {
  return date.toJSON()?.replace("T00:00:00.000Z", "") ?? String(date);
}

/** Converts a value to a cell, or returns an object whose own fields are columns. */
export function toCell(value: unknown): Cell | object {
  if (typeof value === "string" || Number.isFinite(value)) return value as Cell;
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (Array.isArray(value)) {
    const isTagList = value.every((item) => typeof item === "string" || item === null);
    return isTagList ? value.filter(Boolean).join(TAG_SEPARATOR) : value;
  }
  // Tags, unlike `instanceof`, identify the built-in objects of other realms.
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object Date]") return formatDate(value as Date);
  // Bytes are a file or a key, not a feature.
  if (tag === "[object Uint8Array]") return "";
  if (ArrayBuffer.isView(value)) return value;
  // Drivers wrap decimals, dates, lists and structs in classes that have one of these two methods.
  const { toJSON, toString: formatText } = value as { toJSON?: unknown; toString?: unknown };
  if (typeof toJSON === "function") return toCell(toJSON.call(value));
  const text = typeof formatText === "function" ? String(value) : tag;
  return text === tag ? value : text;
}
