import { formatValue } from "@tunekit/linalg";
import { formatNames, throwInputError } from "../errors.js";
import type { TableContents } from "../table.js";
import { flattenRecords, isRecord } from "./field-collector.js";
import type { ParseOptions } from "./options.js";
import { countOccurrences, findLineEnd } from "./text.js";

/** A longer array of objects is taken for the rows of a table, not for a field of one record. */
const MAX_NESTED_LENGTH = 20;
/** The keys under which APIs return their rows, and the keys of the metadata beside them. */
const ROWS_KEY = /^(data|records|rows|results)$/i;
const METADATA_KEY =
  /^(n|took|status|code|version|limit|offset|timestamp)$|count$|^(total|page)|page$/i;

/** A string (to skip its contents), Python's bare NaN, or an integer of over 15 digits. */
const STRING_OR_SPECIAL_NUMBER =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
const SPECIAL_NUMBER = /NaN|[:,[]\s*-?\d{16}/;

type JsonRecord = Record<string, unknown>;

/** Replaces NaN by null, and quotes a long integer so that it keeps every digit. */
function replaceSpecialNumber(token: string): string {
  if (token.startsWith('"')) return token;
  return token === "NaN" ? "null" : `"${token}"`;
}

function parseJson(name: string, text: string, firstLine: number): unknown {
  try {
    if (!SPECIAL_NUMBER.test(text)) return JSON.parse(text);
    return JSON.parse(text.replace(STRING_OR_SPECIAL_NUMBER, replaceSpecialNumber));
  } catch (error) {
    const reason = (error as Error).message.replace(/\s+/g, " ");
    const position = /position (\d+)/.exec(reason)?.[1];
    const line = firstLine + countOccurrences(text, "\n", 0, Number(position ?? 0));
    const location = position !== undefined || !text.includes("\n") ? { name, line } : name;
    throwInputError(location, `it is not valid JSON (${reason}).`);
  }
}

/** Whether the array at `key` is a field of one record, as in {"age": 30, "orders": [{…}]}. */
function isNestedField(document: JsonRecord, key: string): boolean {
  if (ROWS_KEY.test(key)) return false;
  const items = document[key] as JsonRecord[];
  const otherKeys = Object.keys(document).filter((other) => other !== key);
  if (otherKeys.some((other) => Object.hasOwn(items[0], other))) return true;
  // A wrapper has at most one other field that is not metadata: a title.
  const fields = otherKeys
    .filter((other) => !METADATA_KEY.test(other))
    .map((other) => document[other]);
  const hasFeatures =
    fields.filter((value) => typeof value === "string").length > 1 || fields.some(Number.isFinite);
  return hasFeatures && items.length <= MAX_NESTED_LENGTH;
}

/** Whether an object holds arrays or objects keyed by row number, as pandas writes them. */
function isKeyedByRow(document: JsonRecord): boolean {
  const values = Object.values(document);
  const hasRowKeys = (value: unknown): boolean =>
    Object.keys(value as object).every((key) => /^\d+$/.test(key));
  if (values.length === 0 || !values.every((value) => typeof value === "object" && value))
    return false;
  return hasRowKeys(document) || values.every(hasRowKeys);
}

/** Returns the records of a document: its elements, the one array that it wraps, or itself. */
function extractRecords(name: string, document: unknown): { records: unknown[]; notes?: string[] } {
  if (!isRecord(document)) return { records: Array.isArray(document) ? document : [document] };
  const keys = Object.keys(document);
  const arrayKeys = keys.filter(
    (key) => Array.isArray(document[key]) && isRecord(document[key][0]),
  );
  const rowKeys = arrayKeys.filter((key) => !isNestedField(document, key));
  if (rowKeys.length === 1) {
    const [key] = rowKeys;
    const otherKeys = keys.filter((other) => other !== key);
    const note = `Read the records in ${formatValue(key)}, and skipped ${formatNames(otherKeys)}.`;
    return { records: document[key] as unknown[], notes: otherKeys.length > 0 ? [note] : [] };
  }
  if (rowKeys.length > 1 || isKeyedByRow(document)) {
    const example = '[{"x": 1, "y": 2}]';
    throwInputError(
      name,
      `expected one list of records, such as ${example}, with a record per row.`,
    );
  }
  return { records: [document] };
}

/** Whether line 1 is a whole object, and another value follows or the extension is .jsonl. */
function isJsonLines(name: string, text: string): boolean {
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(name) && /^\s*\{[^\n]*\}\s*$/.test(text)) return true;
  return /^\s*\{[^\n]*\}\s*?\n\s*\S/.test(text) && !/^\s*\{[^\n]*\n\s*[,\]}]/.test(text);
}

function* parseLines(name: string, text: string): Generator<[number, unknown]> {
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = findLineEnd(text, start);
    const record = text.slice(start, end).trim();
    if (record) yield [line, parseJson(name, record, line)];
    start = end + 1;
  }
}

/** Reads a JSON document of records, or JSON Lines. */
export function readJson(name: string, text: string, { decimal }: ParseOptions): TableContents {
  if (isJsonLines(name, text)) return flattenRecords(name, parseLines(name, text), "line", decimal);
  const { records, notes = [] } = extractRecords(name, parseJson(name, text, 1));
  const numbered = records.values().map((record, i): [number, unknown] => [i + 1, record]);
  return { ...flattenRecords(name, numbered, "record", decimal), notes };
}
