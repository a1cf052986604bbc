import { getYear, POSIX_CENTURY_START, parseCompactDate, parseDate } from "../cells/date.js";
import { type Column, scatterTextValues } from "../column.js";
import { memoize } from "../memoize.js";
import type { Table } from "../table.js";
import {
  CandidateValues,
  type Conversion,
  createEvidenceCollector,
  selectConvention,
  type ValueFormat,
} from "./conversion.js";

const DATE_ORDERS = ["dmy", "mdy"] as const;

/** Two times without a date, such as 09:00-17:00, or an apparent UTC offset below −12 hours. */
const TIME_RANGE =
  /^\d\d?:\d\d ?([ap]m)? ?-|^[\d:]{7,8} ?-\d\d:\d\d$|:\d\d ?-(1[3-9]|2\d)(:?\d\d)?$/i;

/** Two-digit years that leave no longer gap than this may span more than a century. */
const MIN_YEAR_GAP = 5;
/** A column of two-digit years is assumed to be centered in the 100 years from this one. */
const EARLIEST_CENTER_YEAR = 1945;
/** Few dates fall in 1935 or 2035, so a gap that contains this year counts double. */
const UNLIKELY_YEAR = 35;

interface ParsedDates {
  /** The values with the day first, and with the month first. */
  candidates: CandidateValues;
  /** The distinct two-digit years, and the index of the first text that has one. */
  twoDigitYears: Set<number>;
  twoDigitIndex: number;
  /** The range of the other dates, in days since 1970. */
  minDays: number;
  maxDays: number;
}

function parseDates({ texts }: Column, centuryStart?: number, hasTimeOffsets = false): ParsedDates {
  const candidates = new CandidateValues(texts.length);
  const twoDigitYears = new Set<number>();
  let [twoDigitIndex, minDays, maxDays] = [-1, Infinity, -Infinity];
  for (let k = 0; k < texts.length; k++) {
    const date = parseDate(texts[k], centuryStart);
    if (!date || (!hasTimeOffsets && TIME_RANGE.test(texts[k]))) {
      candidates.set(k);
      continue;
    }
    candidates.set(k, date.dmy, date.mdy);
    const days = Number.isNaN(date.dmy) ? date.mdy : date.dmy;
    if (date.hasTwoDigitYear) {
      twoDigitYears.add(getYear(days) % 100);
      if (twoDigitIndex < 0) twoDigitIndex = k;
    } else {
      minDays = Math.min(minDays, days);
      maxDays = Math.max(maxDays, days);
    }
  }
  return { candidates, twoDigitYears, twoDigitIndex, minDays, maxDays };
}

const parseDatesByDefault = memoize((column: Column) => parseDates(column));
const collectOrderEvidence = createEvidenceCollector(parseDatesByDefault);

/**
 * Returns the start of the 100 years that are centered on a column's dates, or `null` if the dates
 * may span more. Two-digit years lie on a circle, which is cut at its longest gap.
 */
function inferCenturyStart({ twoDigitYears, minDays, maxDays }: ParsedDates): number | null {
  if (minDays <= maxDays) {
    const [firstYear, lastYear] = [getYear(minDays), getYear(maxDays)];
    return lastYear - firstYear < 100 ? Math.ceil((firstYear + lastYear) / 2) - 50 : null;
  }
  const years = [...twoDigitYears].sort((a, b) => a - b);
  let best = { score: 0, gapLength: 0, firstYear: 0 };
  for (const [i, firstYear] of years.entries()) {
    const gapLength = ((firstYear - (years.at(i - 1) as number) + 99) % 100) + 1;
    const containsUnlikelyYear = (firstYear - UNLIKELY_YEAR + 100) % 100 < gapLength;
    const score = containsUnlikelyYear ? 2 * gapLength : gapLength;
    if (score > best.score) best = { score, gapLength, firstYear };
  }
  if (best.score <= MIN_YEAR_GAP) return null;
  const center = Math.ceil(best.firstYear + (100 - best.gapLength) / 2);
  return EARLIEST_CENTER_YEAR + ((center + 100 - (EARLIEST_CENTER_YEAR % 100)) % 100) - 50;
}

/** Whether the first plain number in `rows` is a date such as 20240131. */
export function hasCompactDates({ numbers }: Column, rows: Int32Array): boolean {
  const row = rows.find((index) => !Number.isNaN(numbers[index]));
  return row !== undefined && !Number.isNaN(parseCompactDate(numbers[row]));
}

/**
 * Converts a column to days since 1970. The date order, which decides cells such as 01/02/2024,
 * comes from the `dateOrder` option, the column, the other columns or the training file, in that
 * order.
 */
export function convertToDates(table: Table, column: Column, training?: ValueFormat): Conversion {
  const parsed = parseDatesByDefault(column);
  const { centuryStart = inferCenturyStart(parsed), hasTimeOffsets } = training ?? {};
  const hasTwoDigitYears = parsed.twoDigitIndex >= 0;
  const { candidates } =
    hasTwoDigitYears || (hasTimeOffsets && parsed.candidates.hasUnparsed)
      ? parseDates(column, centuryStart ?? POSIX_CENTURY_START, hasTimeOffsets)
      : parsed;
  const { evidence, ambiguousIndex } = candidates;
  let dateOrder = table.notation.dateOrder ?? selectConvention(evidence, DATE_ORDERS);
  if (!dateOrder && evidence === 0 && ambiguousIndex >= 0) {
    dateOrder = selectConvention(collectOrderEvidence(table), DATE_ORDERS) ?? training?.dateOrder;
  }
  const textValues = candidates.selectValues(dateOrder === "mdy");
  const values = scatterTextValues(column, textValues, column.numbers.map(parseCompactDate));
  const conversion = { values, format: { dateOrder, centuryStart } };
  if (!dateOrder && ambiguousIndex >= 0) {
    const message = "may have the day or the month first. Set `dateOrder` to dmy or mdy.";
    return { ...conversion, ambiguity: { textIndex: ambiguousIndex, message } };
  }
  if (!hasTwoDigitYears) return conversion;
  if (centuryStart === null) {
    const message = "may be in either of two centuries. Write years with four digits.";
    return { ...conversion, ambiguity: { textIndex: parsed.twoDigitIndex, message } };
  }
  return { ...conversion, note: `two-digit years are ${centuryStart} to ${centuryStart + 99}` };
}
