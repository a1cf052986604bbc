import { writeFileSync } from "node:fs";
import { writeCsv } from "@tunekit/data";
import { SPEED_COLUMNS } from "./format-speed-rows.js";

const MARKDOWN_MARKUP = /\*\*|`/g;

/**
 * Writes speed rows to the CSV file `path`, without Markdown markup. Each row is a section title
 * followed by the cells of `SPEED_COLUMNS`.
 */
export function writeSpeedCsv(path: string, rows: readonly string[][]): void {
  const columns = ["Section", ...SPEED_COLUMNS].map((name, columnIndex) => [
    name,
    rows.map((cells) => cells[columnIndex].replace(MARKDOWN_MARKUP, "")),
  ]);
  writeFileSync(path, writeCsv(Object.fromEntries(columns)));
}
