import { formatValue } from "@tunekit/linalg";
import { isDigitCode, parsePlainNumber } from "../cells/plain-number.js";
import { areBooleans, isMissingToken, parseBoolean } from "../cells/tokens.js";
import { type Column, formatFixed } from "../column.js";

/**
 * Normalizes a spelling, so that those of one category are equal. Codes of one or two characters,
 * such as the genotypes AA, Aa and aa, remain case-sensitive.
 */
export function getCategoryKey(text: string): string {
  const value = parsePlainNumber(text);
  if (!Number.isNaN(value)) return isDigitCode(text) ? text : String(value);
  const normalized = text
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L})\.$/u, "");
  return normalized.length > 2 || /^(no|ok)$/i.test(normalized)
    ? normalized.toLowerCase()
    : normalized;
}

/** The distinct spellings of a column's cells, and their frequencies in some rows. */
export interface ValueCounts {
  /** The first `missingEnd` are the spellings of a missing value, starting with "". */
  spellings: string[];
  missingEnd: number;
  /** For each row of the column, an index into `spellings`. */
  spellingIndices: Int32Array;
  counts: Int32Array;
  missingCount: number;
  /** The count of spellings that occur and are not missing. */
  distinctCount: number;
}

/** Counts each spelling in `rows`. A spreadsheet error is an ordinary value here. */
export function countValues(column: Column, rows: Int32Array): ValueCounts {
  const { numbers, codes, texts, missingTokens, fractionDigits, decimalMark } = column;
  const spellings = ["", ...missingTokens.filter(isMissingToken)];
  const missingEnd = spellings.length;
  for (const text of texts) spellings.push(text);
  const tokenIndices = missingTokens.map((token) =>
    isMissingToken(token) ? spellings.indexOf(token) : spellings.push(token) - 1,
  );
  const numberIndices = new Map<number | string, number>();
  const addSpelling = (key: number | string): number => spellings.push(String(key)) - 1;
  const spellingIndices = new Int32Array(numbers.length);
  for (let row = 0; row < numbers.length; row++) {
    const code = codes ? codes[row] : 0;
    if (code !== 0)
      spellingIndices[row] = code > 0 ? missingEnd + code - 1 : tokenIndices[-code - 1];
    else if (!Number.isNaN(numbers[row])) {
      const digits = fractionDigits?.[row];
      const key = digits ? formatFixed(numbers[row], digits, decimalMark) : numbers[row];
      spellingIndices[row] = numberIndices.getOrInsertComputed(key, addSpelling);
    }
  }
  const counts = new Int32Array(spellings.length);
  for (let i = 0; i < rows.length; i++) counts[spellingIndices[rows[i]]]++;
  const missingCount = counts.subarray(0, missingEnd).reduce((sum, count) => sum + count);
  const distinctCount = counts.subarray(missingEnd).reduce((sum, count) => sum + +(count > 0), 0);
  return { spellings, missingEnd, spellingIndices, counts, missingCount, distinctCount };
}

/** A category, labeled by its most frequent spelling. The label of missing cells is "". */
export interface Category {
  label: string;
  count: number;
}

/** The result of `groupCategories`. */
export interface CategoryGroups {
  /** In descending order of count. */
  categories: Category[];
  /** Returns the label of a row that was counted. */
  getLabel(row: number): string;
  isBoolean: boolean;
  /** An example of merged or similar spellings, and how missing-value tokens were read. */
  notes: string[];
}

/**
 * Whether numerals are codes, in which trailing zeros are significant (the diagnoses 250.1 and
 * 250.10): they occur among other text, or a fractional value has two spellings. Otherwise 7.0 is
 * 7.
 */
function areNumeralsCodes(labels: string[]): boolean {
  const values = labels.map((label) => parsePlainNumber(label));
  if (values.some(Number.isNaN)) return true;
  const fractional = values.filter((value) => !Number.isInteger(value));
  return new Set(fractional).size < fractional.length;
}

function compareByCount(a: Category, b: Category): number {
  return b.count - a.count || (a.label < b.label ? -1 : 1);
}

/** Merges equivalent spellings into categories. */
export function groupCategories(valueCounts: ValueCounts): CategoryGroups {
  const { spellings, missingEnd, spellingIndices, counts, missingCount } = valueCounts;
  const present = spellings
    .map((label, index) => ({ label, count: counts[index], index }))
    .filter(({ count, index }) => count > 0 && index >= missingEnd)
    .sort(compareByCount);
  const labels = present.map(({ label }) => label);
  const isBoolean = areBooleans(labels.map(getCategoryKey));
  const hasCodes = !isBoolean && areNumeralsCodes(labels);

  const categoriesByKey = new Map<string, Category>();
  const labelsByFoldedKey = new Map<string, string>();
  const groupedLabels = spellings.map(() => "");
  let mergeNote: string | undefined;
  for (const { label, count, index } of present) {
    const normalized = getCategoryKey(label);
    let key = isBoolean ? String(parseBoolean(normalized)) : normalized;
    if (hasCodes && !Number.isNaN(parsePlainNumber(label))) key = label;
    const category = categoriesByKey.getOrInsert(key, { label, count: 0 });
    const similarLabel = labelsByFoldedKey.getOrInsert(normalized.toLowerCase(), label);
    if (category.label.normalize() !== label.normalize()) {
      mergeNote ??= `${formatValue(label)} counts as ${formatValue(category.label)}`;
    } else if (category.count === 0 && similarLabel !== label) {
      mergeNote ??= `${formatValue(label)} and ${formatValue(similarLabel)} are kept apart`;
    }
    category.count += count;
    groupedLabels[index] = category.label;
  }
  const categories = [...categoriesByKey.values()];
  if (missingCount > 0) categories.push({ label: "", count: missingCount });
  const tokenNotes = spellings.flatMap((token, index) =>
    counts[index] > 0 && isMissingToken(token)
      ? `${formatValue(token)} is read as ${index < missingEnd ? "missing" : "a category"}`
      : [],
  );
  return {
    categories: categories.sort(compareByCount),
    getLabel: (row) => groupedLabels[spellingIndices[row]],
    isBoolean,
    notes: mergeNote ? [mergeNote, ...tokenNotes] : tokenNotes,
  };
}
