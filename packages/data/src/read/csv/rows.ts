import Papa from "papaparse";
import { parseDate } from "../../cells/date.js";
import { parseDuration } from "../../cells/duration.js";
import { parseFormattedNumber } from "../../cells/formatted-number.js";
import { parsePlainNumber } from "../../cells/plain-number.js";
import { countOccurrences } from "../text.js";

/** One parsed row of delimited text. */
export interface Row {
  cells: string[];
  /** The 1-based line on which it starts. */
  line: number;
  isMultiline: boolean;
  /** A message, if its quoting is invalid. */
  quoteError?: string;
}

/** The characters that separate and enclose cells. */
export interface Dialect {
  separator: string;
  quote: string;
}

/** Five words in a row. */
export const SENTENCE = /([\p{L}\d]+,? ){4}\p{L}/u;

const QUOTE_ERRORS: Record<string, string> = {
  MissingQuotes: "a quoted cell is never closed.",
  InvalidQuotes: "a quoted cell has text after its closing quote; double any quote inside it.",
};

/** Removes alignment spaces, and spaces before a quote, which Papa Parse takes as text. */
function removePadding(text: string, { separator, quote }: Dialect): string {
  // Without a bound, a cell of millions of doubled quotes overflows the regular expression stack.
  const quotedCell = `(?:${quote}[^${quote}]*${quote}){1,100000}`;
  if (separator === " ") {
    const padding = new RegExp(`((?<!\\S)${quotedCell})|(?<![^\\n ]) +| +(?![^\\n])`, "g");
    return text.replace(padding, "$1");
  }
  const boundary = `(^|[\\n${RegExp.escape(separator)}])`;
  if (!text.includes(` ${quote}`) || !new RegExp(`${boundary} +${quote}`).test(text)) return text;
  return text.replace(new RegExp(`${boundary} *(${quotedCell})`, "g"), "$1$2");
}

/** Calls `visit` with each row, until it returns false. Every line end must be "\n". */
export function forEachRow(input: string, dialect: Dialect, visit: (row: Row) => unknown): void {
  // Papa Parse strips a byte-order mark, which would offset its cursor.
  const text = removePadding(input, dialect).replace(/^\uFEFF+/, "");
  const hasQuotes = text.includes(dialect.quote);
  let start = 0;
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter: dialect.separator,
    newline: "\n",
    quoteChar: dialect.quote,
    // R's `write.table` separates cells by spaces, and escapes a quote with a backslash.
    escapeChar: dialect.separator === " " && text.includes('\\"') ? "\\" : dialect.quote,
    // The fast mode splits the whole text into lines first: more memory, and no less time.
    fastMode: false,
    step({ data: cells, errors, meta: { cursor } }, parser): void {
      // The final line end does not start a row.
      if (start === text.length) return;
      const lineCount = hasQuotes ? 1 + countOccurrences(text, "\n", start, cursor - 1) : 1;
      const quoteError = errors[0] && (QUOTE_ERRORS[errors[0].code] ?? errors[0].message);
      if (visit({ cells, line, isMultiline: lineCount > 1, quoteError }) === false) parser.abort();
      line += lineCount;
      start = cursor;
    },
  });
}

/** Whether any cell of a row is a number or a date. */
export function hasValues({ cells }: Row): boolean {
  return cells.some(isValue);
}

/** Whether a cell holds anything but white space. */
export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

/** Counts the cells of a row that hold anything but white space. */
export function countFilled({ cells }: Row): number {
  return cells.filter(isFilled).length;
}

/** Whether a cell is a date, a duration, or a number without a unit other than a currency or %. */
export function isValue(cell = ""): boolean {
  const text = cell.trim();
  if (!Number.isNaN(parsePlainNumber(text))) return true;
  const unit = parseFormattedNumber(text)?.unit;
  if (unit !== undefined) return /^[\p{Sc}%]?$/u.test(unit);
  return parseDate(text) !== undefined || !Number.isNaN(parseDuration(text));
}

/** Whether a row starts with "# " or "##", or is one cell "#…" but no code (#12, #ff0000). */
export function isComment({ cells }: Row): boolean {
  if (cells[0][0] !== "#" || /^#(\s*\d|[\da-f]{6}\b)/i.test(cells[0])) return false;
  return cells.length === 1 || /^#[\s#]/.test(cells[0]);
}

/**
 * Whether a multi-line row is really several rows, joined by two literal quotes such as those of
 * `"Big` and `12"`. Most of its lines then have the table's width. With commas and double quotes,
 * where multi-line cells are standard (RFC 4180), the lines must also resemble each other.
 */
function isJoinedByQuotes({ cells }: Row, { separator, quote }: Dialect, width: number): boolean {
  if (quote === "'") return true;
  const lines = cells
    .map((cell) => (cell.includes("\n") ? cell.replaceAll(separator, "\0") : cell))
    .join("\0")
    .split("\n")
    .filter(isFilled)
    .map((line) => line.split("\0"));
  const fullLines = lines.filter((line) => line.length === width);
  if (width === 1 || fullLines.length < 2 || 2 * fullLines.length <= lines.length) return false;
  if (separator === "\t" || (width > 2 && fullLines.length > 2)) return true;
  return fullLines[0].some((_, j) => fullLines.filter((line) => isValue(line[j])).length > 1);
}

/** Returns a message if a row of a table with `width` columns has invalid or unintended quoting. */
export function findQuoteError(row: Row, dialect: Dialect, width: number): string | undefined {
  if (row.quoteError || !row.isMultiline || !isJoinedByQuotes(row, dialect, width))
    return row.quoteError;
  const lastLine = row.line + countOccurrences(row.cells.join(), "\n");
  return `a quote (${dialect.quote}) opens a cell that runs to line ${lastLine}, across what look like rows. If the quote is part of the text, enclose its cell in quotes and double it.`;
}
