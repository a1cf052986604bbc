// Tells free text and tag lists from categories and identifiers, by the words that their cells share.
import { range } from "@tunekit/linalg";
import type { Column } from "../column.js";
import { countValues } from "../convert/categories.js";
import { splitTags } from "./tags.js";
import { hashText, splitWords } from "./terms.js";

/** With more tags, a feature for each would swamp the other columns, so a sparse model scores them. */
const MAX_TAG_COUNT = 100;
/** The parts of this many distinct cells are enough to tell the kind of a column. */
const SAMPLE_SIZE = 2000;
/** A cell of text shares at least this many words with other cells, on average. */
const MIN_SHARED_PART_COUNT = 1.5;
/** A word of more than this fraction of the cells is a template, as in "Order number 17". */
const MAX_PART_FREQUENCY = 0.9;
/** A column is better taken as categories if under this fraction of new rows have a new value. */
const MIN_UNIQUE_FRACTION = 0.1;
/** With fewer distinct cells, too few words are shared to fit their coefficients. */
const MIN_TEXT_COUNT = 20;
/** Texts of this many rows become categories, up to a count that bounds the saved size. */
const MIN_FREQUENT_ROW_COUNT = 3;
const MAX_FREQUENT_TEXT_COUNT = 1000;

/** Counts the cells that each part (a word or a tag) occurs in. */
function countParts(cells: string[], split: (cell: string) => string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const cell of cells) {
    for (const part of new Set(split(cell))) counts.set(part, (counts.get(part) ?? 0) + 1);
  }
  return counts;
}

/** Whether cells are combinations of recurring parts, unlike identifiers and most categories. */
function sharesParts(counts: Map<string, number>, cellCount: number): boolean {
  const sharedCount = counts
    .values()
    .filter((count) => count > 1 && count <= MAX_PART_FREQUENCY * cellCount)
    .reduce((sum, count) => sum + count, 0);
  return sharedCount >= MIN_SHARED_PART_COUNT * cellCount;
}

/** The distinct cells of some rows, an evenly spaced sample of them, and the counts of rows. */
function summarizeCells(column: Column, rows: Int32Array) {
  const { spellings, missingEnd, counts, missingCount } = countValues(column, rows);
  const cells = spellings.filter((_, k) => k >= missingEnd && counts[k] > 0);
  const step = Math.ceil(cells.length / SAMPLE_SIZE);
  const sample = cells.filter((_, k) => k % step === 0);
  const uniqueCount = counts.subarray(missingEnd).filter((count) => count === 1).length;
  return { cells, sample, uniqueCount, missingCount };
}

/** Whether the cells combine few tags, so that there are more combinations than tags. */
function isTagList(sample: string[]): boolean {
  const counts = countParts(sample, splitTags);
  return (
    counts.size <= Math.min(MAX_TAG_COUNT, sample.length - 1) && sharesParts(counts, sample.length)
  );
}

/** Whether `rows` of a column hold tag lists or free text, provided that they are not dates. */
export function resemblesText(column: Column, rows: Int32Array): boolean {
  const { sample, uniqueCount, missingCount } = summarizeCells(column, rows);
  if (isTagList(sample)) return true;
  const isOpenEnded = uniqueCount >= MIN_UNIQUE_FRACTION * (rows.length - missingCount);
  if (!isOpenEnded || sample.length < MIN_TEXT_COUNT) return false;
  return sharesParts(countParts(sample, splitWords), sample.length);
}

/** Lists a column's tags, most frequent first, or returns `undefined` if it is not a tag list. */
export function listTags(column: Column, rows: Int32Array): string[] | undefined {
  const { cells, sample } = summarizeCells(column, rows);
  if (!isTagList(sample)) return undefined;
  const counts = [...countParts(cells, splitTags)].sort((a, b) => b[1] - a[1]);
  return counts.slice(0, MAX_TAG_COUNT).map(([tag]) => tag);
}

/** Hashes the texts that recur, if most of `rows` have one: such a column is partly a category. */
export function listFrequentTexts(column: Column, rows: Int32Array): Int32Array | undefined {
  const { spellings, missingEnd, counts } = countValues(column, rows);
  const frequent = range(counts.length)
    .filter((k) => k >= missingEnd && counts[k] >= MIN_FREQUENT_ROW_COUNT)
    .sort((a, b) => counts[b] - counts[a])
    .subarray(0, MAX_FREQUENT_TEXT_COUNT);
  const rowCount = frequent.reduce((sum, k) => sum + counts[k], 0);
  if (2 * rowCount < rows.length) return undefined;
  return Int32Array.from(new Set(frequent.map((k) => hashText(spellings[k]))));
}
