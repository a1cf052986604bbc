import type { TableOptions } from "@tunekit/auto";
import type { ReadOptions, Table } from "@tunekit/data";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ProgressCallbacks } from "./output/progress.js";

/** The flags that control how DATA is parsed. */
export type ReadFlags = Omit<ReadOptions, "name">;

/** The flags that `fit` and `compare` share. */
export interface TableFlags
  extends ReadFlags,
    Omit<TableOptions, "signal" | "classCosts" | keyof ProgressCallbacks> {
  classCost?: Record<string, number>;
  report?: string;
  json?: boolean;
}

const COLUMN_FLAGS = ["ignore", "categorical", "numeric", "text"] as const;

/** Parses a numeric flag. The library validates its range. */
export function parseNumber(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Expected a number.");
}

/** Parses a list with commas, which may be given more than once. */
export function parseNames(text: string, previous: string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  return [...previous, ...names.filter(Boolean)];
}

/** Collects the values of a repeatable column flag, for `resolveColumnFlags` to split. */
export function collectValues(text: string, previous: string[] = []): string[] {
  return [...previous, text];
}

/** Splits a list at its commas, except for those inside a column name of `table`. */
export function splitColumnNames(table: Table, text: string): string[] {
  const parts = parseNames(text);
  const names: string[] = [];
  while (parts.length > 0) {
    const lastIndex = parts.findLastIndex((_, i) => table.find(parts.slice(0, i + 1).join()));
    names.push(parts.splice(0, Math.max(0, lastIndex) + 1).join());
  }
  return names;
}

/** Returns `flags` with each list of columns split into the names of `table`. */
export function resolveColumnFlags<Flags extends Pick<TableFlags, (typeof COLUMN_FLAGS)[number]>>(
  table: Table,
  flags: Flags,
): Flags {
  const resolved = { ...flags };
  for (const key of COLUMN_FLAGS) {
    if (flags[key]) resolved[key] = flags[key].flatMap((text) => splitColumnNames(table, text));
  }
  return resolved;
}

/** Parses NAME=VALUE into a model's options. The value is JSON, or else plain text. */
export function parseSetting(text: string, previous: object = {}): Record<string, unknown> {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Expected NAME=VALUE, such as alpha=0.1.");
  const key = name.trim().replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  const isModelList = key === "machines" && value !== "precomputed" && !value.startsWith("[");
  return { ...previous, [key]: isModelList ? parseNames(value) : parseValue(value) };
}

/** Parses NAME=A,B into the unsplit lists of columns of each penalty group. */
export function parsePenaltyGroup(
  text: string,
  previous: [string, string][] = [],
): [string, string][] {
  const [, name, columns] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Expected NAME=A,B, such as clinical=age,sex.");
  return [...previous, [name, columns]];
}

/** Parses CLASS=N into the costs of classes. The class may contain "=". */
function parseClassCost(text: string, previous: object = {}): Record<string, number> {
  const [, label, cost] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (!label) throw new InvalidArgumentError("Expected CLASS=N, such as churn=9.");
  return { ...previous, [label]: parseNumber(cost) };
}

function parseValue(text: string): unknown {
  if (Number.isFinite(Number(text))) return Number(text);
  if (!/^([[{"]|(true|false)$)/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("The value is not valid JSON.");
  }
}

/** Reports a usage error for `--out --json`, where Commander would take "--json" as the value. */
export function checkFlagValues(command: Command, args: string[]): void {
  const findOption = (arg: string): Option | undefined =>
    command.options.find(({ long, short }) => arg === long || arg === short);
  for (const [index, arg] of args.entries()) {
    if (arg === "--") return;
    const next = args[index + 1] ?? "";
    const option = findOption(arg);
    if (option?.required && (next.startsWith("--") || findOption(next))) {
      command.error(
        `${arg} needs a value, but is followed by ${next}. If that is the value, write ${option.long}=${next}.`,
      );
    }
  }
}

/** Adds the flags of {@link ReadFlags}. */
export function addReadFlags(command: Command): Command {
  return command
    .optionsGroup("Reading DATA (rarely needed):")
    .addOption(
      new Option("--format <name>", "the kind of file").choices([
        "csv",
        "json",
        "libsvm",
        "xlsx",
        "parquet",
      ]),
    )
    .option(
      "--sheet <name>",
      "a workbook's sheet, by name or number (default: the first with cells)",
    )
    .option("--separator <character>", 'between cells, such as ";" or tab', (text) =>
      ["tab", "\\t"].includes(text) ? "\t" : text,
    )
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .addOption(
      new Option("--date-order <order>", "for dates like 01/02/2024").choices(["dmy", "mdy"]),
    )
    .option("--header-line <line>", "the line with the column names; 0 for none", parseNumber)
    .option("--encoding <name>", "such as windows-1252 or utf-16 (default: utf-8)")
    .option("--gzip", "gunzip it, though its name does not end in .gz");
}

/** Adds the flags of {@link TableFlags}. */
export function addTableFlags(command: Command): Command {
  command
    .option("--report <file>", "write an HTML page with plots")
    .option("--json", "print the result as JSON")
    .option("--seed <number>", "for splits and random draws (default: 0)", parseNumber)
    .option("--threads <count>", "threads to use (default: by estimated cost)", parseNumber)
    .optionsGroup("Columns:")
    .option("-t, --target <column>", "the column to predict; LIBSVM files need none")
    .addOption(
      new Option("--task <task>", "by default, detected from the target").choices([
        "regression",
        "classification",
      ]),
    )
    .option("--ignore <a,b>", "columns to leave out", collectValues)
    .option(
      "--categorical <a,b>",
      "columns of categories, even if written as numbers",
      collectValues,
    )
    .option(
      "--numeric <a,b>",
      "columns of numbers or dates; other cells count as missing",
      collectValues,
    )
    .option("--text <a,b>", "columns of free text or tag lists, if not detected", collectValues)
    .option("--groups <column>", "rows that share its value are never split up")
    .option("--time-column <column>", "dates or numbers; tune and score on later rows")
    .option("--weight-column <column>", "each row's weight in the fit and in the scores")
    .option("--events <column>", "1 if the target is the time of an event, 0 if it is censored")
    .option(
      "--max-categories <count>",
      "pool all but this many categories of a column (default: keep all)",
      parseNumber,
    )
    .optionsGroup("Classes:")
    .option(
      "--class-cost <class=n>",
      "missing this class costs n times any other error; repeatable",
      parseClassCost,
    )
    .option("--positive-class <class>", "the class for precision and recall (default: the rarer)");
  return addReadFlags(command);
}

/** Splits flags into {@link ReadFlags} and the rest. */
export function splitReadFlags<Flags extends ReadFlags>(
  flags: Flags,
): [ReadFlags, Omit<Flags, keyof ReadFlags>] {
  const { format, sheet, separator, decimal, dateOrder, headerLine, encoding, gzip, ...others } =
    flags;
  return [{ format, sheet, separator, decimal, dateOrder, headerLine, encoding, gzip }, others];
}
