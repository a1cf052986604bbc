import { TunekitError } from "@tunekit/linalg";

/** The maximum sizes of a file. Each is checked before memory of that size is allocated. */
export const LIMITS = Object.freeze({
  /** Bytes of text after decompression: slightly below V8's maximum string length. */
  bytes: 500_000_000,
  rows: 10_000_000,
  /** Named columns. */
  columns: 1_000_000,
  /** Rows times columns, or the stored values of a LIBSVM file. */
  cells: 150_000_000,
  /** The highest feature index of a LIBSVM file. */
  index: 100_000_000,
  /** The option `maxCategories`. */
  categories: 10_000,
});

/** Throws a `too_large` error if `size` exceeds a limit. `subject` has the form "sales.csv". */
export function checkLimit(subject: string, limit: keyof typeof LIMITS, size: number): void {
  if (size <= LIMITS[limit]) return;
  const message = `${subject} is past the limit of ${LIMITS[limit].toLocaleString("en")} ${limit}.`;
  throw new TunekitError("too_large", message);
}
