import type { Comparison, TableFit } from "@tunekit/auto";
import { outlineReport, type ReportOptions } from "./compose.js";
import { renderPage } from "./html.js";

export { outlineReport, type ReportOptions } from "./compose.js";
export { renderPage, renderSections } from "./html.js";
export type { Outline, Section } from "./outline.js";
export { outlineEvaluation, outlineExplanation } from "./predictions.js";
export { REPORT_STYLE } from "./style.js";

/** Renders a fit or a comparison as one HTML page, with no scripts or requests. */
export async function renderReport(
  subject: TableFit | Comparison,
  options?: ReportOptions,
): Promise<string> {
  return renderPage(await outlineReport(subject, options));
}
