import { checkList, formatValue } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import Papa from "papaparse";
import { MONTH_PREFIX } from "./cells/date.js";
import { throwInputError } from "./errors.js";

/** Text that a spreadsheet would run as a formula, with or without white space before it. */
const FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;

/** Unquoted, these would split the cell in a spreadsheet that uses them as its separator. */
const OTHER_SEPARATOR = /[;\t]/;

/** The letters that a spreadsheet takes as part of a number, a date or a time. */
const VALUE_WORDS = new RegExp(`(${MONTH_PREFIX})[a-z]{0,6}|[ap]m|(?<=\\d)e`, "gi");

/** Whether a text such as 007, 1-2, 5% or MARCH1 would be taken for a number or a date. */
function resemblesNumberOrDate(label: string): boolean {
  return /\d/.test(label) && !/\p{L}/u.test(label.replace(VALUE_WORDS, ""));
}

function formatCell(label: string): string {
  return Papa.unparse([[label]], {
    escapeFormulae: FORMULA,
    quotes: label === "" || OTHER_SEPARATOR.test(label) || resemblesNumberOrDate(label),
  });
}

/** Formats the header cell and the `rowCount` values of one column. */
function formatColumn(name: string, values: ArrayLike<Label>, rowCount: number): string[] {
  const location = `writeCsv: column ${formatValue(name)}`;
  checkList(location, values, rowCount);
  // Labels repeat, so each is quoted once.
  const labels = new Map<string, string>();
  const cells = [formatCell(name)];
  for (let row = 0; row < rowCount; row++) {
    const value = values[row];
    if (typeof value === "string") cells.push(labels.getOrInsertComputed(value, formatCell));
    else if (Number.isFinite(value) || typeof value === "boolean") cells.push(String(value));
    else throwInputError(`${location}, row ${row}`, `cannot write ${formatValue(value)}.`);
  }
  return cells;
}

/**
 * Formats CSV with one column for each entry of `columns`. Numbers keep every digit. Text that
 * starts like a formula gets an apostrophe before it, so that it stays text in a spreadsheet. Text
 * that looks like a number or a date is quoted: any other escape would change the value that
 * parsers return.
 */
export function writeCsv(columns: Record<string, ArrayLike<Label>>): string {
  const entries = Object.entries(columns ?? {});
  if (entries.length === 0)
    throwInputError("writeCsv", `expected columns by name, but got ${formatValue(columns)}.`);
  const rowCount = entries[0][1]?.length;
  const [lines, ...otherColumns] = entries.map(([name, values]) =>
    formatColumn(name, values, rowCount),
  );
  for (const cells of otherColumns) {
    for (let i = 0; i < lines.length; i++) lines[i] += `,${cells[i]}`;
  }
  return `${lines.join("\n")}\n`;
}
