/** A dissimilarity between two rows. */
export interface Distance {
  readonly name?: string;
  /** Declares that it only tests coordinates for equality, so it suits labels and not probabilities. */
  readonly isCategorical?: boolean;
  /** Returns a finite, non-negative number. Callers reuse both arrays, so do not retain them. */
  between(a: ArrayLike<number>, b: ArrayLike<number>): number;
}
