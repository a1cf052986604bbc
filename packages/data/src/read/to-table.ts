import { formatValue } from "@tunekit/linalg";
import { formatCount, throwInputError } from "../errors.js";
import { checkLimit } from "../limits.js";
import { DEFAULT_TABLE_NAME, isTable, Table, type TableContents } from "../table.js";
import { type ArrowTable, decodeArrowValues, listArrowColumns, type ValueList } from "./arrow.js";
import { flattenColumn, flattenRecords, isRecord, numberRecords } from "./field-collector.js";

/** A table, an array of records, one record, an object of columns, or an Apache Arrow table. */
export type TableInput = Table | readonly object[] | ArrowTable | object;

function isValueList(value: unknown): value is ValueList {
  return typeof value === "object" && Symbol.iterator in Object(value) && "length" in Object(value);
}

/** Whether `input` holds a file's contents, or is a promise: common mistakes for a table. */
function isUnreadSource(input: object): boolean {
  const tag = Object.prototype.toString.call(input);
  return ArrayBuffer.isView(input) || /(Promise|Blob|File|ArrayBuffer|Map)\]$/.test(tag);
}

function readColumns(name: string, entries: [string, ValueList][]): TableContents {
  const [firstName, { length: rowCount }] = entries[0];
  checkLimit(name, "rows", rowCount);
  checkLimit(name, "columns", entries.length);
  checkLimit(name, "cells", rowCount * entries.length);
  const columns = entries.flatMap(([column, values]) => {
    if (values.length !== rowCount) {
      const message = `it has ${formatCount(values.length, "value")}, but ${formatValue(firstName)} has ${rowCount}.`;
      throwInputError({ name, column }, message);
    }
    return flattenColumn(name, column, decodeArrowValues(values));
  });
  return numberRecords(columns, rowCount);
}

function readContents(name: string, input: object): TableContents {
  if (!Array.isArray(input)) {
    const entries = listArrowColumns(input) ?? Object.entries(input);
    const hasColumns = entries.length > 0 && entries.every(([, value]) => isValueList(value));
    return hasColumns ? readColumns(name, entries) : readContents(name, [input]);
  }
  const numbered = input.values().map((record, i): [number, unknown] => [i + 1, record]);
  return flattenRecords(name, numbered, "record");
}

/**
 * Converts data in memory to a table, and returns a table as it is. Values may be numbers, bigints,
 * strings, booleans, dates and null; an array of strings is a tag list. An object is a set of
 * columns if each of its values is a list, and otherwise one record. `caller` prefixes errors.
 */
export function toTable(input: TableInput, caller = "toTable"): Table {
  if (isTable(input)) return input;
  if (!Array.isArray(input) && (!isRecord(input) || isUnreadSource(input))) {
    const message = `expected a table, an array of records, an object of columns or an Arrow table, but got ${formatValue(input)}. For a file, use await readTable(bytes) or parseTable(text).`;
    throwInputError(caller, message);
  }
  return new Table(DEFAULT_TABLE_NAME, "records", readContents(DEFAULT_TABLE_NAME, input), {});
}
