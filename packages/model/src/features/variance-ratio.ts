/** The weighted sums of a variable over the rows of each category. */
export interface CategorySums {
  sums: Float64Array;
  totals: Float64Array;
  squareSum: number;
}

/** Sums `values` by the integer in `codes`, omitting rows in which either is NaN. */
export function sumByCategory(
  codes: Float64Array,
  categoryCount: number,
  values: Float64Array,
  weights?: Float64Array,
): CategorySums {
  const sums = new Float64Array(categoryCount);
  const totals = new Float64Array(categoryCount);
  let squareSum = 0;
  for (let row = 0; row < codes.length; row++) {
    if (Number.isNaN(codes[row] + values[row])) continue;
    const weight = weights ? weights[row] : 1;
    sums[codes[row]] += weight * values[row];
    totals[codes[row]] += weight;
    squareSum += weight * values[row] ** 2;
  }
  return { sums, totals, squareSum };
}

/**
 * Estimates the variance within categories divided by that between them, by one-way analysis of
 * variance. It is infinite if categories differ only by chance.
 */
export function estimateVarianceRatio({ sums, totals, squareSum }: CategorySums): number {
  let [total, sum, squaredTotals, explained, levelCount] = [0, 0, 0, 0, 0];
  for (let code = 0; code < totals.length; code++) {
    const weight = totals[code];
    if (!(weight > 0)) continue;
    total += weight;
    sum += sums[code];
    squaredTotals += weight ** 2;
    explained += sums[code] ** 2 / weight;
    levelCount++;
  }
  const within = Math.max(0, squareSum - explained) / (total - levelCount);
  const excess = explained - sum ** 2 / total - (levelCount - 1) * within;
  const between = excess / (total - squaredTotals / total);
  return levelCount > 1 && between > 0 && within >= 0 ? within / between : Infinity;
}
