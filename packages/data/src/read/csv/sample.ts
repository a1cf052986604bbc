import { isMissingToken } from "../../cells/tokens.js";
import {
  type Dialect,
  forEachRow,
  hasValues,
  isComment,
  isFilled,
  isValue,
  type Row,
} from "./rows.js";

/** Enough rows that data outnumbers the metadata which instruments write above it. */
const MAX_SAMPLE_ROWS = 200;
/** The count of trailing sample rows from which column types are estimated. */
const TYPE_SAMPLE_ROWS = 20;

/** The first non-blank rows of a file under one dialect, and the table shape they suggest. */
export class Sample {
  readonly text: string;
  readonly dialect: Dialect;
  readonly rows: Row[] = [];
  /** The rows that are not comments, or all rows if each one is. */
  readonly contentRows: Row[];
  /** The rows of the width that accounts for the most cells. */
  readonly typicalRows: Row[];
  readonly width: number;
  #valueColumns?: number[];

  constructor(text: string, dialect: Dialect, firstLine = 0) {
    this.text = text;
    this.dialect = dialect;
    const contentRows: Row[] = [];
    forEachRow(text, dialect, (row) => {
      if (row.line < firstLine || !row.cells.some(isFilled)) return true;
      this.rows.push(row);
      const isSpacedComment = dialect.separator === " " && row.cells[0] === "#";
      if (!isComment(row) && !isSpacedComment) contentRows.push(row);
      return contentRows.length < MAX_SAMPLE_ROWS;
    });
    this.contentRows = contentRows.length > 0 ? contentRows : this.rows;
    const countCells = (rows: Row[]): number => rows.length * (rows[0]?.cells.length ?? 0);
    this.typicalRows = Map.groupBy(this.contentRows, ({ cells }) => cells.length)
      .values()
      .reduce((best, rows) => (countCells(rows) > countCells(best) ? rows : best), [] as Row[]);
    this.width = this.typicalRows[0]?.cells.length ?? 0;
  }

  /** The indices of the columns whose present cells are at least half numbers or dates. */
  get valueColumns(): number[] {
    // The first row may be the header.
    const rows = this.typicalRows.slice(+(this.typicalRows.length > 1)).slice(-TYPE_SAMPLE_ROWS);
    this.#valueColumns ??= Array.from({ length: this.width }, (_, j) => j).filter((j) => {
      const cells = rows
        .map(({ cells }) => cells[j].trim())
        .filter((cell) => cell && !isMissingToken(cell));
      return cells.length > 0 && 2 * cells.filter(isValue).length >= cells.length;
    });
    return this.#valueColumns;
  }

  /** Whether a cell of `row` recurs in its column, as categories do and names do not. */
  hasRecurringCell(row: Row): boolean {
    return this.typicalRows.some(
      (other) =>
        other !== row &&
        row.cells.some((cell, j) => cell === other.cells[j] && isFilled(cell)) &&
        (this.width === 1 || hasValues(other)),
    );
  }

  /** Whether a row has the table's width, and only values or missing cells in the value columns. */
  isDataRow({ cells }: Row): boolean {
    if (cells.length !== this.width) return false;
    const present = this.valueColumns.map((j) => cells[j].trim()).filter(Boolean);
    return present.length > 0 && present.every((cell) => isValue(cell) || isMissingToken(cell));
  }
}
