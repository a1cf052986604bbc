import { formatValue } from "@tunekit/linalg";
import { type Column, createSparseColumn } from "../column.js";
import { type DataLocation, throwInputError } from "../errors.js";
import { checkLimit } from "../limits.js";
import type { TableContents } from "../table.js";
import { type Cell, toCell } from "./cell-value.js";
import { ColumnBuilder } from "./column-builder.js";
import type { DecimalMark } from "./options.js";

/** Deeper nesting indicates a document, not a record. */
const MAX_DEPTH = 8;
/** The densest columns are stored with a cell per row, up to this many cells per value present… */
const MAX_CELLS_PER_VALUE = 50;
/** …or this many cells in all, which take 8 MB. */
const MIN_CELL_BUDGET = 1_000_000;

/** The cells of one column that are present, and their increasing rows. */
interface Field {
  rows: number[];
  cells: Cell[];
}

/** Whether a value is an object other than an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses `cells` into a column. They are consecutive, unless their `rows` are given. */
function buildColumn(
  name: string,
  { cells, rows }: Pick<Field, "cells"> & Partial<Field>,
  rowCount: number,
  decimal?: DecimalMark,
): Column {
  const builder = new ColumnBuilder(rowCount);
  for (let k = 0; k < cells.length; k++) {
    const cell = cells[k];
    if (typeof cell === "number") builder.setNumber(rows?.[k] ?? k, cell);
    else builder.setText(rows?.[k] ?? k, cell);
  }
  return builder.build(name, rowCount, decimal);
}

/** Collects values into columns, named by path if they are nested: "size.width". */
export class FieldCollector {
  readonly #fields = new Map<string, Field>();
  readonly #getLocation: (row: number) => DataLocation;
  #valueCount = 0;

  constructor(getLocation: (row: number) => DataLocation) {
    this.#getLocation = getLocation;
  }

  /** Adds the cell at `path`, or the cells inside a nested value. Rows must not decrease. */
  addValue(row: number, path: string, value: unknown, depth = 1): void {
    const cell = toCell(value);
    if (typeof cell === "object") {
      this.addFields(row, cell, `${path}.`, depth + 1);
      return;
    }
    const field = this.#fields.getOrInsertComputed(path, () => ({ rows: [], cells: [] }));
    if (cell === "") return;
    field.rows.push(row);
    field.cells.push(cell);
    this.#valueCount++;
  }

  /** Adds every field of `record`. */
  addFields(row: number, record: object, prefix = "", depth = 1): void {
    const location = this.#getLocation(row);
    if (depth > MAX_DEPTH) {
      throwInputError(location, `${formatValue(prefix)} nests more than ${MAX_DEPTH} deep.`);
    }
    for (const key of Object.keys(record)) {
      this.addValue(row, prefix + key.trim(), record[key as keyof object], depth);
    }
    checkLimit(location.name, "columns", this.#fields.size);
    checkLimit(location.name, "cells", this.#valueCount);
  }

  /** Builds the columns, in memory that is proportional to the values present. */
  buildColumns(rowCount: number, decimal?: DecimalMark): Column[] {
    const cellBudget = Math.max(MIN_CELL_BUDGET, MAX_CELLS_PER_VALUE * this.#valueCount);
    const maxDenseCount = Math.ceil(cellBudget / rowCount);
    const counts = Int32Array.from(this.#fields.values(), ({ rows }) => rows.length);
    const maxSparseCount = counts.sort().at(-maxDenseCount - 1) ?? -1;
    const denseCount = counts.filter((count) => count > maxSparseCount).length;
    checkLimit(this.#getLocation(0).name, "cells", denseCount * rowCount);
    return Array.from(this.#fields, ([name, field]) => {
      const { cells, rows } = field;
      if (rows.length > maxSparseCount) return buildColumn(name, field, rowCount, decimal);
      return createSparseColumn(rows, buildColumn(name, { cells }, rows.length, decimal), rowCount);
    });
  }
}

/** Converts numbered records to columns. */
export function flattenRecords(
  name: string,
  records: Iterable<[line: number, record: unknown]>,
  lineUnit: TableContents["lineUnit"],
  decimal?: DecimalMark,
): TableContents {
  const lines: number[] = [];
  const getLocation = (row: number): DataLocation => ({ name, line: lines[row], lineUnit });
  const collector = new FieldCollector(getLocation);
  for (const [line, record] of records) {
    const row = lines.push(line) - 1;
    checkLimit(name, "rows", lines.length);
    if (!isRecord(record)) {
      const message = `expected a record such as {"x": 1}, but found ${formatValue(record)}.`;
      throwInputError(getLocation(row), message);
    }
    collector.addFields(row, record);
  }
  const columns = collector.buildColumns(lines.length, decimal);
  return { columns, lineNumbers: Int32Array.from(lines), lineUnit, notes: [] };
}

/** Converts one list of values to a column, or to several if the values are nested. */
export function flattenColumn(
  name: string,
  columnName: string,
  values: Iterable<unknown>,
  decimal?: DecimalMark,
): Column[] {
  const collector = new FieldCollector((row) => ({ name, line: row + 1, lineUnit: "record" }));
  let rowCount = 0;
  for (const value of values) collector.addValue(rowCount++, columnName.trim(), value);
  return collector.buildColumns(rowCount, decimal);
}

/** The contents of a table whose rows have no lines, and so are numbered as records. */
export function numberRecords(columns: Column[], rowCount: number): TableContents {
  const lineNumbers = new Int32Array(rowCount).map((_, row) => row + 1);
  return { columns, lineNumbers, lineUnit: "record", notes: [] };
}
