import { formatValue } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { isSpreadsheetError } from "../cells/tokens.js";
import type { Column } from "../column.js";
import { formatNames, throwInputError } from "../errors.js";
import { checkLimit } from "../limits.js";
import { DEFAULT_TABLE_NAME, Table, type TableContents } from "../table.js";
import { detectBinaryFormat, readBinary } from "./binary-formats.js";
import { readCsv } from "./csv/read-csv.js";
import { decompressGzip } from "./decompress-gzip.js";
import {
  createParseRules,
  createReadRules,
  type Format,
  type Notation,
  type ParseOptions,
  type ReadOptions,
  type TextFormat,
} from "./options.js";
import { readJson } from "./read-json.js";
import { readLibsvm } from "./read-libsvm.js";
import { decodeText } from "./text.js";

type Source = Uint8Array | ArrayBuffer | Blob;

const READERS = { csv: readCsv, json: readJson, libsvm: readLibsvm };

/** Format detection reads this many characters of the file, and this many of a LIBSVM line. */
const SAMPLE_LENGTH = 65_536;
const LINE_SAMPLE_LENGTH = 500;
const JSON_START = /^\s*(\[\s*[{[\]]|\{\s*["}])/;
const DOCUMENT_START = /^\s*(<[!?]|<(html|head|body|meta|table|div|p|h1|svg)[\s>]|%PDF-|\{\\rtf)/i;
const LIBSVM_LINE =
  /^[ \t]*(([^\s:,;"#]+|[\d,]+)[ \t]+)?((qid|[+-]?\d+):[\d.eE+-]+([ \t]+|$))+(#.*)?$/;

function detectFormat(name: string, text: string): TextFormat {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (DOCUMENT_START.test(sample)) {
    const reason = "it is an HTML, XML, PDF or RTF document. Export its data as CSV.";
    throwInputError(name, `This is not a table: ${reason}`);
  }
  if (JSON_START.test(sample) || /\.(jsonl?|ndjson)(\.gz)?$/i.test(name)) return "json";
  if (/\.(libsvm|svm|svmlight)(\.gz)?$/i.test(name)) return "libsvm";
  // A comment or a lone number is valid in both CSV and LIBSVM.
  const line = sample.split("\n").find((line) => !/^(#.*|[\d.+-]*)$/.test(line.trim())) ?? "";
  const wholeFields = line.slice(0, LINE_SAMPLE_LENGTH).replace(/(?<=:\S+\s.*)\S+$/, "");
  return LIBSVM_LINE.test(wholeFields) ? "libsvm" : "csv";
}

function describeSpreadsheetErrors({ name, missingTokens }: Column): string[] {
  const errors = missingTokens.filter(isSpreadsheetError);
  return errors.length > 0
    ? [`In ${formatValue(name)}, read ${formatNames(errors)} as missing.`]
    : [];
}

function createTable(
  name: string,
  format: Format,
  contents: TableContents,
  { decimal, dateOrder }: Notation,
): Table {
  const notes = contents.notes.concat(contents.columns.flatMap(describeSpreadsheetErrors));
  return new Table(name, format, { ...contents, notes }, { decimal, dateOrder });
}

function parseText(name: string, rawText: string, options: ParseOptions): Table {
  // Concatenated files have a byte-order mark at the start of each part.
  const text = rawText
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "\n")
    .replace(/^\uFEFF+/, "")
    .replaceAll("\n\uFEFF", "\n");
  if (!/\S/.test(text)) throwInputError(name, "the file is empty.");
  const { format = detectFormat(name, text) } = options;
  return createTable(name, format, READERS[format](name, text, options), options);
}

/** Parses CSV, TSV, JSON records, JSON Lines or LIBSVM text. */
export function parseTable(text: string, options?: ParseOptions): Table {
  rule.string()(text, "parseTable: text");
  const resolved = readOptions("parseTable", options, createParseRules());
  const { name = DEFAULT_TABLE_NAME } = resolved;
  checkLimit(name, "bytes", text.length);
  return parseText(name, text, resolved);
}

/** Returns the bytes of `source`, without `instanceof`, which fails across realms. */
async function readBytes(name: string, source: Source): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const tag = Object.prototype.toString.call(source);
  if (tag.endsWith("ArrayBuffer]")) return new Uint8Array(source as ArrayBuffer);
  if (typeof (source as Blob)?.arrayBuffer !== "function") {
    const message = `expected bytes or a Blob, but got ${formatValue(source)}. parseTable takes text.`;
    throwInputError("readTable", message);
  }
  checkLimit(name, "bytes", (source as Blob).size);
  return new Uint8Array(await (source as Blob).arrayBuffer());
}

/** Reads a table from a file's bytes, or from a `Blob` or `File`. */
export async function readTable(source: Source, options?: ReadOptions): Promise<Table> {
  const resolved = readOptions("readTable", options, createReadRules());
  const {
    name = (source as File | undefined)?.name ?? DEFAULT_TABLE_NAME,
    gzip = /\.gz$/i.test(name),
    encoding = "utf-8",
  } = resolved;
  const fileBytes = await readBytes(name, source);
  checkLimit(name, "bytes", fileBytes.length);
  const bytes = gzip ? decompressGzip(name, fileBytes) : fileBytes;
  const format = detectBinaryFormat(name, bytes, resolved.format);
  if (resolved.sheet !== undefined && format !== "xlsx") {
    throwInputError(name, "`sheet` is set, but this is not an .xlsx workbook.");
  }
  if (!format) return parseText(name, decodeText(name, bytes, encoding), resolved as ParseOptions);
  return createTable(name, format, await readBinary(name, bytes, format, resolved), resolved);
}
