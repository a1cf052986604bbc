/** The category of a {@link TunekitError}, for programs that handle errors. */
export type ErrorCode =
  | "invalid_input"
  | "invalid_option"
  | "invalid_model"
  | "not_fitted"
  | "unsupported"
  | "too_large"
  | "wasm_unavailable"
  | "numerical"
  | "part_failed"
  | "worker_failed";

/** The error that every tunekit package throws. Its message names the parameter and the value. */
export class TunekitError extends Error {
  override readonly name = "TunekitError";
  readonly code: ErrorCode;
  /** For an error in a data file: the 1-based line or record number, if it is known. */
  declare readonly line?: number;
  /** For an error in a data file: the column's name, if it is known. */
  declare readonly column?: string;
  /** For a target outside a loss's domain: its index in y, its value, and what is valid. */
  declare readonly invalidTarget?: { row: number; value: number; expected: string };

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Tests for a {@link TunekitError}, including one from another copy of the package. */
export function isTunekitError(error: unknown): error is TunekitError {
  return (error as Error | undefined)?.name === "TunekitError";
}

/** Longer strings are truncated, so that a message fits on about one line. */
const MAX_STRING_LENGTH = 60;

/** Formats any value as a short single line, for an error message. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(
      value.length > MAX_STRING_LENGTH ? `${value.slice(0, MAX_STRING_LENGTH)}…` : value,
    );
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (isList(value)) return `a list of ${value.length}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Whether a value is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}
