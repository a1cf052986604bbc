import { formatValue } from "@tunekit/linalg";
import { hasDigit } from "../cells/formatted-number.js";
import { areBooleans } from "../cells/tokens.js";
import { type Column, findPresentRows, getCellText, isMissing } from "../column.js";
import { type Conversion, checkUnambiguous, type ValueFormat } from "../convert/conversion.js";
import { convertToDates, hasCompactDates } from "../convert/dates.js";
import { convertToDurations } from "../convert/durations.js";
import { convertToNumbers } from "../convert/numbers.js";
import { throwInputError } from "../errors.js";
import type { Table } from "../table.js";

/** The converter of each numeric type, in order of priority among equally good fits. */
const CONVERTERS = {
  number: convertToNumbers,
  duration: convertToDurations,
  date: convertToDates,
};

export type NumericKind = keyof typeof CONVERTERS;

/** A column converted to one numeric type. */
export interface NumericColumn extends Conversion {
  kind: NumericKind;
  /** The rows whose cell is present, but is not of this type. */
  unparsedRows: number[];
}

/** Up to this fraction of unparsed cells in a column are data errors, not categories. */
const MAX_ERROR_FRACTION = 0.1;
/** A column with more distinct numbers than this holds measurements, not category codes. */
const MAX_CODE_COUNT = 12;
/** Up to this many distinct words among measurements are placeholders, such as "unknown". */
const MAX_PLACEHOLDER_COUNT = 3;

/** Converts a column to one type, and finds those of `rows` that fail to parse. */
export function convertColumn(
  table: Table,
  column: Column,
  rows: Int32Array,
  kind: NumericKind,
  training?: ValueFormat,
): NumericColumn {
  const conversion = CONVERTERS[kind](table, column, training);
  const { values } = conversion;
  const unparsedRows: number[] = [];
  const isPlain = kind === "number" && column.texts.length === 0;
  for (let i = 0; !isPlain && i < rows.length; i++) {
    if (Number.isNaN(values[rows[i]]) && !isMissing(column, rows[i])) unparsedRows.push(rows[i]);
  }
  return { ...conversion, kind, unparsedRows };
}

/** Throws an error that names the first cell that failed to parse, if there is one. */
export function checkParsed(
  table: Table,
  column: Column,
  numeric: NumericColumn,
  remedy: string,
): void {
  const [row] = numeric.unparsedRows;
  if (row === undefined) return;
  const hint = row === 0 ? " If this line holds units, delete it." : "";
  throwInputError(
    table.getLocation(row, column),
    `expected a ${numeric.kind} like the others, but found ${formatValue(getCellText(column, row))}. ${remedy}${hint}`,
  );
}

/** Converts a column to the one of `kinds` that parses the most of `rows`. */
export function convertToBestType(
  table: Table,
  column: Column,
  rows: Int32Array,
  kinds = Object.keys(CONVERTERS) as NumericKind[],
): NumericColumn {
  const first = convertColumn(table, column, rows, kinds[0]);
  if (kinds.includes("date") && hasCompactDates(column, rows)) {
    const dates = convertColumn(table, column, rows, "date");
    if (dates.unparsedRows.length === 0) return dates;
  }
  if (first.unparsedRows.length === 0 || kinds.length === 1) return first;
  const other = convertToBestType(table, column, rows, kinds.slice(1));
  return other.unparsedRows.length < first.unparsedRows.length ? other : first;
}

/** Whether the unparsed cells are errors in a numeric column, as opposed to categories. */
function areDataErrors(column: Column, numeric: NumericColumn, presentRows: Int32Array): boolean {
  const { values, unparsedRows } = numeric;
  const presentCount = presentRows.length;
  if (2 * unparsedRows.length >= presentCount && presentCount <= MAX_CODE_COUNT) return false;
  if (unparsedRows.length <= Math.max(1, MAX_ERROR_FRACTION * presentCount)) return true;
  const words = new Set(unparsedRows.map((row) => getCellText(column, row)));
  if (words.size > MAX_PLACEHOLDER_COUNT) return false;
  return new Set(Array.from(presentRows, (row) => values[row])).size > MAX_CODE_COUNT;
}

/** Whether a column has only words or only booleans, so that no conversion is tried. */
function isPlainlyCategorical({ numbers, texts }: Column): boolean {
  if (texts.length === 0 || texts.some(hasDigit)) return false;
  const allowsBinary = areBooleans(texts);
  for (let row = 0; row < numbers.length; row++) {
    const value = numbers[row];
    if (!Number.isNaN(value) && !(allowsBinary && (value === 0 || value === 1))) return false;
  }
  return true;
}

/** Infers a column's type from `rows`. Throws if a few cells of a numeric column fail to parse. */
export function inferColumnType(
  table: Table,
  column: Column,
  rows: Int32Array,
): NumericColumn | { kind: "text"; note?: string } {
  if (isPlainlyCategorical(column)) return { kind: "text" };
  const numeric = convertToBestType(table, column, rows);
  const { kind, unparsedRows } = numeric;
  if (unparsedRows.length === 0) {
    checkUnambiguous(table, column, numeric);
    return numeric;
  }
  const presentRows = findPresentRows(column, rows);
  if (unparsedRows.length < presentRows.length && areDataErrors(column, numeric, presentRows)) {
    const remedy =
      "Correct it, or list the column in `numeric` to treat such cells as missing, or in `categorical`.";
    checkParsed(table, column, numeric, remedy);
  }
  if (2 * unparsedRows.length > presentRows.length) return { kind: "text" };
  const example = formatValue(getCellText(column, unparsedRows[0]));
  return { kind: "text", note: `it mixes ${kind}s with text such as ${example}` };
}
