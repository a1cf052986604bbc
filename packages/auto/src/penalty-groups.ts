// Converts `penaltyGroups` in terms of a table's columns to one label per feature.
import type { Encoding, Table } from "@tunekit/data";
import { formatValue, isList, TunekitError } from "@tunekit/linalg";
import { rule } from "@tunekit/options";

/** The label of the columns that no named group lists. */
const DEFAULT_LABEL = "other";

/** The columns that `pattern` names. A "*" matches any text, unless a column has that exact name. */
function matchColumns(table: Table, columns: readonly string[], pattern: string): string[] {
  if (columns.includes(pattern)) return [pattern];
  if (!pattern.includes("*") || table.find(pattern)) return [table.column(pattern).name];
  const expression = new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`);
  const matches = columns.filter((name) => expression.test(name));
  if (matches.length > 0) return matches;
  throw new TunekitError(
    "invalid_option",
    `penaltyGroups: no feature column matches ${formatValue(pattern)}.`,
  );
}

/**
 * Resolves "columns" (a group per column) or lists of column names by group. Any other value of the
 * option is left for the model to validate.
 */
export function resolvePenaltyGroups(value: unknown, table: Table, encoding: Encoding): unknown {
  if (value !== "columns" && (typeof value !== "object" || value === null || isList(value)))
    return value;
  const sources = encoding.isIndexed
    ? encoding.featureNames
    : encoding.features.map(({ sourceColumn }) => sourceColumn as string);
  if (value === "columns") return sources;
  const columns = [...new Set(sources)];
  const labelByColumn = new Map<string, string>();
  for (const [label, patterns] of Object.entries(value as object)) {
    const names = rule
      .list(rule.string())(patterns, `penaltyGroups.${label}`)
      .flatMap((pattern) => matchColumns(table, columns, pattern));
    for (const name of names) {
      const first = labelByColumn.getOrInsert(name, label);
      if (first === label) continue;
      const message = `penaltyGroups: column ${formatValue(name)} is in both ${formatValue(first)} and ${formatValue(label)}.`;
      throw new TunekitError("invalid_option", message);
    }
  }
  return sources.map((name) => labelByColumn.get(name) ?? DEFAULT_LABEL);
}
