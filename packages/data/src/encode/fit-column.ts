import { formatValue } from "@tunekit/linalg";
import { MS_PER_DAY } from "../cells/date.js";
import { type Column, findPresentRows, getCellText } from "../column.js";
import { type Category, countValues, groupCategories } from "../convert/categories.js";
import { checkUnambiguous } from "../convert/conversion.js";
import { formatCount } from "../errors.js";
import type { Table } from "../table.js";
import { listFrequentTexts, listTags } from "../text/detect-text.js";
import type { ColumnSpec } from "./column-features.js";
import type { ColumnOverride } from "./column-options.js";
import { selectDateParts } from "./date-parts.js";
import { convertToBestType, inferColumnType, type NumericColumn } from "./infer-column-type.js";
import type { NumericSpec } from "./numeric-encoder.js";
import { findInlierRange, findSentinels } from "./outliers.js";

/** How one column is encoded. */
export interface ColumnSummary {
  name: string;
  use: "number" | "date" | "categories" | "text" | "left out";
  /** Its category count, why it is left out, or how its cells are read; may be empty. */
  detail: string;
  /** The count of missing training cells. */
  missing: number;
}

/** A column's summary, and its encoding unless it is left out. */
export interface FittedColumn {
  spec?: ColumnSpec;
  summary: ColumnSummary;
}

/** A column of up to this many distinct values is no identifier, and has no calendar features. */
const LOW_CARDINALITY = 10;
/** Identifiers may repeat in this fraction of the rows, as when a house is sold twice. */
const MAX_DUPLICATE_FRACTION = 0.05;
/** If more of its cells than this are unique, a new row seldom has a known category. */
const MAX_UNIQUE_FRACTION = 2 / 3;
const IDENTIFIER_NAME =
  /^(id|index|#|№|row|obs|serial|row ?(id|names?)|((s[rl]?|serial|row|obs|record|line)[ ._]*)?n[or]\.?|(serial|row|record|line)[ ._]?num(ber)?|\.\.\.1|unnamed 1|unnamed: 0)$|[ _.-]id$/i;

function excludeColumn({ name }: Column, detail: string, missing = 0): FittedColumn {
  return { summary: { name, use: "left out", detail, missing } };
}

function joinNotes(...notes: (string | undefined)[]): string {
  return notes.filter(Boolean).join("; ");
}

/** Copies the values of `rows`, omitting NaN. */
function gatherPresentValues(values: Float64Array, rows: Int32Array): Float64Array {
  const present = new Float64Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (!Number.isNaN(values[rows[i]])) present[count++] = values[rows[i]];
  }
  return present.subarray(0, count);
}

/** Detects row numbers and keys, which leak the target in a sorted file. */
function isIdentifier(name: string, values: Float64Array): boolean {
  if (!IDENTIFIER_NAME.test(name.replace(/(?<=[a-z])(?=I[dD]$)/, " "))) return false;
  if (values.length <= LOW_CARDINALITY || !values.every(Number.isInteger)) return false;
  const duplicates = values.toSorted().filter((value, i, sorted) => value === sorted[i - 1]);
  return duplicates.length < MAX_DUPLICATE_FRACTION * values.length;
}

/** Describes how the first formatted cell is read, if there is one. */
export function describeExample(
  column: Column,
  { kind, values }: NumericColumn,
): string | undefined {
  const { codes, fractionDigits, decimalMark, texts } = column;
  if (texts.length === 0 && decimalMark !== "," && kind !== "date") return undefined;
  const row = values.findIndex(
    (value, i) =>
      Boolean(kind === "date" || codes?.[i] || (decimalMark === "," && fractionDigits?.[i])) &&
      !Number.isNaN(value) &&
      Number(getCellText(column, i)) !== value,
  );
  if (row < 0) return undefined;
  const text = getCellText(column, row);
  const value =
    kind === "date" ? new Date(values[row] * MS_PER_DAY).toISOString().slice(0, 10) : values[row];
  if (text === value) return undefined;
  return `${formatValue(text)} is read as ${value}${kind === "duration" ? " seconds" : ""}`;
}

