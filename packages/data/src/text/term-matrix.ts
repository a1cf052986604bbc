import { Random } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { forEachTerm, MAX_TEXT_LENGTH, NGRAMS_PER_CHARACTER } from "./terms.js";

/** The TF-IDF matrix of a sample of texts, with binary term frequencies, in compressed row form. */
export interface TermMatrix {
  /** The index of each row's text. */
  rows: Int32Array;
  rowStarts: Int32Array;
  /** Each stored value's column. */
  terms: Int32Array;
  /** The weights of `forEachTerm`. The solver applies the inverse document frequencies. */
  weights: Float32Array;
  /** Each column's hash, and its count of rows. */
  hashes: Int32Array;
  rowCounts: Int32Array;
  ngramFraction: number;
}

/** A term of one row cannot be validated, and most distinct terms are of that kind. */
const MIN_ROW_COUNT = 2;
/** The bound on the terms of one text: a token and a token pair per character, and its n-grams. */
const TERMS_PER_CHARACTER = 2 + NGRAMS_PER_CHARACTER;

/** Removes the terms of fewer than `MIN_ROW_COUNT` rows, in place. */
function* dropRareTerms(matrix: TermMatrix): Steps<TermMatrix> {
  const { rowStarts, terms, weights, hashes, rowCounts } = matrix;
  let termCount = 0;
  const newIndices = rowCounts.map((count) => (count < MIN_ROW_COUNT ? -1 : termCount++));
  for (let i = 1, k = 0, size = 0; i < rowStarts.length; i++) {
    for (; k < rowStarts[i]; k++) {
      if (newIndices[terms[k]] < 0) continue;
      weights[size] = weights[k];
      terms[size++] = newIndices[terms[k]];
    }
    rowStarts[i] = size;
    yield;
  }
  const isKept = (_: number, j: number): boolean => newIndices[j] >= 0;
  return { ...matrix, hashes: hashes.filter(isKept), rowCounts: rowCounts.filter(isKept) };
}

/**
 * Builds a matrix of about `maxValueCount` stored values at most. Character n-grams, which are
 * redundant, are thinned to half of that count; then rows are taken in random order until it is full.
 */
export function* buildTermMatrix(
  texts: readonly string[],
  maxValueCount: number,
  seed: number,
): Steps<TermMatrix> {
  const length = texts.reduce((sum, text) => sum + Math.min(text.length, MAX_TEXT_LENGTH) + 2, 0);
  const ngramFraction = Math.min(1, maxValueCount / 2 / (NGRAMS_PER_CHARACTER * length));
  const capacity = Math.min(maxValueCount, TERMS_PER_CHARACTER * length);
  const terms = new Int32Array(capacity);
  const weights = new Float32Array(capacity);
  const rowCounts = new Int32Array(capacity);
  const termByHash = new Map<number, number>();
  const order = new Random(seed).sample(texts.length);
  const rowStarts = [0];
  let size = 0;
  for (let i = 0; i < order.length && size < capacity; i++) {
    forEachTerm(texts[order[i]], ngramFraction, (hash, weight) => {
      if (size === capacity) return;
      terms[size] = termByHash.getOrInsert(hash, termByHash.size);
      rowCounts[terms[size]]++;
      weights[size++] = weight;
    });
    rowStarts.push(size);
    yield;
  }
  return yield* dropRareTerms({
    rows: order.subarray(0, rowStarts.length - 1),
    rowStarts: Int32Array.from(rowStarts),
    terms,
    weights,
    hashes: Int32Array.from(termByHash.keys()),
    rowCounts: rowCounts.subarray(0, termByHash.size),
    ngramFraction,
  });
}
