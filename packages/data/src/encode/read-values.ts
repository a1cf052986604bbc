// Reads a column's values without imputing or encoding them, for splits, weights and monitoring.
import { range, take } from "@tunekit/linalg";
import * as v from "valibot";
import { parseBoolean } from "../cells/tokens.js";
import { countValues, getCategoryKey } from "../convert/categories.js";
import { checkUnambiguous, createFormatFields, type ValueFormat } from "../convert/conversion.js";
import type { Table } from "../table.js";
import { convertColumn, convertToBestType, type NumericKind } from "./infer-column-type.js";

/** The type of a numeric column, and how its values are written. */
export interface ColumnFormat extends ValueFormat {
  kind: NumericKind;
}

/** Creates the schema of a saved {@link ColumnFormat}. */
export function createColumnFormatSchema(): v.GenericSchema<unknown, ColumnFormat> {
  return v.strictObject({
    kind: v.picklist(["number", "duration", "date"]),
    ...createFormatFields(),
  });
}

/** Infers the numeric type that parses the most of `rows`. Throws if a cell is ambiguous. */
export function inferColumnFormat(table: Table, name: string, rows: Int32Array): ColumnFormat {
  const column = table.column(name);
  const numeric = convertToBestType(table, column, rows);
  checkUnambiguous(table, column, numeric);
  return { ...numeric.format, kind: numeric.kind };
}

/** Reads numbers, seconds, or days since 1970. A cell that is missing or fails to parse is NaN. */
export function readNumbers(
  table: Table,
  name: string,
  format: ColumnFormat,
  rows = range(table.rows),
): Float64Array {
  return take(convertColumn(table, table.column(name), rows, format.kind, format).values, rows);
}

/** Returns a key that the spellings of one category share, such as "Yes", "true" and "1". */
export function normalizeCategory(text: string): string {
  const key = getCategoryKey(text);
  return String(parseBoolean(key) ?? key);
}

/**
 * Reads each row's index into `keys`. Equivalent spellings, in any table, have equal keys, and the
 * key of a missing cell is "". `keys` may contain duplicates, and keys that no row has.
 */
export function readCategories(
  table: Table,
  name: string,
  rows = range(table.rows),
): { keys: string[]; codes: Int32Array } {
  const { spellings, missingEnd, spellingIndices } = countValues(table.column(name), rows);
  const keys = spellings.map((text, k) => (k < missingEnd ? "" : normalizeCategory(text)));
  return { keys, codes: take(spellingIndices, rows) };
}

/** Reads a column's cells for `writeCsv`: as numbers where that keeps their spelling, otherwise as text. */
export function readCells(table: Table, name: string): (string | number)[] {
  const { spellings, spellingIndices } = countValues(table.column(name), range(0));
  const cells = spellings.map((text) => {
    const value = Number(text);
    return Number.isFinite(value) && String(value) === text ? value : text;
  });
  return Array.from(spellingIndices, (index) => cells[index]);
}
