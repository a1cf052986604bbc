import { formatCount, readNumbers, type Table } from "@tunekit/data/predict";
import { formatValue } from "@tunekit/linalg";
import type { ColumnProfile, NumericProfile } from "./training-profile.js";

/** Some rows of a table; by default, all. */
export interface TableRows {
  table: Table;
  rows?: Int32Array;
}

/** The indices of the rows whose value in `column` is far outside its training range. */
export interface OutOfRange {
  column: string;
  rows: number[];
}

/** The distance of each row from a column's training range. Above 1, it is far outside. */
export interface RangeDistances {
  profile: NumericProfile;
  distances: Float64Array;
}

/** Keeps the notes readable when a whole table has shifted. */
const MAX_NOTE_COUNT = 5;

/** Keeps distances finite for a constant column. */
const MAX_DISTANCE = 1e6;

/**
 * Measures how far `value` is outside the range of `quantiles`. The unit is the width of the nearest
 * decile, or of the central 60% if that is more, so a long tail excuses values on its own side only.
 */
function measureDistance(quantiles: Float64Array, value: number): number {
  const [min, max] = [quantiles[0], quantiles[10]];
  if (!(value < min || value > max)) return 0;
  const tailWidth = value < min ? quantiles[1] - min : max - quantiles[9];
  const unit = Math.max(tailWidth, quantiles[8] - quantiles[2]) || max - min;
  return Math.min(MAX_DISTANCE, Math.max(min - value, value - max) / unit);
}

/** Measures the numeric columns in which any of `rows` is outside the training range. */
export function measureRangeDistances(
  { table, rows }: TableRows,
  profiles: ColumnProfile[],
): RangeDistances[] {
  return profiles.flatMap((profile) => {
    if (!("quantiles" in profile)) return [];
    const distances = readNumbers(table, profile.column, profile.format, rows);
    let sum = 0;
    for (let i = 0; i < distances.length; i++) {
      distances[i] = measureDistance(profile.quantiles, distances[i]);
      sum += distances[i];
    }
    return sum > 0 ? { profile, distances } : [];
  });
}

/** Formats a value of a profiled column, as a date or to six significant digits. */
export function formatColumnValue({ format }: NumericProfile, value: number): string {
  if (format.kind !== "date") return String(Number(value.toPrecision(6)));
  return new Date(value * 86_400_000).toISOString().slice(0, 10);
}

/** Lists the rows that are far outside each column's range, with a note per column. */
export function findOutOfRange(
  { table, rows: tableRows }: TableRows,
  columns: RangeDistances[],
): { outOfRange: OutOfRange[]; notes: string[] } {
  const outOfRange: OutOfRange[] = [];
  const notes: string[] = [];
  for (const { profile, distances } of columns) {
    const rows = [...distances.keys()].filter((row) => distances[row] > 1);
    if (rows.length === 0 || outOfRange.push({ column: profile.column, rows }) > MAX_NOTE_COUNT)
      continue;
    const [min, max] = [0, 10].map((k) => formatColumnValue(profile, profile.quantiles[k]));
    const location = table.formatLocation(tableRows?.[rows[0]] ?? rows[0]);
    notes.push(
      `Column ${formatValue(profile.column)}: ${formatCount(rows.length, "row")} far outside the training range of ${min} to ${max} (first: ${location}). Predictions there are unreliable.`,
    );
  }
  const omittedCount = outOfRange.length - notes.length;
  if (omittedCount > 0) notes.push(`Other columns far outside their range: ${omittedCount}.`);
  return { outOfRange, notes };
}
