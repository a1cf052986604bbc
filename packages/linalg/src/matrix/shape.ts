import { formatValue, isList, TunekitError } from "../checks/errors.js";
import { checkList } from "../checks/vectors.js";

/** The maximum stored values (non-zeros if sparse): 3.2 GB, which fits in one Wasm memory. */
export const MAX_STORED_VALUES = 400_000_000;

/** The maximum row or column count. It keeps one f64 vector of that length under 1 GB. */
export const MAX_DIMENSION = 100_000_000;

/** Validates a matrix's shape before its storage is allocated. */
export function checkShape(where: string, rows: number, columns: number, valueCount: number): void {
  if (![rows, columns].every((size) => Number.isInteger(size) && size >= 0)) {
    throw new TunekitError(
      "invalid_input",
      `${where}: rows and columns must be whole numbers, but are ${formatValue(rows)} and ${formatValue(columns)}.`,
    );
  }
  if (valueCount > MAX_STORED_VALUES || Math.max(rows, columns) > MAX_DIMENSION) {
    throw new TunekitError(
      "too_large",
      `${where}: ${rows} × ${columns} with ${valueCount} stored values is past the limit of ` +
        `${MAX_STORED_VALUES} values and ${MAX_DIMENSION} rows or columns.`,
    );
  }
}

/** Checks that `rows` is non-empty and rectangular, and returns the column count. */
export function checkRowLengths(where: string, rows: ArrayLike<ArrayLike<number>>): number {
  checkList(where, rows);
  checkList(`${where} row 0`, rows[0]);
  const columnCount = rows[0].length;
  for (let i = 1; i < rows.length; i++) {
    if (!isList(rows[i]) || rows[i].length !== columnCount)
      checkList(`${where} row ${i}`, rows[i], columnCount);
  }
  return columnCount;
}

/** Formats an element's location for an error message. */
export function formatCellLocation(where: string, row: number, column: number): string {
  return `${where} at row ${row}, column ${column}`;
}

/** Whether `value` is a tunekit matrix instance in the given format. */
export function hasFormat(value: unknown, format: string): boolean {
  const matrix = value as { format?: unknown; check?: unknown } | null | undefined;
  return matrix?.format === format && typeof matrix.check === "function";
}
