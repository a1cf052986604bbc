import { formatValue, range, take } from "@tunekit/linalg";
import type { Label, Task } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { isDigitCode, parsePlainNumber } from "../cells/plain-number.js";
import { type Column, findPresentRows } from "../column.js";
import { countValues, groupCategories } from "../convert/categories.js";
import { checkUnambiguous } from "../convert/conversion.js";
import { formatNames, throwInputError } from "../errors.js";
import { checkTable, type Table } from "../table.js";
import { type ColumnOptions, createColumnRules } from "./column-options.js";
import { describeExample } from "./fit-column.js";
import {
  checkParsed,
  convertColumn,
  convertToBestType,
  inferColumnType,
} from "./infer-column-type.js";

/** The options of `readTarget`. */
export interface TargetOptions extends ColumnOptions {
  /** By default, numbers are read as numbers and text as labels. */
  task?: Task;
}

/** The values to predict. */
export interface Target {
  /** The column's name, as the file spells it. */
  name: string;
  /** The indices of the rows that have a value. */
  rows: Int32Array;
  /** Their values: numbers in a typed array, or labels in a plain array. */
  y: Float64Array | Label[];
  notes: string[];
}

function throwTargetError(table: Table, { name }: Column, problem: string): never {
  throwInputError(table.name, `the target ${formatValue(name)} ${problem}`);
}

/** Reads numbers or durations. With `coerce`, it omits the rows that fail to parse. */
function readNumericTarget(
  table: Table,
  column: Column,
  presentRows: Int32Array,
  coerce: boolean,
): Target {
  const { name } = column;
  const numeric = convertToBestType(table, column, presentRows, ["number", "duration"]);
  const { kind, values, unparsedRows } = numeric;
  if (unparsedRows.length === presentRows.length) {
    throwTargetError(table, column, "holds no numbers, so it does not suit regression.");
  }
  const remedy = "Correct it, or list the column in `numeric` to leave such rows out.";
  if (!coerce) checkParsed(table, column, numeric, remedy);
  checkUnambiguous(table, column, numeric);
  const rows =
    unparsedRows.length > 0 ? presentRows.filter((row) => !Number.isNaN(values[row])) : presentRows;
  const notes =
    kind === "duration" ? [`In ${formatValue(name)}, ${describeExample(column, numeric)}.`] : [];
  return { name, rows, y: take(values, rows), notes };
}

/** Reads class labels: as numbers if that keeps every class distinct, and otherwise as text. */
function readLabels(table: Table, column: Column, rows: Int32Array): Target {
  const { name } = column;
  // Counting every row, not only `rows`, adds a note on each missing-value token.
  const { categories, getLabel, notes } = groupCategories(countValues(column, range(table.rows)));
  const { values, format, ambiguity, unparsedRows } = convertColumn(table, column, rows, "number");
  const isNumeric =
    !column.texts.some(isDigitCode) && !format.unit && !ambiguity && unparsedRows.length === 0;
  const numerals = categories.map(({ label }) => parsePlainNumber(label)).filter(Number.isFinite);
  if (isNumeric && new Set(numerals).size === numerals.length) {
    return { name, rows, y: Array.from(take(values, rows)), notes: [] };
  }
  const y = Array.from(rows, getLabel);
  return { name, rows, y, notes: notes.map((note) => `In ${formatValue(name)}, ${note}.`) };
}

/** Whether a column has zero-padded integers (007), or long integers that are equal as doubles. */
function hasDigitCodes({ texts }: Column): boolean {
  const codes = texts.filter(isDigitCode);
  return codes.some((code) => code[0] === "0") || new Set(codes.map(Number)).size < codes.length;
}

function inferTask(table: Table, column: Column, rows: Int32Array): Task {
  const { kind } = inferColumnType(table, column, rows);
  if (kind === "date") throwTargetError(table, column, "holds dates; expected numbers or labels.");
  return kind === "text" || hasDigitCodes(column) ? "classification" : "regression";
}

/** Reads the column to predict, omitting the rows in which it is missing. */
export function readTarget(table: Table, options?: TargetOptions): Target {
  checkTable("readTarget", table);
  const resolved = readOptions<TargetOptions>("readTarget", options, {
    ...createColumnRules(),
    task: rule.optional(rule.oneOf(["regression", "classification"])),
  });
  const { target = table.sparseRows && "label" } = resolved;
  if (target === undefined) {
    const hint = `It has ${formatNames(table.names, 30)}.`;
    throwInputError(table.name, `say which column to predict with \`target\`. ${hint}`);
  }
  const column = table.column(target);
  const rows = findPresentRows(column, range(table.rows));
  if (rows.length === 0) {
    const hint = table.sparseRows ? " Lines that start with label:weight are not supported." : "";
    throwTargetError(table, column, `has no values.${hint}`);
  }
  const isListed = (names: readonly string[] = []): boolean =>
    names.some((name) => table.find(name) === column);
  const coerce = isListed(resolved.numeric);
  let { task } = resolved;
  if (isListed(resolved.categorical)) task ??= "classification";
  task ??= coerce ? "regression" : inferTask(table, column, rows);
  if (task === "classification" && !coerce) return readLabels(table, column, rows);
  const numeric = readNumericTarget(table, column, rows, coerce);
  return task === "regression" ? numeric : readLabels(table, column, numeric.rows);
}
