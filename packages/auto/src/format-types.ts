import type { Encoding } from "@tunekit/data";
import { TunekitError } from "@tunekit/linalg";
import type { TablePredictor } from "./table-predictor.js";

type InputColumn = Encoding["columns"][number];

/** A longer union is unreadable, and such a column usually gains values. */
const MAX_LITERAL_COUNT = 30;

/** A literal, as TypeScript source. Escapes keep a table's text from ending the string or the line. */
function formatLiteral(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\p{Cc}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function formatCellType(column: InputColumn): string {
  if (column.kind === "date") return "Date | string";
  if (column.kind === "duration") return "string";
  if (column.kind === "number") {
    if (column.unit) return "string";
    return column.isBoolean ? "number | boolean" : "number";
  }
  if (column.kind !== "categories") return "string";
  const labels = column.categories.filter(Boolean);
  const isNumeric = labels.every((label) => String(Number(label)) === label);
  if (labels.length > MAX_LITERAL_COUNT) return isNumeric ? "string | number" : "string";
  const literals = [...labels.map(formatLiteral), ...(isNumeric ? labels : [])];
  return [...literals, ...(column.isBoolean ? ["boolean"] : [])].join(" | ");
}

/** Formats TypeScript declarations of a model's input `Row` and of its `Prediction` for one row. */
export function formatTypes({ encoding, estimator }: TablePredictor): string {
  if (!encoding || encoding.isIndexed) {
    const message = "This model takes features by position, so its rows have no named fields.";
    throw new TunekitError("unsupported", message);
  }
  const fields = encoding.columns.map((column) => {
    const key = /^[a-z_$][\w$]*$/i.test(column.name) ? column.name : formatLiteral(column.name);
    return `  ${key}: ${formatCellType(column)} | null;\n`;
  });
  const prediction =
    estimator.task === "regression" ? "number" : estimator.classes.map(formatLiteral).join(" | ");
  return `export interface Row {\n${fields.join("")}}\n\nexport type Prediction = ${prediction};\n`;
}
