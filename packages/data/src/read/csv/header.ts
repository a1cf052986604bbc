import { parseDate } from "../../cells/date.js";
import { isMissingToken } from "../../cells/tokens.js";
import { countFilled, hasValues, isComment, isFilled, isValue, type Row } from "./rows.js";
import type { Sample } from "./sample.js";

/** A unit of measurement, or the name of an aggregate, as data loggers write below a header. */
const UNIT =
  /^([([].*[)\]]|[^\d<>]*[°%µ²³].*|\w{1,4}\/\w{1,4}(\^?\d)?|[kmch]?(s|m|g|v|w|wh|pa|hz|bar)|deg ?[cf]?|sec(onds)?|celsius|percent|volts?|rpm|ppm|lux|ts|rn|smp|avg|min|max|tot|std)$/i;

/** What a row of data holds in place of a number: a word for "unknown", or a bound such as <5. */
const PLACEHOLDER = /^([-–—.*]|unknown|missing|none|n\.?[ad]\.?|tbd|err(or)?|[<>≤≥].*|\d+\+)$/i;

function isPlaceholder(cell: string): boolean {
  return PLACEHOLDER.test(cell.trim()) || isMissingToken(cell.trim());
}

function hasDuplicateCells(row: Row): boolean {
  return new Set(row.cells.filter(isFilled)).size < countFilled(row);
}

function hasMostlyUnits(cells: string[]): boolean {
  return 2 * cells.filter((cell) => UNIT.test(cell.trim())).length >= cells.length;
}

/** Whether a row has no values, and has known units in the value columns or words only in those. */
export function isUnitsRow(row: Row, sample: Sample): boolean {
  // A row of dashes is a rule below the header, or says that the value columns have no units.
  const isDashes = countFilled(row) > 1 && /^[-=:\s]+$/.test(row.cells.join(""));
  if (isDashes && sample.valueColumns.length > 0) return true;
  if (hasValues(row) || sample.isDataRow(row) || sample.hasRecurringCell(row)) return false;
  const words = sample.valueColumns.map((j) => row.cells[j]?.trim()).filter(Boolean);
  if (words.every(isPlaceholder)) return false;
  // A single letter may be a category among numbers, as the size M is.
  if (words.length < 2) return words[0]?.length > 1 && UNIT.test(words[0]);
  return words.length === countFilled(row) || hasMostlyUnits(words);
}

/**
 * Whether the first cell of each row is a row name that has no cell in the header, as R writes it.
 * With commas the names must be quoted or count from 1, since an unquoted comma also adds a cell.
 */
export function hasRowNames(header: Row, sample: Sample): boolean {
  const { separator } = sample.dialect;
  const rows = sample.typicalRows.filter(({ line }) => line > header.line);
  if (header.cells.length !== sample.width - 1 || hasValues(header)) return false;
  if (!rows.some(({ cells }) => isFilled(cells[cells.length - 1]))) return false;
  const lines = sample.text.split("\n", header.line + 1);
  if (lines[header.line - 1][0] === '"' && lines[header.line]?.[0] === '"') return true;
  const names = rows.map(({ cells }) => cells[0].trim());
  // The space inside an unquoted timestamp adds a cell too.
  if (separator === " " && parseDate(names[0])) return false;
  // Numbering restarts where files are concatenated.
  const isCounter = names.every(
    (name, i) => name === "1" || Number(name) === Number(names[i - 1]) + 1,
  );
  if (isCounter && names[1] === "2") return true;
  return separator !== "," && new Set(names).size === names.length;
}

/** Returns the index of the header in `sample.rows`. */
export function findHeaderIndex(sample: Sample): number {
  const { rows, typicalRows, width } = sample;
  const maxFilled = Math.max(...typicalRows.map(countFilled));
  // The index column that pandas and R write has an empty name.
  const isFull = (row: Row): boolean =>
    countFilled(row) >= (maxFilled > 2 && !isFilled(row.cells[0]) ? maxFilled - 1 : maxFilled);
  const isNames = (row: Row): boolean => isFull(row) && !hasValues(row);
  const followsBlankLine = (i: number): boolean => i > 0 && rows[i]?.line > rows[i - 1].line + 1;

  // The usual case: rows of names between any metadata and the first row of data.
  const dataIndex = rows.findIndex((row) => sample.isDataRow(row));
  const candidates: number[] = [];
  for (let i = dataIndex - 1; i >= 0 && !hasValues(rows[i]); i--) {
    const isMetadata = /[:=]$/.test(rows[i].cells[0].trim()) || countFilled(rows[i]) > width;
    if (isNames(rows[i]) && !isMetadata && !sample.hasRecurringCell(rows[i])) candidates.unshift(i);
  }
  if (candidates.length > 0) {
    // Repeated cells are group names above the header.
    const preferred = candidates.filter((i) => !isComment(rows[i]) && !hasDuplicateCells(rows[i]));
    const afterBlankLine = preferred.findLast(
      (i) => followsBlankLine(i) && !followsBlankLine(i + 1),
    );
    // Above two value columns, the earlier candidates are key-value pairs.
    const lastNames = preferred.findLast(
      (i) => !hasMostlyUnits(rows[i].cells) && !rows[i].cells.some(isPlaceholder),
    );
    const afterMetadata = width === 2 && sample.valueColumns.length === 2 ? lastNames : undefined;
    return afterBlankLine ?? afterMetadata ?? preferred[0] ?? candidates[candidates.length - 1];
  }

  const fullIndex = rows.findIndex(
    (row) => isFull(row) && (row.cells.length === width || sample.contentRows.includes(row)),
  );
  const previous = rows[fullIndex - 1];
  if (previous && hasRowNames(previous, sample)) return fullIndex - 1;
  if (!hasValues(rows[fullIndex])) return fullIndex;
  // A header that leaves some columns unnamed.
  const isAdjacent = previous && !followsBlankLine(fullIndex) && !hasValues(previous);
  if (isAdjacent && 2 * countFilled(previous) >= maxFilled) return fullIndex - 1;
  // Metadata such as "Exported,2024-01-31" can resemble the data of a narrow table, but a blank
  // line follows it.
  const nextBlockIndex = rows.findIndex((_, i) => i > fullIndex && followsBlankLine(i));
  return nextBlockIndex >= 0 && isNames(rows[nextBlockIndex]) ? nextBlockIndex : fullIndex;
}

/** Whether a row has only numbers and dates, other than the default names 0, 1, 2, … of pandas. */
export function isAllValues({ cells }: Row): boolean {
  const isDefaultNames = cells.length > 2 && cells.every((cell, j) => cell === String(j));
  return !isDefaultNames && cells.filter(isFilled).every(isValue);
}
