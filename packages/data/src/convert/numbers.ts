import {
  areUnitsCompatible,
  type FormattedNumber,
  parseFormattedNumber,
} from "../cells/formatted-number.js";
import { type Column, scatterTextValues } from "../column.js";
import { memoize } from "../memoize.js";
import type { DecimalMark } from "../read/options.js";
import type { Table } from "../table.js";
import {
  CandidateValues,
  type Conversion,
  createEvidenceCollector,
  selectConvention,
  type ValueFormat,
} from "./conversion.js";

const DECIMAL_MARKS = [".", ","] as const;

/** Returns the most frequent unit. Nonzero plain numbers count toward the empty unit. */
function findCommonUnit(column: Column, parsed: (FormattedNumber | undefined)[]): string {
  const { numbers, codes } = column;
  const counts = new Map([["", 0]]);
  for (let row = 0; row < numbers.length; row++) {
    const unit = numbers[row] ? "" : codes?.[row] ? parsed[codes[row] - 1]?.unit : undefined;
    if (unit !== undefined) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  }
  return counts.entries().reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** Parses a column's texts with a decimal point (`first`) and with a decimal comma (`second`). */
export const parseNumberTexts = memoize((column: Column) => {
  const parsed = column.texts.map(parseFormattedNumber);
  const unit = parsed.some((number) => number?.unit) ? findCommonUnit(column, parsed) : "";
  const candidates = new CandidateValues(parsed.length);
  for (let k = 0; k < parsed.length; k++) {
    const number = parsed[k];
    if (number && areUnitsCompatible(number.unit, unit)) {
      candidates.set(k, number.withPoint, number.withComma);
    } else candidates.set(k);
  }
  if (column.decimalMark) candidates.evidence |= 1 + DECIMAL_MARKS.indexOf(column.decimalMark);
  return { candidates, unit };
});

const collectDecimalEvidence = createEvidenceCollector(parseNumberTexts);

/** Infers the decimal mark of a column whose own cells do not show it. */
function inferDecimalMark(
  table: Table,
  hasAmbiguousComma: boolean,
  trainingMark?: DecimalMark,
): DecimalMark | undefined {
  const evidence = collectDecimalEvidence(table);
  if (evidence !== 0) return selectConvention(evidence, DECIMAL_MARKS);
  const { separator } = table.notation;
  if (separator === ",") return ".";
  // Locales with a decimal comma separate cells by semicolons, so there 1.234 remains ambiguous.
  return trainingMark ?? (hasAmbiguousComma || separator === ";" ? undefined : ".");
}

/**
 * Converts a column to numbers. The decimal mark, which decides cells such as 1,234, comes from the
 * `decimal` option, the column, the other columns, the separator or the training file, in that
 * order.
 */
export function convertToNumbers(table: Table, column: Column, training?: ValueFormat): Conversion {
  const { texts, numbers } = column;
  if (texts.length === 0) return { values: numbers, format: { decimal: column.decimalMark } };
  const { candidates, unit } = parseNumberTexts(column);
  const { evidence, ambiguousIndex: textIndex, first, second } = candidates;
  let decimal = table.notation.decimal ?? selectConvention(evidence, DECIMAL_MARKS);
  if (!decimal && evidence === 0 && textIndex >= 0) {
    const hasComma = texts.some((text, k) => candidates.isAmbiguous(k) && text.includes(","));
    decimal = inferDecimalMark(table, hasComma, training?.decimal);
  }
  const values = scatterTextValues(column, candidates.selectValues(decimal === ","), numbers);
  // Among numbers with a unit, a nonzero number without one has an unknown scale.
  if (!areUnitsCompatible(unit, "")) {
    for (let row = 0; row < values.length; row++) if (numbers[row]) values[row] = NaN;
  }
  const format = { decimal, unit: unit || undefined };
  if (decimal || textIndex < 0) return { values, format };
  const message = `may be ${first[textIndex]} or ${second[textIndex]}. Set \`decimal\` to "." or ",".`;
  return { values, format, ambiguity: { textIndex, message } };
}
