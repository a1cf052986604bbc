import { isMissingToken, isSpreadsheetError } from "../../cells/tokens.js";
import { formatCount, throwInputError } from "../../errors.js";
import type { Layout } from "./layout.js";
import {
  countFilled,
  findQuoteError,
  hasValues,
  isComment,
  isFilled,
  isValue,
  type Row,
  SENTENCE,
} from "./rows.js";
import { TOTAL_LABEL } from "./totals.js";

/** The maximum count of footnote rows below a table. */
const MAX_FOOTER_ROWS = 20;
/** The start of a footnote: a marker, or a label and a colon as in "Source: city office". */
const FOOTNOTE_START = /^([*#©†(]|\p{L}[\p{L} ]*:(\s|$))/u;
const REPEATED_HEADER = "repeated header";
/** Three or more words. */
const PHRASE = /\p{L}\S* \S+ \S/u;
/** The queue grows to this multiple of the rows that it retains, to amortize `splice`. */
const FLUSH_FACTOR = 2;

function foldCase(cell: string): string {
  return cell.trim().toLowerCase();
}

/** Summarizes a row by its first word and count of filled cells, which a repeated title keeps. */
function getRowShape(row: Row): string {
  return `${/\p{L}+/u.exec(row.cells[0])} ${countFilled(row)}`;
}

/**
 * Passes on the data rows of a file, and drops its titles, headers, units, comments and footnotes.
 * Rows wait in a queue, because titles are recognized by the header that follows them (in
 * concatenated files), and footnotes by the end of the file.
 */
export class RowFilter {
  /** The count of cells that a row needs. Separators after the last name are optional. */
  readonly minWidth: number;
  readonly #name: string;
  readonly #layout: Layout;
  readonly #width: number;
  readonly #onDataRow: (row: Row) => void;
  readonly #queue: Row[] = [];
  /** The normalized cells of the header. */
  readonly #headerKeys: string[];
  readonly #skippedLines = new Map<string, number[]>();
  /** The count of unit rows that may still follow the latest header. */
  #pendingUnitCount = 0;

  constructor(name: string, layout: Layout, onDataRow: (row: Row) => void) {
    const { names, header, hasRowNames } = layout;
    this.#name = name;
    this.#layout = layout;
    this.#onDataRow = onDataRow;
    this.#width = names.length + +hasRowNames;
    this.minWidth = header && !hasRowNames ? names.findLastIndex(isFilled) + 1 : this.#width;
    // A header of numbers cannot be told from a row of data.
    const isRecognizable = header?.cells.some((cell) => isFilled(cell) && !isValue(cell));
    this.#headerKeys = header && isRecognizable ? header.cells.map(foldCase) : [];
  }

  addRow(row: Row): void {
    const { header, titleRows, unitCount } = this.#layout;
    if (header && row.line <= header.line) {
      this.#pendingUnitCount = unitCount;
      return;
    }
    const quoteError = findQuoteError(row, this.#layout, this.#width);
    if (quoteError) throwInputError({ name: this.#name, line: row.line }, quoteError);
    if (!row.cells.some(isFilled)) {
      // In a single-column file, an empty line is a missing value.
      if (this.#width === 1 || row.cells.length >= this.minWidth) this.#queue.push(row);
    } else if (this.#pendingUnitCount > 0 && !hasValues(row)) {
      this.#pendingUnitCount--;
      this.recordSkipped("units", row.line);
    } else if (this.#isRepeatedHeader(row)) {
      this.recordSkipped(REPEATED_HEADER, row.line);
      this.#dropRepeatedTitles();
      this.#dropFooter();
      this.#pendingUnitCount = unitCount;
    } else if (isComment(row) && this.#width > 1 && !this.#resemblesData(row)) {
      this.recordSkipped("comment", row.line);
    } else {
      this.#pendingUnitCount = 0;
      this.#queue.push(row);
      const retainedCount = MAX_FOOTER_ROWS + titleRows.length;
      if (this.#queue.length > FLUSH_FACTOR * retainedCount) this.#flushQueue(retainedCount);
    }
  }

  /** Passes on the remaining rows. */
  finish(): void {
    this.#dropFooter();
    this.#flushQueue(0);
  }

  /** Returns a note on each kind of row that was skipped. */
  describeSkipped(): string[] {
    return Array.from(this.#skippedLines, ([kind, lines]) => {
      const more =
        lines.length > 1 ? `, and ${formatCount(lines.length - 1, "more line")} of that kind` : "";
      return `Skipped the ${kind} on line ${lines.sort((a, b) => a - b)[0]}${more}.`;
    });
  }

  recordSkipped(kind: string, line: number): void {
    this.#skippedLines.getOrInsert(kind, []).push(line);
  }

  #hasValidWidth({ cells }: Row): boolean {
    if (cells.length <= this.#width) return cells.length >= this.minWidth;
    return cells.findLastIndex(isFilled) < this.#width;
  }

  /** Whether a row has the table's width, and a value if the previous row has one. */
  #resemblesData(row: Row): boolean {
    return this.#hasValidWidth(row) && (hasValues(row) || !this.#followsValues());
  }

  #followsValues(): boolean {
    return this.#queue.length > 0 && hasValues(this.#queue[this.#queue.length - 1]);
  }

  /** Passes on all but the last `retainedCount` queued rows. */
  #flushQueue(retainedCount: number): void {
    for (const row of this.#queue.splice(0, this.#queue.length - retainedCount)) {
      const { cells, line } = row;
      if (!this.#hasValidWidth(row)) {
        const hint =
          cells.length > this.minWidth ? " Put quotes around a cell that holds the separator." : "";
        const message = `the row has ${formatCount(cells.length, "cell")}, but the table has ${formatCount(this.#width, "column")}.`;
        throwInputError({ name: this.#name, line }, message + hint);
      }
      this.#onDataRow(row);
    }
  }

  /** Whether a row repeats the header, in any case or spacing. Throws if its order differs. */
  #isRepeatedHeader({ cells, line }: Row): boolean {
    const headerKeys = this.#headerKeys;
    if (cells.length !== headerKeys.length || !headerKeys.includes(foldCase(cells[0])))
      return false;
    const keys = cells.map(foldCase);
    if (new Set(keys).symmetricDifference(new Set(headerKeys)).size > 0) return false;
    // In a table of text, categories may equal a single name, or resemble short ones such as A, B.
    const isDistinctive =
      this.#width > 1 &&
      (keys.some((key) => key.length > 2) || `${cells}` === `${this.#layout.header?.cells}`);
    if (!isDistinctive && !this.#followsValues()) return false;
    if (keys.every((key, j) => key === headerKeys[j])) return true;
    throwInputError(
      { name: this.#name, line },
      "the header is repeated with its columns in another order. Give each part the same order.",
    );
  }

  /** Drops one queued row per title row, if it has an invalid width or that title's shape. */
  #dropRepeatedTitles(): void {
    for (const title of this.#layout.titleRows.toReversed()) {
      const index = this.#queue.findLastIndex(({ cells }) => cells.some(isFilled));
      const row = this.#queue[index];
      if (!row || isValue(row.cells[0])) return;
      if (this.#hasValidWidth(row) && getRowShape(row) !== getRowShape(title)) continue;
      this.recordSkipped("repeated title", row.line);
      this.#queue.length = index;
    }
  }

  /** Drops the trailing footnotes of the queue, and trailing rows of bare separators. */
  #dropFooter(): void {
    const queue = this.#queue;
    const hasValueColumnFirst =
      queue.filter(({ cells }) => isValue(cells[0])).length >= queue.length / 2;
    while (queue.length > 0) {
      const row = queue[queue.length - 1];
      if (row.cells.some(isFilled)) {
        const isTotals = this.#isTotalsOfPart(row);
        if (queue.length === 1 || !(isTotals || this.#isFootnote(row, hasValueColumnFirst))) return;
        this.recordSkipped(isTotals ? "totals" : "footnote", row.line);
      } else if (this.#width === 1) return;
      queue.pop();
    }
  }

  /** Whether a trailing row of a concatenated file is labeled as a total. */
  #isTotalsOfPart(row: Row): boolean {
    if (!this.#skippedLines.has(REPEATED_HEADER) || !TOTAL_LABEL.test(row.cells[0].trim()))
      return false;
    return this.#queue.find(({ cells }) => cells[0] === row.cells[0]) === row;
  }

  /**
   * Whether a trailing row is a footnote: a label or a phrase that does not fit the table, by its
   * width, by the type of the first column, or by being the only such cell with no others beside
   * it.
   */
  #isFootnote(row: Row, hasValueColumnFirst: boolean): boolean {
    const text = row.cells[0].trim();
    if (isValue(text) || isMissingToken(text) || isSpreadsheetError(text)) return false;
    const isLabeled = FOOTNOTE_START.test(text);
    const isPhrase = PHRASE.test(text);
    const isAlone = !row.cells.slice(1).some(isFilled);
    if (!this.#hasValidWidth(row)) {
      const isWord = hasValueColumnFirst && /\p{L}{3}/u.test(text);
      return isLabeled || (isAlone && (isPhrase || isWord));
    }
    if (hasValueColumnFirst)
      return (isLabeled && (isAlone || text.includes(": "))) || (isAlone && isPhrase);
    const isUnlikeData = (pattern: RegExp): boolean =>
      !this.#queue.some(({ cells }) => pattern.test(cells[0]) && isFilled(cells[1] ?? ""));
    if (!isAlone || this.#width === 1) return false;
    return isLabeled ? isUnlikeData(FOOTNOTE_START) : SENTENCE.test(text) && isUnlikeData(PHRASE);
  }
}
