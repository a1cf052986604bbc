import { throwInputError } from "../../errors.js";
import { checkLimit, LIMITS } from "../../limits.js";
import type { ParseOptions } from "../options.js";
import { countOccurrences, findLineEnd } from "../text.js";
import { detectDialect, SEPARATORS } from "./dialect.js";
import { findHeaderIndex, hasRowNames, isAllValues, isUnitsRow } from "./header.js";
import { type Dialect, findQuoteError, type Row, SENTENCE } from "./rows.js";
import { Sample } from "./sample.js";

/** The position and format of the table in delimited text. */
export interface Layout extends Dialect {
  /** The column names; empty where a column has none. */
  names: string[];
  /** Absent if the file has no header. */
  header?: Row;
  /** The non-blank rows above the header. */
  titleRows: Row[];
  /** The count of rows of units directly below it. */
  unitCount: number;
  /** Whether each row starts with a row name, which has no cell in the header. */
  hasRowNames: boolean;
}

/** The sample has at least this many characters, and this many lines however wide the table is. */
const MIN_SAMPLE_LENGTH = 100_000;
const MIN_SAMPLE_LINES = 8;

/** If more than this fraction of the rows follow a blank line, they are paragraphs. */
const MAX_BLANK_FRACTION = 0.3;

/** Returns the lines from which the layout is detected. */
function getSampleText(name: string, text: string, headerLine = 0): string {
  let end = text.search(/\S/);
  for (let count = 0; end < text.length; count++) {
    if (count >= headerLine + MIN_SAMPLE_LINES && end > MIN_SAMPLE_LENGTH) break;
    const lineEnd = findLineEnd(text, end);
    for (const separator of lineEnd - end > LIMITS.columns ? SEPARATORS : []) {
      checkLimit(name, "columns", countOccurrences(text, separator, end, lineEnd));
    }
    end = lineEnd + 1;
  }
  return text.slice(0, end);
}

/** Whether text has sentences, no numeric column, and separators only as punctuation. */
function isProse({ text, rows, width, typicalRows, valueColumns }: Sample): boolean {
  if (valueColumns.length > 0 || !SENTENCE.test(text) || /\S\t|\||[,;][^\s\d"]|^"/m.test(text))
    return false;
  if (width > 1)
    return typicalRows.length < rows.length || /[.,]$/m.test(text.trim().split("\n")[0]);
  // One column of free text has a short name, and few blank lines between its cells.
  const hasName = /^[\p{L}\d_]+([ .-][\p{L}\d_]+)?$/u.test(rows[0].cells[0].trim());
  const paragraphCount = rows.filter(({ line }, i) => line > rows[i - 1]?.line + 1).length;
  return !hasName || paragraphCount > MAX_BLANK_FRACTION * rows.length;
}

/** Detects the dialect and the header, as far as `options` does not give them. */
export function detectLayout(name: string, text: string, options: ParseOptions): Layout {
  const { headerLine, separator } = options;
  const sampleText = getSampleText(name, text, headerLine);
  const dialect = detectDialect(sampleText, separator, headerLine);
  const sample = new Sample(sampleText, dialect, headerLine);
  const { rows, width } = sample;
  if (rows.length === 0) throwInputError(name, "there are no rows of data.");
  if (headerLine === 0) {
    const names = sample.contentRows[0].cells.map(() => "");
    return { ...dialect, names, titleRows: [], unitCount: 0, hasRowNames: false };
  }
  if (headerLine === undefined && separator === undefined && isProse(sample)) {
    const reason = "it reads as prose. If it is one, set `separator` or `headerLine`.";
    throwInputError(name, `This is not a table: ${reason}`);
  }
  const headerIndex = headerLine === undefined ? findHeaderIndex(sample) : 0;
  const header = rows[headerIndex];
  for (const row of rows.slice(0, headerIndex + 1)) {
    const message = (row.isMultiline || row === header) && findQuoteError(row, dialect, width);
    if (message) throwInputError({ name, line: row.line }, message);
  }
  if (headerLine === undefined && isAllValues(header)) {
    throwInputError(
      { name, line: header.line },
      "expected column names, but found only values. Add a header, or set `headerLine` " +
        `to 0 if there is none, or to ${header.line} if these are the names.`,
    );
  }
  const names = header.cells.map((cell) => cell.normalize().replace(/\s+/g, " ").trim());
  // NumPy and gnuplot write the header as a comment.
  if (names[0] === "#" && names.length === width + 1) names.shift();
  let dataIndex = headerIndex + 1;
  while (dataIndex + 1 < rows.length && isUnitsRow(rows[dataIndex], sample)) dataIndex++;
  const titleRows = rows.slice(0, headerIndex);
  const unitCount = dataIndex - headerIndex - 1;
  const isShortHeader = hasRowNames(header, sample);
  return { ...dialect, names, header, titleRows, unitCount, hasRowNames: isShortHeader };
}
