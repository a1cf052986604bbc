// Reads the columns that describe rows rather than predict them: groups, times, weights and events.
import {
  formatCount,
  inferColumnFormat,
  readCategories,
  readNumbers,
  readTarget,
  type Table,
  type Target,
  throwInputError,
} from "@tunekit/data";
import { formatValue, range, take } from "@tunekit/linalg";
import { encodeLabels, toSignedTimes } from "@tunekit/model";

/** Reads each row's group code. Throws if a row has no group, since it could leak into any fold. */
export function readGroups(table: Table, name: string, rows: Int32Array): Int32Array {
  const labels = readTarget(table, { target: name, task: "classification" });
  const rowGroups = range(table.rows).fill(-1);
  for (const [i, code] of encodeLabels(name, labels.y).codes.entries())
    rowGroups[labels.rows[i]] = code;
  const blankRows = rows.filter((row) => rowGroups[row] < 0);
  if (blankRows.length > 0) {
    throwInputError(
      table.getLocation(blankRows[0], table.column(name)),
      `\`groups\` needs a value in every row, but it is blank in ${formatCount(blankRows.length, "row")} of ${rows.length}. Repeat each group's label in all of its rows.`,
    );
  }
  return encodeLabels(name, take(rowGroups, rows)).codes;
}

/** Reads dates or numbers, with NaN for a missing cell. Throws if a cell is anything else. */
export function readTimes(table: Table, name: string, rows: Int32Array): Float64Array {
  const times = readNumbers(table, name, inferColumnFormat(table, name, rows), rows);
  const { keys, codes } = readCategories(table, name, rows);
  const index = times.findIndex((time, i) => Number.isNaN(time) && keys[codes[i]] !== "");
  if (index < 0) return times;
  throwInputError(
    table.getLocation(rows[index], table.column(name)),
    `\`timeColumn\` needs dates or numbers, but found ${formatValue(keys[codes[index]])}.`,
  );
}

/** Reads each row's weight. Throws unless all are non-negative numbers, and one is positive. */
export function readWeights(table: Table, name: string, rows: Int32Array): Float64Array {
  const weights = readNumbers(table, name, inferColumnFormat(table, name, rows), rows);
  const index = weights.findIndex((weight) => !(weight >= 0));
  const column = table.column(name);
  if (index >= 0) {
    const found = Number.isNaN(weights[index]) ? "no number" : weights[index];
    const message = `expected a weight of 0 or more, but found ${found}.`;
    throwInputError(table.getLocation(rows[index], column), message);
  }
  if (weights.some((weight) => weight > 0)) return weights;
  throwInputError({ name: table.name, column: column.name }, "every weight is 0.");
}

/** The spellings of an event and of a censored row, in lower case. */
const EVENT_FLAGS = new Map([
  ...["1", "true", "yes"].map((key) => [key, true] as const),
  ...["0", "false", "no"].map((key) => [key, false] as const),
]);

/** Negates the target's times in the rows that `eventColumn` marks as censored. Without it, none is. */
export function readSignedTimes(
  table: Table,
  { name, rows, y }: Pick<Target, "name" | "rows" | "y">,
  eventColumn?: string,
): Float64Array {
  const times = y as Float64Array;
  const index = times.findIndex((time) => time < 0);
  if (index >= 0) {
    const message = `expected a time of 0 or more, but found ${times[index]}.`;
    throwInputError(table.getLocation(rows[index], table.column(name)), message);
  }
  if (eventColumn === undefined) return toSignedTimes(table.name, times);
  const { keys, codes } = readCategories(table, eventColumn, rows);
  const events = Array.from(
    codes,
    (code, i) =>
      EVENT_FLAGS.get(keys[code].toLowerCase()) ??
      throwInputError(
        table.getLocation(rows[i], table.column(eventColumn)),
        `\`events\` needs 1, true or yes for an event, and 0, false or no for a censored row, but found ${keys[code] ? formatValue(keys[code]) : "no value"}.`,
      ),
  );
  return toSignedTimes(table.name, times, events);
}
