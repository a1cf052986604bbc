import { hasDigit, MAX_VALUE_LENGTH } from "./formatted-number.js";
import { ZERO } from "./plain-number.js";

/** Days since 1970-01-01 UTC under each date order; NaN under an order that makes it invalid. */
export interface ParsedDate {
  dmy: number;
  mdy: number;
  hasTwoDigitYear?: boolean;
}

export const MS_PER_DAY = 86_400_000;
/** POSIX `strptime` reads two-digit years as 1969 to 2068. */
export const POSIX_CENTURY_START = 1969;

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
/** A pattern for the three-letter abbreviation of any month. */
export const MONTH_PREFIX: string = MONTHS.map((name) => name.slice(0, 3)).join("|");
const WEEKDAY_PREFIX = "mon|tue|wed|thu|fri|sat|sun";
const WEEKDAY = new RegExp(`^(${WEEKDAY_PREFIX})[a-z]*,? `);
/** Starts with a letter, but not with a month, a weekday or a time such as T10:30. */
const NON_DATE_WORD = new RegExp(`^(?!${MONTH_PREFIX}|${WEEKDAY_PREFIX}|t\\d\\d?:)[a-z]`, "i");

const ISO_TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?Z?$/;
const COMPACT_TIMESTAMP = /^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)?/;
/** Captures: hour, minute, second, am or pm, offset hours, offset minutes. */
const TIME =
  /(?:^|,? |t)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(am|pm)? ?(?:z|utc|gmt)?(?: ?([+-]\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?|[a-z]+)\2(\d\d?)|[-/](\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_MONTH = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?)?([a-z]{3,9})[.,]?[ /-]?(\d{4}|\d\d)$/;
const MONTH_THEN_DAY = /^([a-z]{3,9})\.?[ /-](\d\d?)(?:st|nd|rd|th)?,?[ /-](\d{4}|\d\d)$/;
const ISO_WEEK = /^(\d{4})-?w(\d\d)(?:-?([1-7]))?$/;
const QUARTER = /^(\d{4})[ -]?q([1-4])$/;

/** Converts a calendar date to days since 1970, or NaN if it does not exist. January is month 0. */
function toEpochDays(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month, day);
  const isInMonth = day >= 1 && (day <= 28 || time < Date.UTC(year, month + 1));
  return year >= 1000 && month >= 0 && month < 12 && isInMonth ? time / MS_PER_DAY : NaN;
}

/** Converts a number such as 20240131 to days since 1970, or NaN unless it is a date of 1900 to 2099. */
export function parseCompactDate(value: number): number {
  if (!(Number.isInteger(value) && value >= 19e6 && value < 21e6)) return NaN;
  return toEpochDays(Math.floor(value / 1e4), (Math.floor(value / 100) % 100) - 1, value % 100);
}

/** Converts a local time to a fraction of a UTC day, or NaN if it does not exist. */
function toDayFraction(hour: number, minute: number, second: number, offsetMinutes = 0): number {
  if (hour > 24 || minute > 59 || second >= 61) return NaN;
  return (60 * (60 * hour + minute - offsetMinutes) + second) / 86_400;
}

/** Returns the UTC year of a date given in days since 1970. */
export function getYear(epochDays: number): number {
  return new Date(epochDays * MS_PER_DAY).getUTCFullYear();
}

/** The fast path for text that matches `ISO_TIMESTAMP`, whose fields are at fixed offsets. */
function parseIsoTimestamp(text: string): number {
  const readPair = (index: number): number =>
    10 * (text.charCodeAt(index) - ZERO) + text.charCodeAt(index + 1) - ZERO;
  const second = text.length > 20 ? Number.parseFloat(text.slice(17)) : readPair(17);
  const days = toEpochDays(100 * readPair(0) + readPair(2), readPair(5) - 1, readPair(8));
  return days + toDayFraction(readPair(11), readPair(14), second);
}

