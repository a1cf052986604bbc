/** Formats rows as aligned lines. The columns whose indices are in `numeric` are right-aligned. */
export function formatGrid(rows: string[][], numeric: number[] = []): string[] {
  const widths = rows[0]?.map((_, j) => Math.max(...rows.map((row) => row[j].length)));
  const pad = (cell: string, j: number): string =>
    numeric.includes(j) ? cell.padStart(widths[j]) : cell.padEnd(widths[j]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** Formats a number to four significant digits, keeping all integer digits below 1e9. */
export function formatNumber(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e9 || (magnitude < 1e-4 && magnitude > 0)) return value.toExponential(3);
  return magnitude >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(4)));
}

/** Named numbers, such as "alpha = 0.1, rho = 0.5". */
export function formatValues(values: Record<string, number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} = ${formatNumber(value)}`)
    .join(", ");
}
