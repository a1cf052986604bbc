export const FEATURE_KINDS = ["number", "category", "periodic"] as const;

/** What the values of one column of a `FeatureMatrix` mean. */
export interface FeatureType {
  kind: (typeof FEATURE_KINDS)[number];
  /** For a category: its values are the integers in [0, categoryCount). */
  categoryCount?: number;
  /** For a periodic feature, such as a weekday: its values are in [0, period). */
  period?: number;
}

/** One column of a `FeatureMatrix`. */
export interface Feature extends FeatureType {
  name?: string;
  /** The name of the table column from which it is computed. */
  sourceColumn?: string;
  /** The name of each integer value of a category or a periodic feature. */
  labels?: readonly string[];
  /** Whether a number gets a missing-value indicator. By default, if it has NaN. */
  hasMissing?: boolean;
  /** Models with a linear trend get the values outside these bounds as a separate column. */
  inlierRange?: readonly [number, number];
  /** Whether some value of a category has few rows. By default, it is inferred. */
  hasRareValues?: boolean;
  /** The indices of the numbers that a category partly determines. By default, they are inferred. */
  dependentColumns?: readonly number[];
}
