/** Every decimal of this many significant digits survives a round trip through a double. */
export const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, k) =>
  Number(`1e${k}`),
);

const PLUS = 43;
const MINUS = 45;
const POINT = 46;
const LOWERCASE_E = 101;
export const COMMA = 44;
export const ZERO = 48;

/**
 * Parses `text.slice(start, end)` as a decimal such as -12.5 or 1e-3, exactly as `Number` does.
 * Returns NaN for anything else, including overflow. `mark` is the character code of the
 * decimal mark; a number with an exponent, or longer than `MAX_EXACT_DIGITS`, must use a point.
 *
 * A short number is the quotient of two exact doubles, so one division rounds it correctly
 * (Clinger, 1990).
 */
export function parsePlainNumber(text: string, start = 0, end = text.length, mark = POINT): number {
  if (start === end) return NaN;
  if (end - start > MAX_EXACT_DIGITS) return parseLongNumber(text.slice(start, end));
  const sign = text.charCodeAt(start);
  const firstDigit = start + +(sign === MINUS) + +(sign === PLUS);
  let significand = 0;
  let markIndex = -1;
  for (let i = firstDigit; i < end; i++) {
    const code = text.charCodeAt(i);
    if ((code - ZERO) >>> 0 <= 9) significand = 10 * significand + (code - ZERO);
    else if (code === mark && markIndex < 0) markIndex = i;
    else if ((code | 32) !== LOWERCASE_E) return NaN;
    else return parseLongNumber(text.slice(start, end));
  }
  const digitCount = end - firstDigit - +(markIndex >= 0);
  if (digitCount === 0) return NaN;
  const magnitude = markIndex < 0 ? significand : significand / POWERS_OF_TEN[end - markIndex - 1];
  return sign === MINUS ? -magnitude : magnitude;
}

/** Whether a character code is in the ASCII range of the signs, the point and the digits. */
function isNumberCharacter(code: number): boolean {
  return code >= PLUS && code <= ZERO + 9;
}

function parseLongNumber(text: string): number {
  // `Number` also accepts surrounding white space and the prefixes 0b, 0o and 0x.
  const isDecimal =
    isNumberCharacter(text.charCodeAt(0)) &&
    isNumberCharacter(text.charCodeAt(text.length - 1)) &&
    (isNumberCharacter(text.charCodeAt(1)) || (text.charCodeAt(1) | 32) === LOWERCASE_E);
  const value = isDecimal ? Number(text) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

/** Whether text is an integer that its numeric value would not identify: 007, or over 15 digits. */
export function isDigitCode(text: string): boolean {
  const isLossy =
    text.length > MAX_EXACT_DIGITS || (text.charCodeAt(0) === ZERO && text.length > 1);
  return isLossy && /^-?\d+$/.test(text);
}
