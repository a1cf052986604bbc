import { formatValue, TunekitError } from "@tunekit/linalg";

/** A line, column or cell of the table `name`. */
export interface DataLocation {
  name: string;
  line?: number;
  /** What `line` counts; default "line". */
  lineUnit?: string;
  column?: string;
}

/** Formats a location, such as `sales.csv, line 3, column "price"`. */
export function formatLocation({ name, line, lineUnit = "line", column }: DataLocation): string {
  const lineText = line === undefined ? "" : `, ${lineUnit} ${line}`;
  return `${name}${lineText}${column === undefined ? "" : `, column ${formatValue(column)}`}`;
}

/** Throws an `invalid_input` error that has the `line` and `column` of `source`: a location or a name. */
export function throwInputError(source: DataLocation | string, message: string): never {
  const location = typeof source === "string" ? { name: source } : source;
  const error = new TunekitError("invalid_input", `${formatLocation(location)}: ${message}`);
  throw Object.assign(error, { line: location.line, column: location.column });
}

/** Formats a count with its noun, such as "1 row" or "20,640 rows". */
export function formatCount(count: number, noun: string): string {
  // `toLocaleString` loads locale data, which adds about 15 ms to a command.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Formats up to `maxCount` quoted names, and the count of the rest. */
export function formatNames(names: readonly string[], maxCount = 12): string {
  const listed = names.slice(0, maxCount).map(formatValue).join(", ");
  return names.length > maxCount ? `${listed} and ${names.length - maxCount} more` : listed;
}
