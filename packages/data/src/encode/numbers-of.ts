import { DenseMatrix, formatValue } from "@tunekit/linalg";
import { readOptions } from "@tunekit/options";
import { getCellText, isMissing } from "../column.js";
import { checkUnambiguous } from "../convert/conversion.js";
import { convertToNumbers } from "../convert/numbers.js";
import { throwInputError } from "../errors.js";
import { checkTable, type Table } from "../table.js";
import { type ColumnOptions, createColumnRules } from "./column-options.js";

/**
 * Copies a table's columns to a matrix in file order, without encoding or imputation. Every cell of
 * a column that is not in `ignore` must be a number.
 */
export function numbersOf(
  table: Table,
  options?: Pick<ColumnOptions, "ignore">,
): { X: DenseMatrix; names: string[] } {
  checkTable("numbersOf", table);
  const { ignore = [] } = readOptions("numbersOf", options, { ignore: createColumnRules().ignore });
  if (table.sparseRows) {
    throwInputError(
      table.name,
      "a LIBSVM file does not say which feature each index is, so it needs a model that was saved with its column encoding.",
    );
  }
  const ignored = new Set(ignore.map((name) => table.column(name)));
  const columns = table.columns.filter((column) => !ignored.has(column));
  if (columns.length === 0) throwInputError(table.name, "every column is in `ignore`.");

  const X = new DenseMatrix({ rows: table.rows, columns: columns.length });
  for (const [j, column] of columns.entries()) {
    const conversion = convertToNumbers(table, column);
    const row = conversion.values.findIndex(Number.isNaN);
    if (row >= 0) {
      const actual = isMissing(column, row)
        ? "a missing value"
        : formatValue(getCellText(column, row));
      throwInputError(
        table.getLocation(row, column),
        `expected a number, but found ${actual}. Correct it, or list the column in \`ignore\` if it is no feature.`,
      );
    }
    checkUnambiguous(table, column, conversion);
    X.values.set(conversion.values, j * table.rows);
  }
  return { X, names: columns.map(({ name }) => name) };
}