function fitNumeric(
  column: Column,
  rows: Int32Array,
  numeric: NumericColumn,
  coerce: boolean,
): FittedColumn {
  const { name } = column;
  const { kind, format, note } = numeric;
  const values = gatherPresentValues(numeric.values, rows);
  const missing = rows.length - values.length;
  if (values.length === 0) return excludeColumn(column, "it has no values", missing);
  if (!coerce && kind === "number" && isIdentifier(name, values)) {
    return excludeColumn(column, "it looks like an identifier");
  }
  const spec: NumericSpec = { name, kind, ...format };
  const sentinels = kind === "date" || coerce ? [] : findSentinels(values);
  if (sentinels.length > 0) spec.sentinels = sentinels;
  const measured = spec.sentinels ? values.filter((value) => !sentinels.includes(value)) : values;
  if (!coerce) spec.inlierRange = findInlierRange(measured);
  if (missing > 0 || spec.sentinels) spec.hasMissing = true;
  const distinctDays = kind === "date" ? Float64Array.from(new Set(values)).sort() : undefined;
  if (distinctDays && distinctDays.length > LOW_CARDINALITY)
    spec.parts = selectDateParts(distinctDays);
  if (coerce) spec.coerce = true;
  if (kind === "number" && values.every((value) => value === 0 || value === 1))
    spec.isBoolean = true;
  const sentinelNotes = sentinels.map(
    (value) => `${value} is far from all other values, and is read as missing`,
  );
  const detail = joinNotes(describeExample(column, numeric), note, ...sentinelNotes);
  return { spec, summary: { name, use: kind === "date" ? "date" : "number", detail, missing } };
}

function fitCategorical(
  column: Column,
  rows: Int32Array,
  maxCategories: number,
  isExplicit: boolean,
  typeNote?: string,
): FittedColumn {
  const valueCounts = countValues(column, rows);
  const { missingCount: missing, distinctCount } = valueCounts;
  const presentCount = rows.length - missing;
  const uniqueCount = valueCounts.counts
    .subarray(valueCounts.missingEnd)
    .filter((count) => count === 1).length;
  if (
    !isExplicit &&
    distinctCount > LOW_CARDINALITY &&
    uniqueCount > MAX_UNIQUE_FRACTION * presentCount
  ) {
    const reason = `it looks like an identifier (${distinctCount} distinct values)`;
    return excludeColumn(column, joinNotes(reason, typeNote), missing);
  }
  const { categories, isBoolean, notes } = groupCategories(valueCounts);
  const cardinality = categories.length - (missing > 0 ? 1 : 0);
  if (categories.length < 2) {
    const reason = cardinality ? "it has a single value" : "it has no values";
    return excludeColumn(column, reason, missing);
  }
  const encoded: (Category | { label: null; count: number })[] = categories.slice(0, maxCategories);
  const pooled = categories.slice(encoded.length);
  const pooledRowCount = pooled.reduce((sum, { count }) => sum + count, 0);
  if (pooled.length > 0) encoded.push({ label: null, count: pooledRowCount });
  const { name } = column;
  const poolNote = pooled.length > 0 ? `the rarest ${pooled.length} are pooled` : "";
  const countNote = cardinality === 1 ? "1 value" : `${cardinality} values`;
  const detail = joinNotes(countNote, poolNote, typeNote, ...notes);
  return {
    spec: {
      name,
      kind: "categories",
      categories: encoded.map(({ label }) => label),
      isBoolean: isBoolean || undefined,
      // If most training rows are pooled or unique, a column with no known category is plausible.
      requiresKnownCategory:
        2 * Math.max(pooledRowCount, cardinality > LOW_CARDINALITY ? uniqueCount : 0) <=
        presentCount,
    },
    summary: { name, use: "categories", detail, missing },
  };
}

/** Encodes tag lists, or free text, whose spec `fitTextModels` completes. */
function fitText(column: Column, rows: Int32Array): FittedColumn {
  const { name } = column;
  const tags = listTags(column, rows);
  const detail = tags ? `lists of ${formatCount(tags.length, "tag")}` : "scored by its words";
  const missing = rows.length - findPresentRows(column, rows).length;
  const spec: ColumnSpec = tags
    ? { name, kind: "tags", tags }
    : { name, kind: "text", frequentTexts: listFrequentTexts(column, rows) };
  return { spec, summary: { name, use: "text", detail, missing } };
}

/** Fits the encoding of one column to `rows`. */
export function fitColumn(
  table: Table,
  column: Column,
  rows: Int32Array,
  override: ColumnOverride | undefined,
  maxCategories: number,
): FittedColumn {
  if (override === "ignore") return excludeColumn(column, "as asked");
  if (override === "categorical") return fitCategorical(column, rows, maxCategories, true);
  if (override === "text") return fitText(column, rows);
  if (override === "numeric") {
    const numeric = convertToBestType(table, column, rows);
    checkUnambiguous(table, column, numeric);
    return fitNumeric(column, rows, numeric, true);
  }
  if (column.sparse) {
    const count = column.sparse.rows.length;
    const reason = `it has only ${formatCount(count, "value")}, in a table of many such columns`;
    return excludeColumn(column, reason, Math.max(0, rows.length - count));
  }
  const inferred = inferColumnType(table, column, rows);
  return inferred.kind === "text"
    ? fitCategorical(column, rows, maxCategories, false, inferred.note)
    : fitNumeric(column, rows, inferred, false);
}
