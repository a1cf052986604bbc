import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeCsv } from "@tunekit/data";
import type { SparseMatrix } from "@tunekit/linalg";
import type { Dataset } from "./dataset.js";

/** Rounds to six significant digits, a typical precision for exported data. */
const roundValue = (value: number): number => Number(value.toPrecision(6));

/**
 * Formats CSV with the numeric features, a five-level categorical, `extraColumns` and the target.
 */
function formatCsv({ X, y, fold }: Dataset, extraColumns = {}): string {
  const dense = X.toDense();
  const features = Array.from({ length: X.columns }, (_, j) => [
    `x${j}`,
    dense.getColumn(j).map(roundValue),
  ]);
  const site = Array.from(fold, (k) => ["north", "south", "east", "west", "centre"][k]);
  return writeCsv({
    ...Object.fromEntries(features),
    site,
    ...extraColumns,
    target: y.map(roundValue),
  });
}

function formatLibsvm({ X, y }: Dataset): string {
  const lines = Array.from(y, (label) => String(roundValue(label)));
  (X as SparseMatrix).forEachEntry((row, column, value) => {
    lines[row] += ` ${column + 1}:${roundValue(value)}`;
  });
  return `${lines.join("\n")}\n`;
}

/** Formats CSV with an extra price column that has thousands separators, such as "1,234,567". */
function formatSpreadsheetCsv(data: Dataset): string {
  const format = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
  return formatCsv(data, {
    price: Array.from(data.y, (value) => format.format(1e5 * Math.abs(value))),
  });
}

const FORMATTERS = { csv: formatCsv, "export.csv": formatSpreadsheetCsv, libsvm: formatLibsvm };

/** A table file's extension, which selects its formatter. */
export type TableFormat = keyof typeof FORMATTERS;

/** Writes the training rows to `directory` as the text file `table.<format>`. */
export function writeTableFile(directory: string, format: TableFormat, data: Dataset): void {
  writeFileSync(join(directory, `table.${format}`), FORMATTERS[format](data));
}
