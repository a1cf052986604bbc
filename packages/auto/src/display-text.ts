// Text that the command line, the report and the page share.
import type { ColumnSummary } from "@tunekit/data";
import type { Scores } from "./validation/scores.js";

/** The display name of each score. */
export const SCORE_NAMES: Record<keyof Scores, string> = {
  rmse: "RMSE",
  mae: "MAE",
  r2: "R²",
  discordance: "1 − concordance",
  concordance: "concordance",
  logLoss: "log loss",
  accuracy: "accuracy",
  auc: "AUC",
  precision: "precision",
  recall: "recall",
  prAuc: "PR-AUC",
};

const MISSING_TREATMENTS: Partial<Record<ColumnSummary["use"], string>> = {
  categories: "a category of their own",
  text: "taken as empty",
};

/** How a column was treated, such as "3 missing, filled with the median". Empty for plain numbers. */
export function describeColumn({ use, detail, missing }: ColumnSummary): string {
  const treatment = MISSING_TREATMENTS[use] ?? "filled with the median";
  const missingText = missing > 0 && use !== "left out" ? `${missing} missing, ${treatment}` : "";
  return [detail, missingText].filter(Boolean).join("; ");
}
