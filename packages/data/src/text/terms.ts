// Saved models store the hashes of terms, so a change in this file changes their predictions.

/** Scripts that are written without spaces between words. Each of their characters is a token. */
const UNSPACED =
  "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]";

const LETTER = `[[\\p{L}\\p{M}\\p{N}]--${UNSPACED}]`;

/** A word, or one character: of an unspaced script, an emoji, a currency sign, "!" or "?". */
const TOKEN = /* @__PURE__ */ new RegExp(`${LETTER}+|[${UNSPACED}\\p{ExtPict}\\p{Sc}!?]`, "gv");

/** Tokens that are joined by the punctuation of a code or an address, or one unspaced character. */
const WORD = /* @__PURE__ */ new RegExp(`${LETTER}+(?:[\\-_.:\\/@]+${LETTER}+)*|${UNSPACED}`, "gv");

/** Only this many leading characters are read, which bounds the time and memory of one cell. */
export const MAX_TEXT_LENGTH = 20_000;

/** Character n-grams of these lengths cover stems, affixes and misspellings. */
const MIN_NGRAM_LENGTH = 3;
const MAX_NGRAM_LENGTH = 5;
export const NGRAMS_PER_CHARACTER = MAX_NGRAM_LENGTH - MIN_NGRAM_LENGTH + 1;

/** Hashes have 30 bits, so that JavaScript engines store them unboxed in a `Set` or `Map`. */
export const HASH_COUNT = 2 ** 30;

/** The initial hashes, which differ so that a word does not collide with its own n-gram. */
const WORD_SEED = 1;
const NGRAM_SEED = 2;

/** Appends a value to a 32-bit hash, by Fibonacci hashing and an xorshift. */
function updateHash(hash: number, value: number): number {
  const product = Math.imul(hash + value, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x9e3779b1);
}

function hashToken(hash: number, token: string): number {
  for (let i = 0; i < token.length; i++) hash = updateHash(hash, token.charCodeAt(i));
  return hash;
}

/** Removes differences of Unicode form, letter case and white space. */
export function normalizeText(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH).normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
}

/** Splits a text for detection. Unlike its tokens, its words keep an address or a code in one piece. */
export function splitWords(text: string): string[] {
  return normalizeText(text).match(WORD) ?? [];
}

/**
 * Calls `visit` with the hash and the weight of each distinct term of a text: its tokens, its pairs
 * of adjacent tokens, and a pseudorandom `ngramFraction` of its character n-grams. The weights of
 * the token terms have a unit L2 norm, as do those of the n-grams. Terms that a model does not know
 * count in the norms, so new texts are scaled as the training texts were.
 */
export function forEachTerm(
  text: string,
  ngramFraction: number,
  visit: (hash: number, weight: number) => void,
): void {
  const normalized = ` ${normalizeText(text)} `;
  const tokenTerms = new Set<number>();
  let previous: number | undefined;
  for (const token of normalized.match(TOKEN) ?? []) {
    if (previous !== undefined) tokenTerms.add(hashToken(updateHash(previous, 0), token) >>> 2);
    previous = hashToken(WORD_SEED, token);
    tokenTerms.add(previous >>> 2);
  }
  const ngrams = new Set<number>();
  const hashLimit = ngramFraction * HASH_COUNT;
  for (let start = 0; start < normalized.length; start++) {
    const maxLength = Math.min(MAX_NGRAM_LENGTH, normalized.length - start);
    for (let length = 1, hash = NGRAM_SEED; length <= maxLength; length++) {
      hash = updateHash(hash, normalized.charCodeAt(start + length - 1));
      if (length >= MIN_NGRAM_LENGTH && hash >>> 2 < hashLimit) ngrams.add(hash >>> 2);
    }
  }
  for (const hash of tokenTerms) ngrams.delete(hash);
  for (const terms of [tokenTerms, ngrams]) {
    const weight = 1 / Math.sqrt(terms.size);
    for (const hash of terms) visit(hash, weight);
  }
}

/** Hashes a whole text, ignoring letter case and spacing. */
export function hashText(text: string): number {
  return hashToken(WORD_SEED, normalizeText(text)) >>> 2;
}
