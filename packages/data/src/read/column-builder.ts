import { hasDigit } from "../cells/formatted-number.js";
import {
  COMMA,
  isDigitCode,
  MAX_EXACT_DIGITS,
  parsePlainNumber,
  ZERO,
} from "../cells/plain-number.js";
import { isLikelyCategory, isMissingToken, isSpreadsheetError } from "../cells/tokens.js";
import { type Column, formatFixed } from "../column.js";
import type { DecimalMark } from "./options.js";

/** A number whose point or comma may be a thousands separator, such as 1.234. */
const AMBIGUOUS_NUMBER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** A number that `formatFixed` reproduces exactly. */
const FIXED_NUMBER = /^-?(0|[1-9]\d*)[.,]\d+$/;

/** Whether an integer's spelling must be kept, in case it is a label: 007, or the seat 3E5. */
function mayBeCode(text: string): boolean {
  return isDigitCode(text) || (text.includes("E") && /^\d{1,3}E\d{1,2}$/.test(text));
}

/** Accumulates the cells of a column: parses plain numbers, and dictionary-encodes text. */
export class ColumnBuilder {
  readonly #numbers: Float64Array;
  readonly #texts: string[] = [];
  readonly #missingTokens: string[] = [];
  #codes?: Int32Array;
  #codeByText?: Map<string, number>;
  #fractionDigits?: Uint8Array;
  /** 1 in each row whose number is written like 12,5. */
  #commaMask?: Uint8Array;
  /** Whether some number shows unambiguously that the point, or the comma, is the decimal mark. */
  #hasDecimalPoint = false;
  #hasDecimalComma = false;

  /** Cells that are never set are missing. */
  constructor(capacity: number) {
    this.#numbers = new Float64Array(capacity).fill(NaN);
  }

  setNumber(row: number, value: number): void {
    this.#numbers[row] = value;
  }

  setText(row: number, text: string): void {
    if (this.#setPlainNumber(row, text) || text === "") return;
    if (this.#commaMask && this.#setCommaNumber(row, text)) return;
    const code = this.#codeByText?.get(text);
    if (code) this.#setCode(row, code);
    else if (text !== text.trim()) this.setText(row, text.trim());
    else if (!this.#setCommaNumber(row, text)) this.#setCode(row, this.#addToDictionary(text));
  }

  /** Returns the first `rowCount` cells. `decimalOption` is the caller's `decimal` option. */
  build(name: string, rowCount: number, decimalOption?: DecimalMark): Column {
    const hasOnlyDecimalCommas =
      this.#hasDecimalComma &&
      !this.#hasDecimalPoint &&
      decimalOption !== "." &&
      !this.#texts.some(hasDigit);
    if (!hasOnlyDecimalCommas) this.#convertCommaNumbersToText();
    this.#convertCategoryTokensToText();
    return {
      name,
      numbers: this.#numbers.subarray(0, rowCount),
      codes: this.#codes?.subarray(0, rowCount),
      texts: this.#texts,
      missingTokens: this.#missingTokens,
      fractionDigits: this.#fractionDigits?.subarray(0, rowCount),
      decimalMark: hasOnlyDecimalCommas ? "," : this.#hasDecimalPoint ? "." : undefined,
    };
  }

  /** Fails for a code such as 007 or 3E5, and for 1.234 until the column has shown a decimal point. */
  #setPlainNumber(row: number, text: string): boolean {
    const value = parsePlainNumber(text);
    if (Number.isNaN(value) || (Number.isInteger(value) && mayBeCode(text))) return false;
    if (!this.#hasDecimalPoint && text.includes(".")) {
      if (AMBIGUOUS_NUMBER.test(text)) return false;
      this.#hasDecimalPoint = true;
    }
    this.#numbers[row] = value;
    const hasTrailingZero = this.#hasDecimalPoint && text.charCodeAt(text.length - 1) === ZERO;
    if (hasTrailingZero && text.length <= MAX_EXACT_DIGITS && FIXED_NUMBER.test(text)) {
      this.#setFractionDigits(row, text.length - text.indexOf(".") - 1);
    }
    return true;
  }

  /** Stores 12,5 as a number provisionally, so that a column of them needs no dictionary. */
  #setCommaNumber(row: number, text: string): boolean {
    const commaIndex = text.indexOf(",");
    if (commaIndex < 0 || text.length > MAX_EXACT_DIGITS || !FIXED_NUMBER.test(text)) return false;
    this.#numbers[row] = parsePlainNumber(text, 0, text.length, COMMA);
    this.#setFractionDigits(row, text.length - commaIndex - 1);
    this.#commaMask ??= new Uint8Array(this.#numbers.length);
    this.#commaMask[row] = 1;
    this.#hasDecimalComma ||= !AMBIGUOUS_NUMBER.test(text);
    return true;
  }

  #setFractionDigits(row: number, count: number): void {
    this.#fractionDigits ??= new Uint8Array(this.#numbers.length);
    this.#fractionDigits[row] = count;
  }

  #setCode(row: number, code: number): void {
    this.#codes ??= new Int32Array(this.#numbers.length);
    this.#codes[row] = code;
  }

  #addToDictionary(text: string): number {
    const isMissing = isMissingToken(text) || isSpreadsheetError(text);
    const code = isMissing ? -this.#missingTokens.push(text) : this.#texts.push(text);
    this.#codeByText ??= new Map();
    this.#codeByText.set(text, code);
    return code;
  }

  /** Restores the text of each provisional number, for `convertToNumbers` to disambiguate. */
  #convertCommaNumbersToText(): void {
    const [mask, fractionDigits] = [this.#commaMask, this.#fractionDigits];
    if (!mask || !fractionDigits) return;
    for (let row = 0; row < mask.length; row++) {
      if (!mask[row]) continue;
      const text = formatFixed(this.#numbers[row], fractionDigits[row], ",");
      this.#setCode(row, this.#codeByText?.get(text) ?? this.#addToDictionary(text));
      this.#numbers[row] = NaN;
    }
  }

  /** Recodes a token such as NA as text where it is more likely a category. */
  #convertCategoryTokensToText(): void {
    for (const [k, token] of this.#missingTokens.entries()) {
      if (!isLikelyCategory(token, this.#texts)) continue;
      const textCode = this.#texts.push(token);
      this.#codes = this.#codes?.map((code) => (code === -k - 1 ? textCode : code));
    }
  }
}
