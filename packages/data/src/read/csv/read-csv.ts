import { type Column, isMissing, removeRows } from "../../column.js";
import { formatCount } from "../../errors.js";
import { checkLimit, LIMITS } from "../../limits.js";
import type { TableContents } from "../../table.js";
import { ColumnBuilder } from "../column-builder.js";
import type { ParseOptions } from "../options.js";
import { countOccurrences } from "../text.js";
import { detectLayout } from "./layout.js";
import { RowFilter } from "./row-filter.js";
import { forEachRow, type Row } from "./rows.js";
import { TotalsFinder } from "./totals.js";

function hasPresentCells(column: Column): boolean {
  return column.numbers.some((_, row) => !isMissing(column, row));
}

/** Reads delimited text, such as CSV and TSV. */
export function readCsv(name: string, text: string, options: ParseOptions): TableContents {
  const layout = detectLayout(name, text, options);
  const { separator, names, header, titleRows, hasRowNames } = layout;
  checkLimit(name, "columns", names.length);
  const filter = new RowFilter(name, layout, addDataRow);
  // A row takes at least one line, and one character per cell.
  const capacity = Math.min(
    countOccurrences(text, "\n") + 1,
    Math.ceil(text.length / Math.max(1, filter.minWidth)) + 1,
  );
  checkLimit(name, "rows", capacity - (header?.line ?? 0) - 1);
  checkLimit(name, "cells", Math.min(capacity, LIMITS.rows) * names.length);

  const builders = names.map(() => new ColumnBuilder(capacity));
  const lineNumbers = new Int32Array(capacity);
  const firstCell = hasRowNames ? 1 : 0;
  let rowCount = 0;
  function addDataRow({ cells, line }: Row): void {
    const cellCount = Math.min(cells.length - firstCell, builders.length);
    for (let j = 0; j < cellCount; j++) builders[j].setText(rowCount, cells[firstCell + j]);
    lineNumbers[rowCount++] = line;
  }
  forEachRow(text, layout, (row) => filter.addRow(row));
  filter.finish();

  const allColumns = builders.map((builder, j) => {
    const defaultName = `${header ? "unnamed" : "column"} ${j + 1}`;
    return builder.build(names[j] || defaultName, rowCount, options.decimal);
  });
  const { rows: totalsRows, unverified } = new TotalsFinder(allColumns, rowCount);
  for (const row of totalsRows) filter.recordSkipped("totals", lineNumbers[row]);
  // The dictionaries keep the texts of the removed rows, which still show the decimal mark.
  const columns = allColumns.map((column) => ({
    ...column,
    numbers: removeRows(column.numbers, totalsRows),
    codes: column.codes && removeRows(column.codes, totalsRows),
    fractionDigits: column.fractionDigits && removeRows(column.fractionDigits, totalsRows),
  }));
  const notes = [
    header &&
      titleRows.length > 0 &&
      `Skipped ${formatCount(titleRows.length, "row")} above the header on line ${header.line}.`,
    hasRowNames && "Skipped the first cell of each row: a row name, which has no header.",
    ...filter.describeSkipped(),
    unverified &&
      `Line ${lineNumbers[unverified.row]} says "${unverified.label}", but is read as data. Delete it if it summarizes other rows.`,
  ].filter((note) => typeof note === "string");
  return {
    columns: columns.filter((column, j) => names[j] !== "" || hasPresentCells(column)),
    lineNumbers: removeRows(lineNumbers.subarray(0, rowCount), totalsRows),
    separator,
    notes,
  };
}
