import { type Dialect, hasValues, isValue } from "./rows.js";
import { Sample } from "./sample.js";

/** In order of priority among equal scores: commas and spaces often occur inside cells. */
export const SEPARATORS = ["\t", ";", "|", ","];
/** The separator of a single-column file: a control character that text does not contain. */
const NO_SEPARATOR = "\x1f";

/** A separator with this score splits most rows evenly, so the others are titles or broken rows. */
const MAJORITY = 0.5;

/** A line that starts with a cell in single quotes, before any double quote. */
const SINGLE_QUOTED_CELL = /^([^"]*\n)?'[^'"\n]*'[,;|\t\n]/;
const QUOTE_SAMPLE_LENGTH = 1000;
/** A header as R's `write.table` writes it. */
const QUOTED_NAMES = /^("[^"\n]*" )*"[^"\n]*"\n"[^"\n]*" /;

/** Returns the fraction of rows that split without error into the typical width, if above 1. */
function scoreSample({ width, typicalRows, contentRows }: Sample): number {
  return width > 1 ? typicalRows.filter((row) => !row.quoteError).length / contentRows.length : 0;
}

/** Whether spaces separate cells. They also separate words, so this needs numeric columns. */
function isSpaceSeparated(sample: Sample, otherScore: number): boolean {
  const score = scoreSample(sample);
  if (score === 1) return sample.typicalRows.some(hasValues);
  return score > otherScore && score >= MAJORITY && sample.valueColumns.length > 1;
}

function detectSeparator(text: string, quote: string, firstLine?: number): string {
  if (QUOTED_NAMES.test(text)) return " ";
  const createSample = (separator: string): Sample =>
    new Sample(text, { separator, quote }, firstLine);
  const lines = createSample(NO_SEPARATOR).contentRows;
  const [firstText, ...otherTexts] = lines.map(({ cells }) => cells[0]);
  // Under a single name, the commas of numbers such as 1,5 are decimal marks.
  const hasSeparator = (line: string): boolean => /[\t;|,]/.test(line) && !isValue(line);
  const hasOneName = !/[\t;|,]/.test(firstText) && !otherTexts.some(hasSeparator);
  if (hasOneName && otherTexts.every(isValue)) return NO_SEPARATOR;

  const separators = hasOneName ? [] : SEPARATORS.filter((separator) => text.includes(separator));
  const samples = separators.map(createSample);
  const scores = samples.map(scoreSample);
  const bestScore = Math.max(0, ...scores);
  // In a file with a broken row, the spaces after its separators can split it more evenly.
  const hasSpacedSeparators = bestScore >= MAJORITY && /[,;|]/.test(firstText);
  if (bestScore < 1 && !hasSpacedSeparators && isSpaceSeparated(createSample(" "), bestScore))
    return " ";
  if (bestScore > 0) return separators[scores.indexOf(bestScore)];
  // Invalid quoting can make every score 0. The separator that shows it lets the reader report it.
  return separators.find((_, k) => samples[k].rows.some((row) => row.quoteError)) ?? NO_SEPARATOR;
}

/** Detects the quote character, and the separator unless it is given, from the start of a file. */
export function detectDialect(text: string, separator?: string, firstLine?: number): Dialect {
  const quote = SINGLE_QUOTED_CELL.test(text.slice(0, QUOTE_SAMPLE_LENGTH)) ? "'" : '"';
  return { quote, separator: separator ?? detectSeparator(text, quote, firstLine) };
}
