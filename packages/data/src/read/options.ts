import { type Rules, rule } from "@tunekit/options";

/** "csv" is text with any separator, and "json" includes JSON Lines. */
export type TextFormat = "csv" | "json" | "libsvm";

/** The formats that only `readTable` reads. */
export type BinaryFormat = "xlsx" | "parquet";

/** A file format. */
export type Format = TextFormat | BinaryFormat;

/** The character between the integer and fractional parts of a number. */
export type DecimalMark = "." | ",";

/** Whether the day or the month comes first in a date such as 01/02/2024. */
export type DateOrder = "dmy" | "mdy";

/** How a file writes its cells. An omitted option is inferred from the file. */
export interface Notation {
  /** The character between cells. A space stands for any run of spaces. */
  separator?: string;
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

/** The options of `parseTable`. */
export interface ParseOptions extends Notation {
  /** The name of the table in messages, such as its file name. */
  name?: string;
  format?: TextFormat;
  /** The 1-based line of a CSV file that holds the column names; 0 if there is none. */
  headerLine?: number;
}

/** The options of `readTable`. */
export interface ReadOptions extends Omit<ParseOptions, "format"> {
  format?: Format;
  /** Any label of `TextDecoder`; default "utf-8". */
  encoding?: string;
  /** By default, true if the name ends in .gz. */
  gzip?: boolean;
  /** A workbook's sheet, by name or by position from 1. By default, the first that has cells. */
  sheet?: string | number;
}

const TEXT_FORMATS = ["csv", "json", "libsvm"] as const;

/** Creates the validation rules of {@link ParseOptions}. */
export function createParseRules(): Rules<ParseOptions> {
  return {
    name: rule.optional(rule.string()),
    format: rule.optional(rule.oneOf(TEXT_FORMATS)),
    separator: rule.optional(rule.oneOf([",", ";", "\t", "|", " ", ":", "^", "~"])),
    decimal: rule.optional(rule.oneOf([".", ","])),
    dateOrder: rule.optional(rule.oneOf(["dmy", "mdy"])),
    headerLine: rule.optional(rule.integer({ min: 0 })),
  };
}

/** Creates the validation rules of {@link ReadOptions}. */
export function createReadRules(): Rules<ReadOptions> {
  return {
    ...createParseRules(),
    format: rule.optional(rule.oneOf([...TEXT_FORMATS, "xlsx", "parquet"])),
    encoding: rule.optional(rule.string()),
    gzip: rule.optional(rule.boolean()),
    sheet: rule.optional<string | number>((value, where) =>
      typeof value === "string" ? value : rule.integer({ min: 1 })(value, where),
    ),
  };
}
