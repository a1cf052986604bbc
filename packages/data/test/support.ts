import { Encoding, parseTable } from "@tunekit/data";

/** Parses `text`, and encodes every column. */
export function encodeText(text, parseOptions = {}, columnOptions = {}) {
  const table = parseTable(text, parseOptions);
  const { encoding } = Encoding.learn(table, columnOptions);
  return { names: encoding.featureNames, rows: encoding.encode(table).X.toRows() };
}

/** Formats `cells` as a quoted column beside a constant one, which makes the separator unambiguous. */
export function formatColumnCsv(cells, separator = ",") {
  return `x${separator}k\n${cells.map((cell) => `"${cell}"${separator}1\n`).join("")}`;
}

/** Returns the first feature of each of `cells`. */
export function encodeCells(cells, { separator = ",", ...parseOptions } = {}) {
  return encodeText(formatColumnCsv(cells, separator), parseOptions).rows.map((row) => row[0]);
}