/** In ISO 8601, week 1 contains 4 January, and a week belongs to the year of its Thursday. */
function convertIsoWeek(year: number, week: number, weekday: number): number {
  const january4 = toEpochDays(year, 0, 4);
  const daysSinceMonday = (new Date(january4 * MS_PER_DAY).getUTCDay() + 6) % 7;
  const monday = january4 - daysSinceMonday + 7 * (week - 1);
  return getYear(monday + 3) === year ? monday + weekday - 1 : NaN;
}

function parseCalendarDate(text: string, centuryStart: number): ParsedDate | undefined {
  const createDate = (yearText: string, monthText: string, dayText = "1"): ParsedDate => {
    const hasTwoDigitYear = yearText.length === 2;
    const year = hasTwoDigitYear
      ? centuryStart + ((Number(yearText) + 100 - (centuryStart % 100)) % 100)
      : Number(yearText);
    const month =
      monthText.length > 2
        ? MONTHS.findIndex((name) => name.startsWith(monthText))
        : Number(monthText) - 1;
    const days = toEpochDays(year, month, Number(dayText));
    return { dmy: days, mdy: days, hasTwoDigitYear };
  };
  let match = YEAR_FIRST.exec(text);
  if (match) return createDate(match[1], match[3] ?? match[5], match[4]);
  match = MONTH_THEN_DAY.exec(text);
  if (match) return createDate(match[3], match[1], match[2]);
  match = DAY_THEN_MONTH.exec(text);
  // The 12 of "May 12" may be a day or a year.
  if (match && (match[1] || match[3].length === 4)) return createDate(match[3], match[2], match[1]);
  match = YEAR_LAST.exec(text);
  if (match) {
    const [, first, separator, second, year] = match;
    const dayFirst = createDate(year, second, first);
    // Dates with periods are always day first, and a short one such as 1.2.10 is a version number.
    if (separator === ".") return text.length < 8 ? undefined : dayFirst;
    return { ...dayFirst, mdy: createDate(year, first, second).mdy };
  }
  match = QUARTER.exec(text);
  if (match) return createDate(match[1], String(3 * Number(match[2]) - 2));
  match = ISO_WEEK.exec(text);
  if (!match) return undefined;
  const days = convertIsoWeek(Number(match[1]), Number(match[2]), Number(match[3] ?? 1));
  return { dmy: days, mdy: days };
}

/** Converts a match of `TIME` to a fraction of a UTC day. */
function convertTime(match: string[]): number {
  const [, hour, minute, second = "0", meridiem, offsetHour = "0", offsetMinute = "0"] = match;
  if (meridiem && Number(hour) > 12) return NaN;
  const hours = meridiem ? (Number(hour) % 12) + (meridiem === "pm" ? 12 : 0) : Number(hour);
  const offset = 60 * Number(offsetHour) + (offsetHour[0] === "-" ? -1 : 1) * Number(offsetMinute);
  return toDayFraction(hours, Number(minute), Number(second.replace(",", ".")), offset);
}

/**
 * Parses a date, a time of day or both. A time without an offset is UTC. A two-digit year falls in
 * the 100 years from `centuryStart`.
 */
export function parseDate(
  text: string,
  centuryStart = POSIX_CENTURY_START,
): ParsedDate | undefined {
  if (text.length > MAX_VALUE_LENGTH || NON_DATE_WORD.test(text) || !hasDigit(text))
    return undefined;
  if (ISO_TIMESTAMP.test(text)) {
    const days = parseIsoTimestamp(text);
    return Number.isNaN(days) ? undefined : { dmy: days, mdy: days };
  }
  const normalized = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(WEEKDAY, "")
    .replace(
      COMPACT_TIMESTAMP,
      (_, y, m, d, h, min, s = "00") => `${y}-${m}-${d}t${h}:${min}:${s}`,
    );
  const time = TIME.exec(normalized);
  const date =
    time?.index === 0
      ? { dmy: 0, mdy: 0 }
      : parseCalendarDate(normalized.slice(0, time?.index), centuryStart);
  if (!date) return undefined;
  const fraction = time ? convertTime(time) : 0;
  date.dmy += fraction;
  date.mdy += fraction;
  return Number.isNaN(date.dmy) && Number.isNaN(date.mdy) ? undefined : date;
}
