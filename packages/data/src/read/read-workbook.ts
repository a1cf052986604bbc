import { formatValue } from "@tunekit/linalg";
import readSheets from "read-excel-file/universal";
import { formatNames, throwInputError } from "../errors.js";
import { checkLimit } from "../limits.js";
import type { TableContents } from "../table.js";
import { formatDate } from "./cell-value.js";
import { readCsv } from "./csv/read-csv.js";
import type { ReadOptions } from "./options.js";
import { countOccurrences } from "./text.js";
import { unpackWorkbook } from "./unpack-workbook.js";

/** A time of day or a duration is stored as a time after the first date, and before the second. */
const EPOCH = Date.UTC(1899, 11, 30);
const FIRST_DATE = Date.UTC(1900, 0, 1);
/** Times are fractions of a day, which the parser truncates. They are rounded to this many ms. */
const TIME_RESOLUTION = 10;

function formatTime(date: Date): string {
  const time = TIME_RESOLUTION * Math.round(date.getTime() / TIME_RESOLUTION);
  if (!(time >= EPOCH && time < FIRST_DATE)) return formatDate(new Date(time));
  const hours = String(Math.floor((time - EPOCH) / 3_600_000)).padStart(2, "0");
  return hours + new Date(time).toISOString().slice(13, 19);
}

function formatCsvCell(value: unknown): string {
  if (typeof value === "string") return `"${value.replaceAll('"', '""').replace(/\r\n?/g, "\n")}"`;
  return value instanceof Date ? formatTime(value) : String(value ?? "");
}

/**
 * Reads one sheet of an .xlsx workbook: by default, the first that has cells. It is converted to
 * CSV, whose reader finds the header and skips titles, footnotes and totals.
 */
export async function readWorkbook(
  name: string,
  bytes: Uint8Array,
  options: ReadOptions,
): Promise<TableContents> {
  const sheets = await readSheets(unpackWorkbook(name, bytes).buffer);
  const sheetNames = sheets.map(({ sheet }) => sheet);
  const usedSheets = sheets.filter(({ data }) => data?.length > 0);
  const { sheet: requested = usedSheets[0]?.sheet ?? 1 } = options;
  const selected = sheets.find(({ sheet }) => sheet === requested) ?? sheets[Number(requested) - 1];
  if (!selected) {
    const message = `there is no sheet ${formatValue(requested)}. It has ${formatNames(sheetNames)}.`;
    throwInputError(name, message);
  }
  const label = formatValue(selected.sheet);
  if (!usedSheets.includes(selected)) throwInputError(name, `the sheet ${label} is empty.`);

  // A cell may hold line breaks, so each line of the text is mapped back to its row of the sheet.
  const rowByLine = [0];
  let length = 0;
  const lines = selected.data.map((row, index) => {
    const line = row.map(formatCsvCell).join(",");
    length += line.length;
    checkLimit(`${name}, once decompressed,`, "bytes", length);
    for (let k = countOccurrences(line, "\n"); k >= 0; k--) rowByLine.push(index + 1);
    return line;
  });
  const headerLine =
    options.headerLine && Math.max(options.headerLine, rowByLine.indexOf(options.headerLine));
  const contents = readCsv(name, lines.join("\n"), {
    decimal: options.decimal,
    separator: ",",
    headerLine,
  });
  const otherNames = usedSheets.filter((sheet) => sheet !== selected).map(({ sheet }) => sheet);
  if (options.sheet === undefined && otherNames.length > 0) {
    contents.notes.unshift(
      `Read the sheet ${label}. Set \`sheet\` to read ${formatNames(otherNames)}.`,
    );
  }
  const lineNumbers = contents.lineNumbers.map((line) => rowByLine[line]);
  return { ...contents, lineNumbers, sheetNames };
}
