// Infers, without the target, the properties of features that decide which columns are encoded.
import type { DenseMatrix } from "@tunekit/linalg";
import type { Feature } from "./feature.js";
import { estimateVarianceRatio, sumByCategory } from "./variance-ratio.js";

type TypedMatrix = DenseMatrix & { features: readonly Feature[] };

/** Standardized, the indicator of a rarer value exceeds 7, which makes its rows outliers. */
const MIN_VALUE_FRACTION = 0.02;
/** A category with more values identifies entities, such as customers, that a tree cannot isolate. */
const MIN_ENTITY_COUNT = 10;
/** The search for dependent numbers reads every column once for each of this many categories. */
const MAX_ENTITY_COLUMNS = 4;
const MAX_DEPENDENT_COLUMNS = 2;
/** A number depends on a category if 20% to 99% of its variance is between the categories. */
const VARIANCE_RATIO_RANGE = { min: 0.01, max: 4 };

function findDependentColumns(X: TypedMatrix, column: number): number[] {
  const { categoryCount = 0 } = X.features[column];
  const ratios = X.features.map(({ kind }, j) => {
    if (kind !== "number") return Infinity;
    const values = X.getColumn(j);
    // Subtracting any one value avoids cancellation in the sums of squares.
    const origin = values.find(Number.isFinite) ?? 0;
    const centered = values.map((value) => value - origin);
    return estimateVarianceRatio(sumByCategory(X.getColumn(column), categoryCount, centered));
  });
  return [...ratios.keys()]
    .filter((j) => ratios[j] > VARIANCE_RATIO_RANGE.min && ratios[j] < VARIANCE_RATIO_RANGE.max)
    .sort((a, b) => ratios[a] - ratios[b])
    .slice(0, MAX_DEPENDENT_COLUMNS);
}

function inferFeatures(X: TypedMatrix): readonly Feature[] {
  const entities = X.features
    .filter(({ categoryCount = 0 }) => categoryCount > MIN_ENTITY_COUNT)
    .sort((a, b) => (b.categoryCount ?? 0) - (a.categoryCount ?? 0))
    .slice(0, MAX_ENTITY_COLUMNS);
  return X.features.map((feature, column) => {
    const values = X.getColumn(column);
    const { categoryCount, hasMissing, hasRareValues, dependentColumns } = feature;
    if (!categoryCount)
      return { ...feature, hasMissing: hasMissing ?? values.includes(Number.NaN) };
    const isRare = (count: number): boolean => count < MIN_VALUE_FRACTION * X.rows;
    return {
      ...feature,
      hasRareValues:
        hasRareValues ?? sumByCategory(values, categoryCount, values).totals.some(isRare),
      dependentColumns:
        dependentColumns ?? (entities.includes(feature) ? findDependentColumns(X, column) : []),
    };
  });
}

const completed = new WeakMap<TypedMatrix, readonly Feature[]>();

/** Returns the features of X, with each property that has a default inferred from its rows. */
export function completeFeatures(X: TypedMatrix): readonly Feature[] {
  return completed.getOrInsertComputed(X, inferFeatures);
}
