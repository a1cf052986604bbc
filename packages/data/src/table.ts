import { formatValue } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import { type Column, getCellText } from "./column.js";
import { type DataLocation, formatLocation, formatNames, throwInputError } from "./errors.js";
import type { Format, Notation } from "./read/options.js";

/** The features of a LIBSVM file, in compressed sparse row form. */
export interface SparseRows {
  /** The offset of each row in `indices` and `values`, followed by their length. */
  readonly rowStarts: Int32Array;
  /** The indices as written, so that they identify the same feature in every file. */
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

/** The result of a format's reader. */
export interface TableContents {
  columns: Column[];
  /** The 1-based line on which each row starts, or its position in a JSON array. */
  lineNumbers: Int32Array;
  lineUnit?: "line" | "record";
  sparseRows?: SparseRows;
  separator?: string;
  sheetNames?: string[];
  notes: string[];
}

/** The name in messages of a table that was given none. */
export const DEFAULT_TABLE_NAME = "The table";

/** Removes differences of Unicode form, case, spaces and underscores. */
function normalizeName(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/[\s_]/g, "");
}

/** The cells of a file, by column. An `Encoding` converts them to features. */
export class Table {
  /** The prefix of every error message about the table. */
  readonly name: string;
  /** "records" for data that was in memory. */
  readonly format: Format | "records";
  /** The names of a workbook's sheets. */
  readonly sheetNames?: readonly string[];
  readonly rows: number;
  /** What the reader skipped or assumed, such as title lines. */
  readonly notes: readonly string[];
  readonly columns: readonly Column[];
  readonly sparseRows?: SparseRows;
  /** The separator, and the caller's `decimal` and `dateOrder` options. */
  readonly notation: Readonly<Notation>;
  readonly #contents: TableContents;
  readonly #columnsByName = new Map<string, Column>();
  #columnsByNormalizedName?: Map<string, Column[]>;

  constructor(name: string, format: Table["format"], contents: TableContents, notation: Notation) {
    this.name = name;
    this.format = format;
    this.sheetNames = contents.sheetNames;
    this.rows = contents.lineNumbers.length;
    this.notes = contents.notes;
    this.columns = contents.columns;
    this.sparseRows = contents.sparseRows;
    this.notation = { ...notation, separator: contents.separator };
    this.#contents = contents;
    if (this.rows === 0) throwInputError(name, "there are no rows of data.");
    for (const column of this.columns) {
      if (this.#columnsByName.has(column.name)) {
        throwInputError(name, `two columns are named ${formatValue(column.name)}. Rename one.`);
      }
      this.#columnsByName.set(column.name, column);
    }
  }

  /** The column names. A LIBSVM file has "label", and "qid" if its lines do. */
  get names(): string[] {
    return this.columns.map((column) => column.name);
  }

  /** Returns the first `count` rows as text. A missing cell is empty. */
  head(count: number): string[][] {
    const length = Math.min(rule.integer({ min: 0 })(count, "Table.head: count"), this.rows);
    return Array.from({ length }, (_, row) =>
      this.columns.map((column) => getCellText(column, row)),
    );
  }

  /** Finds a column by exact name, or by a unique match up to case, spaces and underscores. */
  find(name: string): Column | undefined {
    if (this.#columnsByName.has(name)) return this.#columnsByName.get(name);
    this.#columnsByNormalizedName ??= Map.groupBy(this.columns, ({ name }) => normalizeName(name));
    const matches = this.#columnsByNormalizedName.get(normalizeName(name));
    return matches?.length === 1 ? matches[0] : undefined;
  }

  /** Like `find`, but throws an error that lists the columns if there is no match. */
  column(name: string): Column {
    const column = this.find(name);
    if (column) return column;
    const available = formatNames(this.names, 30);
    throwInputError(this.name, `there is no column ${formatValue(name)}. It has ${available}.`);
  }

  /** Returns the 1-based line on which a row starts, or its position in a JSON array. */
  getLineNumber(row: number): number {
    return this.#contents.lineNumbers[row];
  }

  /** Returns the location of a row or cell, for `throwInputError`. */
  getLocation(row: number, column?: Column): DataLocation {
    const { lineUnit } = this.#contents;
    return { name: this.name, line: this.getLineNumber(row), lineUnit, column: column?.name };
  }

  /** Formats the location of a row or cell, such as `sales.csv, line 3, column "price"`. */
  formatLocation(row: number, column?: Column): string {
    return formatLocation(this.getLocation(row, column));
  }
}

/** Whether `value` is a table, from any copy of this package. */
export function isTable(value: unknown): value is Table {
  return typeof (value as Table | undefined)?.formatLocation === "function";
}

/** Throws unless `table` was returned by a reader. */
export function checkTable(caller: string, table: Table): void {
  if (isTable(table)) return;
  throwInputError(
    caller,
    `expected a table from readTable, parseTable or toTable, but got ${formatValue(table)}.`,
  );
}
