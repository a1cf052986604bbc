/** The size of a chart's text, in pixels. */
export const FONT_SIZE = 12;

/** The approximate width of a character in ems. Text cannot be measured outside a browser. */
function estimateCharacterWidth(character: string): number {
  if (/[ijlt.,:;()' -]/.test(character)) return 0.34;
  if (/[mwMW%…]/.test(character) || character >= "\u2e80") return 1;
  return /[a-z]/.test(character) ? 0.58 : 0.68;
}

/** The approximate width of the widest of `texts`, in pixels. */
export function estimateTextWidth(...texts: string[]): number {
  const ems = texts.map((text) =>
    [...text].reduce((sum, character) => sum + estimateCharacterWidth(character), 0),
  );
  return Math.ceil(FONT_SIZE * Math.max(0, ...ems));
}

/**
 * Truncates a label to `maxLength` characters on one line. It removes the middle, since names
 * usually differ at their ends.
 */
export function truncateMiddle(label: unknown, maxLength: number): string {
  const text = String(label);
  const tail = Math.floor((maxLength - 1) / 2);
  const kept =
    text.length > maxLength
      ? `${text.slice(0, maxLength - 1 - tail)}…${text.slice(text.length - tail)}`
      : text;
  // XML has no way to write control characters or half a surrogate pair.
  return kept.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

/** Truncates a label to a width of about `pixels`. */
export function fitText(label: unknown, pixels: number): string {
  let text = truncateMiddle(label, Math.ceil((3 * pixels) / FONT_SIZE));
  while (text.length > 3 && estimateTextWidth(text) > pixels)
    text = truncateMiddle(label, text.length - 1);
  return text;
}

/** The number of characters that are kept before the first one at which two labels differ. */
const CONTEXT_LENGTH = 4;

/** The index of the first character that is not the same in all of `labels`, which must differ. */
function findFirstDifference([first, ...others]: string[]): number {
  let index = 0;
  while (others.every((label) => label[index] === first[index])) index++;
  return index;
}

/**
 * Truncates labels to a width of about `pixels`, and keeps different labels distinguishable: those
 * that {@link fitText} would make equal lose their common prefix instead.
 */
export function fitLabels(labels: readonly string[], pixels: number): string[] {
  const texts = new Map<string, string>();
  const assignTexts = (group: string[], start: number): void => {
    const truncate = (label: string): string =>
      fitText(start > 0 ? `…${label.slice(start)}` : label, pixels);
    for (const [text, members] of Map.groupBy(group, truncate)) {
      const difference = members.length > 1 ? findFirstDifference(members) : 0;
      const nextStart = difference - (difference - CONTEXT_LENGTH > start ? CONTEXT_LENGTH : 0);
      if (nextStart > start) assignTexts(members, nextStart);
      else for (const label of members) texts.set(label, text);
    }
  };
  assignTexts([...new Set(labels)], 0);
  return labels.map((label) => texts.get(label) as string);
}

/** Formats a number to `digits` significant digits, keeping all integer digits below 1e9. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  const text =
    size < 1e-3 || size >= 1e9
      ? Number(value.toPrecision(digits)).toExponential().replace("+", "")
      : value.toLocaleString("en", {
          maximumSignificantDigits: Math.max(digits, Math.floor(Math.log10(size)) + 1),
        });
  return text.replaceAll("-", "−");
}

/** A score to four digits, trailing zeros included, so that scores line up in a column. */
export function formatScore(score: number): string {
  const size = Math.abs(score);
  return size >= 1e-3 && size < 999.9
    ? score.toPrecision(4).replace("-", "−")
    : formatNumber(score);
}

/** Formats a fraction as a percentage. A fraction below 1 is never rounded up to 100%. */
export function formatPercent(fraction: number): string {
  return `${formatNumber(Math.min(100 * fraction, fraction < 1 ? 99.9 : 100), 3)}%`;
}
