import { fstatSync, writeFileSync } from "node:fs";
import { toFileError } from "./files.js";

/** The library's options that are also flags. Its messages put them in backticks. */
const OPTION_PATTERN =
  /`(target|ignore|categorical|numeric|text|models|groups|timeColumn|weightColumn|events|classCosts|positiveClass|separator|decimal|dateOrder|headerLine|encoding|gzip|sheet)`/g;

/**
 * Formats each entry as one line, and replaces control characters, so that file contents cannot
 * inject terminal escape sequences.
 */
function joinLines(lines: string[]): string {
  return lines
    .map((line) => `${line.replace(/\s*\n\s*/g, " ").replace(/\p{Cc}/gu, "\uFFFD")}\n`)
    .join("");
}

/** Replaces the option names in a library message with the corresponding flags. */
function replaceOptionsWithFlags(message: string): string {
  const toKebabCase = (name: string): string => name.replace(/[A-Z]/g, "-$&").toLowerCase();
  return message.replace(
    OPTION_PATTERN,
    (_, name: string) => `--${toKebabCase(name === "classCosts" ? "classCost" : name)}`,
  );
}

/** Writes all of `text` to standard output, or throws. */
export function writeOutput(text: string): void {
  try {
    // On a regular file, process.stdout ignores a partial write; writeFileSync retries the remainder.
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    throw toFileError("write", "standard output", error);
  }
}

/** Writes results to standard output. */
export function printLines(lines: string[]): void {
  writeOutput(joinLines(lines));
}

/** Writes notes to standard error. */
export function printNotes(lines: readonly string[]): void {
  process.stderr.write(joinLines(lines.map(replaceOptionsWithFlags)));
}

/** A value as JSON text, with typed arrays as lists. */
export function toJson(value: unknown): string {
  const convertTypedArray = (_: string, item: unknown): unknown =>
    item instanceof Float64Array ? Array.from(item) : item;
  return `${JSON.stringify(value, convertTypedArray, 2)}\n`;
}

/** Reports an error on one line, and makes the exit status 1. */
export function reportError(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  printNotes([
    `tunekit: ${message.trim().replace(/^(fitTable|compare|evaluateModel|readTable|TableModel\.predict): /, "")}`,
  ]);
  process.exitCode = 1;
}
