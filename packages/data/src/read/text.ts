import { formatValue, TunekitError } from "@tunekit/linalg";
import { throwInputError } from "../errors.js";

/** The count of leading bytes or characters that are checked for signs of a wrong encoding. */
const SAMPLE_LENGTH = 4096;
/** Signs of misdecoded UTF-16: alternating NULs, or a byte-swapped BOM or line feed. */
const MISDECODED = /\0[^\0]\0|[\uFFFE\u0A00]/;

function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    const message = `\`encoding\` is ${formatValue(encoding)}, which is not a known label. Give utf-8, windows-1252, utf-16le, utf-16be or another label of TextDecoder.`;
    throw new TunekitError("invalid_option", message);
  }
}

/** Explains why bytes are not text in `encoding`. */
function describeDecodingFailure(bytes: Uint8Array, encoding: string): string {
  const prefix = `it cannot be read as ${formatValue(encoding)} text.`;
  if (encoding.startsWith("utf-16")) {
    return `${prefix} If it is UTF-16, set \`encoding\` to ${encoding === "utf-16le" ? "utf-16be" : "utf-16le"}.`;
  }
  // Text has no control characters below the tab, unless it is UTF-16 with its byte-order mark.
  if (
    bytes[0] + bytes[1] !== 0xfe + 0xff &&
    bytes.subarray(0, SAMPLE_LENGTH).some((byte) => byte > 0 && byte < 9)
  ) {
    return "This is not a table: it holds binary data. Export it as CSV, or set `gzip` if it is compressed.";
  }
  return `${prefix} Save it as UTF-8 CSV, or set \`encoding\` to windows-1252, utf-16le or utf-16be.`;
}

/** Decodes a file. Invalid bytes are an error; no other encoding is tried. */
export function decodeText(name: string, bytes: Uint8Array, encoding: string): string {
  const decoder = createDecoder(encoding);
  try {
    const text = decoder.decode(bytes);
    if (!MISDECODED.test(text.slice(0, SAMPLE_LENGTH))) return text;
  } catch {
    // Reported below.
  }
  throwInputError(name, describeDecodingFailure(bytes, decoder.encoding));
}

/** Counts the occurrences of `character` in `text.slice(start, end)`. */
export function countOccurrences(
  text: string,
  character: string,
  start = 0,
  end = text.length,
): number {
  let count = 0;
  for (let index = start; index < end; index++, count++) {
    index = text.indexOf(character, index);
    if (index < 0 || index >= end) break;
  }
  return count;
}

/** Returns the index of the first line feed at or after `start`, or the length of the text. */
export function findLineEnd(text: string, start: number): number {
  const index = text.indexOf("\n", start);
  return index < 0 ? text.length : index;
}
