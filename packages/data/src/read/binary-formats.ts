import { isTunekitError } from "@tunekit/linalg";
import { throwInputError } from "../errors.js";
import type { TableContents } from "../table.js";
import type { BinaryFormat, ReadOptions } from "./options.js";

interface BinaryReader {
  description: string;
  /** Matches the first bytes of a file, as Latin-1 text. */
  signature: RegExp;
  /** Imports the reader, so that its libraries load only for a file of its format. */
  load(): Promise<
    (name: string, bytes: Uint8Array, options: ReadOptions) => Promise<TableContents>
  >;
}

const BINARY_READERS: Record<BinaryFormat, BinaryReader> = {
  xlsx: {
    description: "an .xlsx workbook",
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are the ZIP signature.
    signature: /^PK\x03\x04/,
    load: async () => (await import("./read-workbook.js")).readWorkbook,
  },
  parquet: {
    description: "a Parquet file",
    // Binary metadata follows the signature; a CSV file may start with the gene name PAR1.
    signature: /^PAR1[^\t\n\r -~]/,
    load: async () => (await import("./read-parquet.js")).readParquet,
  },
};

/** The signature of the container of .xls workbooks, and of encrypted .xlsx ones. */
const COMPOUND_FILE = "\xD0\xCF\x11\xE0";
const SIGNATURE_LENGTH = 5;

/** Returns the binary format that `format` names or, if it is omitted, that `bytes` start like. */
export function detectBinaryFormat(
  name: string,
  bytes: Uint8Array,
  format?: string,
): BinaryFormat | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_LENGTH));
  if (start.startsWith(COMPOUND_FILE)) {
    const message =
      "it is an .xls workbook or has a password. Save it as .xlsx with no password, or as CSV.";
    throwInputError(name, message);
  }
  return (Object.keys(BINARY_READERS) as BinaryFormat[]).find((candidate) =>
    format ? candidate === format : BINARY_READERS[candidate].signature.test(start),
  );
}

/** Reads a binary file, and reports a failure of its library as an error in the file. */
export async function readBinary(
  name: string,
  bytes: Uint8Array,
  format: BinaryFormat,
  options: ReadOptions,
): Promise<TableContents> {
  const { description, load } = BINARY_READERS[format];
  const read = await load();
  try {
    return await read(name, bytes, options);
  } catch (error) {
    if (isTunekitError(error)) throw error;
    const reason = (error as Error).message;
    throwInputError(
      name,
      `it cannot be read as ${description}, and may be cut short or damaged (${reason}).`,
    );
  }
}
