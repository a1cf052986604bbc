import { type DataSummary, describeColumn } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { formatGrid } from "./grid.js";

/** The maximum number of columns to print; --json lists all of them. */
const MAX_PRINTED_COLUMNS = 30;

/** Describes a table's task, and each column that is not complete and numeric. */
export function describeData(data: DataSummary): string[] {
  const { name, rows, features, target, task, taskReason, rowsWithoutTarget } = data;
  const annotatedColumns = data.columns.filter(
    (column) => column.use !== "number" || describeColumn(column),
  );
  const grid = annotatedColumns
    .slice(0, MAX_PRINTED_COLUMNS)
    .map((column) => [column.name, column.use, describeColumn(column)]);
  const omittedCount = annotatedColumns.length - grid.length;
  return [
    `${name}: ${formatCount(rows, "row")}, ${formatCount(features, "feature")}.`,
    ...data.notes,
    ...(rowsWithoutTarget > 0
      ? [`Left out ${formatCount(rowsWithoutTarget, "row")} without a target.`]
      : []),
    ...formatGrid(grid).map((line) => `  ${line}`),
    ...(omittedCount > 0
      ? [`  and ${formatCount(omittedCount, "more column")}; --json lists them all.`]
      : []),
    `Task: ${task} of "${target}" (${taskReason}).`,
  ];
}
