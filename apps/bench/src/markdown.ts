/** Formats a Markdown table row, escaping pipes and showing an empty cell as a dash. */
export function formatTableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|") || "–").join(" | ")} |`;
}

/** Formats a section heading and its table's header rows. */
export function formatTableHeader(title: string, columns: readonly string[]): string {
  return `\n### ${title}\n\n${formatTableRow(columns)}\n${formatTableRow(columns.map(() => "---"))}`;
}

/** Formats a number with at most `digits` significant digits and thousands separators. */
export function formatNumber(value: number, digits = 3): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}

/** Formats a duration in µs, ms or s, according to its magnitude. */
export function formatDuration(seconds: number): string {
  if (seconds < 1e-3) return `${formatNumber(1e6 * seconds, 2)} µs`;
  return seconds < 1 ? `${formatNumber(1e3 * seconds)} ms` : `${formatNumber(seconds)} s`;
}

/** Formats a byte count as whole megabytes (10⁶ bytes). */
export function formatMegabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6).toLocaleString("en-US")} MB`;
}
