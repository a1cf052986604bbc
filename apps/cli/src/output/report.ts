import type { Comparison, TableFit } from "@tunekit/auto";
import { writeAtomically } from "./files.js";
import { printNotes } from "./terminal.js";

/** Writes the HTML report. The plots package is large, so it is imported lazily. */
export async function writeReport(
  path: string,
  subject: TableFit | Comparison,
  threads?: number,
): Promise<void> {
  const { renderReport } = await import("@tunekit/plots/report");
  await writeAtomically(path, await renderReport(subject, { threads }));
  printNotes([`Wrote the report to ${path}.`]);
}
