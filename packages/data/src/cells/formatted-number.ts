import { parsePlainNumber } from "./plain-number.js";

/** A formatted number under each decimal mark; NaN where the text is invalid with it. */
export interface FormattedNumber {
  withPoint: number;
  withComma: number;
  /** A currency symbol, % or a word; empty if there is none. */
  unit: string;
}

/** No number, date or duration is longer, so free text skips the regular expressions. */
export const MAX_VALUE_LENGTH = 64;

/** Captures: sign, currency, sign, digits, exponent, trailing minus, unit. */
const NUMBER_PARTS =
  /^([+-]?) ?(\p{Sc}?) ?([+-]?)([\d.,](?:[\d.,' ]*[\d.,])?)(e[+-]?\d+)?(-?) ?(\p{Sc}|%|°?\p{L}[\p{L}/]{0,9}[23]?|°|)$/iu;
const DIGITS_AND_MARKS = /^\d[\d.,]*$/;
/** Part of a date, a time or a quarter (2024Q2), which is never a number with a unit. */
const DATE_FRAGMENT = /\d[-/:]\d|^\d{4} ?q\d$/i;

/** Digit groups have three digits, or two before the last group (Indian numbering). */
const DIGITS_WITH_POINT = /^(?:\d*|[1-9]\d{0,2}([,' ])(?:(?:\d{3}\1)*|(?:\d\d,)+)\d{3})(?:\.\d*)?$/;
const DIGITS_WITH_COMMA = /^(?:\d*|[1-9]\d{0,2}([.' ])(?:\d{3}\1)*\d{3})(?:,\d+)?$/;

function parseDigits(digits: string, power = "", sign = 1, unit = ""): FormattedNumber | undefined {
  const withPoint = DIGITS_WITH_POINT.test(digits)
    ? sign * parsePlainNumber(digits.replace(/[,' ]/g, "") + power)
    : NaN;
  const withComma = DIGITS_WITH_COMMA.test(digits)
    ? sign * parsePlainNumber(digits.replace(/[.' ]/g, "").replace(",", ".") + power)
    : NaN;
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) return undefined;
  return { withPoint, withComma, unit };
}

/** Whether text has a digit of any script, as every number and date does. */
export function hasDigit(text: string): boolean {
  return /\p{N}/u.test(text);
}

/** Parses formats such as 1,234.5, 1 234,5, (12), 12-, $12 and 12 kg. */
export function parseFormattedNumber(text: string): FormattedNumber | undefined {
  if (text.length > MAX_VALUE_LENGTH || /^[a-z]/i.test(text)) return undefined;
  if (DIGITS_AND_MARKS.test(text)) return parseDigits(text);
  if (DATE_FRAGMENT.test(text) || !hasDigit(text)) return undefined;
  const normalized = text.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'");
  const isParenthesized = normalized.startsWith("(") && normalized.endsWith(")");
  const match = NUMBER_PARTS.exec(isParenthesized ? normalized.slice(1, -1) : normalized);
  if (!match) return undefined;
  const [, outerSign, currency, innerSign, digits, exponent, trailingSign, suffix] = match;
  const signs = (isParenthesized ? "-" : "") + outerSign + innerSign + trailingSign;
  if (signs.length > 1 || /^(st|nd|rd|th)$/i.test(suffix)) return undefined;
  return parseDigits(digits, exponent, signs === "-" ? -1 : 1, currency + suffix);
}

/** Whether two units are equal, or one is a currency symbol and the other is empty. */
export function areUnitsCompatible(first: string, second: string): boolean {
  return first === second || /^\p{Sc}$/u.test(first + second);
}
