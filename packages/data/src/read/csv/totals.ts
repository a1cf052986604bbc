// Finds rows of totals and subtotals, by their label and by recomputing their sums.
import { type Column, getCellText, isMissing, scatterTextValues } from "../../column.js";
import { parseNumberTexts } from "../../convert/numbers.js";

const TOTAL_WORD = "(sub-?|sous-)?tota(ls?|le|al)|sum|(zwischen|gesamt)?summe|gesamt(ergebnis)?";
/** The label of a total, such as "Grand Total". */
export const TOTAL_LABEL = new RegExp(`^(grand )?(${TOTAL_WORD})( g[eé]n[eé]ral)?\\s*:?$`, "i");
/** The same, possibly with the name of a group, as in Excel's "East Total". */
const SUBTOTAL_LABEL = new RegExp(`^(${TOTAL_WORD})( |:|$)|^.{1,40} (${TOTAL_WORD}):?$`, "i");
const AVERAGE_LABEL = /^(average|avg|mean|mittelwert|durchschnitt|moyenne):?$/i;

/** The relative error of a sum of terms that were rounded for display, and of an exact sum. */
const ROUNDED_TOLERANCE = 1e-3;
const EXACT_TOLERANCE = 1e-9;
/** Unlabeled sums with fewer nonzero terms than this, over all columns, may be a coincidence. */
const MIN_TERM_COUNT = 4;
/** So may integer sums below this. */
const MIN_INTEGER_TOTAL = 20;
/** The search for subtotals ends after this many candidates fail, so that it takes linear time. */
const MAX_FAILURE_COUNT = 4;

/** Returns a column's values under each decimal mark that can change them. */
function listCandidateValues(column: Column): Float64Array[] {
  if (column.texts.length === 0) return [column.numbers];
  const { first, second } = parseNumberTexts(column).candidates;
  return [first, second].map((values) => scatterTextValues(column, values, column.numbers));
}

/** Whether `row` is the first to hold its text in a column, or the first to be missing. */
function isFirstOccurrence(column: Column, row: number): boolean {
  const { numbers, codes } = column;
  if (codes?.[row]) return codes[row] > 0 && codes.indexOf(codes[row]) === row;
  return isMissing(column, row) && numbers.findIndex((_, i) => isMissing(column, i)) === row;
}

/** Finds the rows of a table that are sums of the rows above them. */
export class TotalsFinder {
  /** In increasing order. */
  readonly rows: number[] = [];
  /** The first row that is labeled as a total, but is not a sum; or a last row of averages. */
  unverified?: { row: number; label: string };
  readonly #columns: Column[];
  readonly #values: Float64Array[][];
  readonly #isTotals: Uint8Array;

  constructor(columns: Column[], rowCount: number) {
    this.#columns = columns;
    this.#values = columns.map(listCandidateValues);
    this.#isTotals = new Uint8Array(rowCount);
    const labels = new Map<number, string>();
    for (const { texts, codes = [] } of columns) {
      const isLabel = texts.map((text) => SUBTOTAL_LABEL.test(text));
      if (!isLabel.includes(true)) continue;
      for (const [row, code] of codes.entries())
        if (isLabel[code - 1]) labels.set(row, texts[code - 1]);
    }
    for (let row = 1, failureCount = 0; row < rowCount; row++) {
      const isCandidate =
        failureCount < MAX_FAILURE_COUNT && (labels.has(row) || isMissing(columns[0], row));
      if (!isCandidate && row < rowCount - 1) continue;
      // A subtotal covers the rows since the previous one, and a grand total covers all of them.
      const starts = this.rows.length > 0 ? [this.rows[this.rows.length - 1] + 1, 0] : [0];
      if (starts.some((start) => this.#hasSums(start, row, labels.has(row)))) {
        this.rows.push(row);
        this.#isTotals[row] = 1;
      } else failureCount++;
    }
    // An average is not recomputed, but it is reported too.
    const lastLabel = getCellText(columns[0], rowCount - 1);
    if (AVERAGE_LABEL.test(lastLabel) && isFirstOccurrence(columns[0], rowCount - 1)) {
      this.unverified = { row: rowCount - 1, label: lastLabel };
    }
    for (const [row, label] of labels) {
      if (!this.#isTotals[row] && (TOTAL_LABEL.test(label) || this.rows.length > 0))
        this.unverified ??= { row, label };
    }
  }

  /** Returns the count of nonzero terms from `start` if `values[row]` is their sum, or else 0. */
  #countTerms(values: Float64Array, start: number, row: number, tolerance: number): number {
    const total = values[row];
    let [sum, maxTerm, count] = [0, 0, 0];
    for (let i = start; i < row; i++) {
      if (!values[i] || this.#isTotals[i]) continue;
      sum += values[i];
      maxTerm = Math.max(maxTerm, Math.abs(values[i]));
      count++;
    }
    const limit = Math.abs(total) > maxTerm ? tolerance : EXACT_TOLERANCE;
    return Math.abs(sum / total - 1) < limit ? count : 0;
  }

  /** Whether most numbers in `row` are sums from `start`. In a last row "Total", one suffices. */
  #hasSums(start: number, row: number, isLabeled: boolean): boolean {
    const isLast = row === this.#isTotals.length - 1;
    const numeric = this.#values.filter((candidates) => candidates.some((values) => values[row]));
    const others = this.#columns.filter((_, j) => !this.#values[j].some((values) => values[row]));
    const newTexts = others
      .filter((column) => isLast && isFirstOccurrence(column, row))
      .map((column) => getCellText(column, row));
    const tolerance = isLabeled || newTexts.length > 0 ? ROUNDED_TOLERANCE : EXACT_TOLERANCE;
    const sums = numeric.flatMap((candidates) => {
      const counts = candidates.map((values) => this.#countTerms(values, start, row, tolerance));
      const k = counts.findIndex((count) => count > (isLabeled ? 0 : 1));
      return k < 0 ? [] : { total: candidates[k][row], count: counts[k] };
    });
    if (sums.length === 0) return false;
    if (row > 1 && newTexts.some((text) => TOTAL_LABEL.test(text))) return true;
    // pandas numbers its row of totals, so half is enough if the label is "All" or the first blank.
    const isMarked = newTexts.some((text) => /^(all)?$/i.test(text));
    if (2 * sums.length + +isMarked <= numeric.length) return false;
    const termCount = sums.reduce((sum, { count }) => sum + count, 0);
    if (isLabeled) return termCount > 1 || this.rows.length > 0;
    if (newTexts.includes("All") && sums.length === numeric.length) return true;
    return (
      termCount >= MIN_TERM_COUNT &&
      sums.some(({ count }) => count > 2) &&
      sums.some(({ total }) => !Number.isInteger(total) || Math.abs(total) >= MIN_INTEGER_TOTAL)
    );
  }
}
