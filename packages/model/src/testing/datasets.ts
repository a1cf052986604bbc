import { Random } from "@tunekit/linalg";

/** A synthetic table and its targets. */
export interface Dataset<Target> {
  X: number[][];
  y: Target[];
}

/** The size and seed of a synthetic table. */
export interface DatasetOptions {
  rows: number;
  columns: number;
  seed?: number;
}

type SparseRegressionOptions = DatasetOptions &
  Partial<Record<"informative" | "noise" | "correlation", number>>;

/**
 * A linear signal on `informative` evenly spread columns, plus Gaussian noise of deviation `noise`.
 * Columns are standard normal, and each has `correlation` with the one before.
 */
export function sparseRegression({
  rows,
  columns,
  seed = 0,
  informative = Math.min(5, columns),
  noise = 1,
  correlation = 0,
}: SparseRegressionOptions): Dataset<number> & { coef: number[] } {
  const random = new Random(seed);
  const coef = new Array<number>(columns).fill(0);
  for (let k = 0; k < informative; k++) {
    coef[Math.floor((k * columns) / informative)] =
      (k % 2 ? -1 : 1) * (0.5 + 1.5 * random.uniform());
  }
  const innovationScale = Math.sqrt(1 - correlation ** 2);
  const X = Array.from({ length: rows }, () => {
    const row = [random.normal()];
    for (let j = 1; j < columns; j++)
      row.push(correlation * row[j - 1] + innovationScale * random.normal());
    return row;
  });
  const y = X.map((row) => row.reduce((sum, x, j) => sum + x * coef[j], noise * random.normal()));
  return { X, y, coef };
}

/** Friedman's first problem (1991): a smooth, non-linear signal in the first five of `columns`. */
export function friedman1({
  rows,
  columns,
  seed = 0,
  noise = 1,
}: DatasetOptions & { noise?: number }): Dataset<number> {
  const random = new Random(seed);
  const X = Array.from({ length: rows }, () =>
    Array.from({ length: columns }, () => random.uniform()),
  );
  const y = X.map(
    ([a, b, c, d, e]) =>
      10 * Math.sin(Math.PI * a * b) +
      20 * (c - 0.5) ** 2 +
      10 * d +
      5 * e +
      noise * random.normal(),
  );
  return { X, y };
}

/** One unit-variance Gaussian cluster per class. Centers differ by about `separation` per column. */
export function blobs({
  rows,
  columns,
  seed = 0,
  classes = 2,
  separation = 1.5,
}: DatasetOptions & { classes?: number; separation?: number }): Dataset<number> {
  const random = new Random(seed);
  const centers = Array.from({ length: classes }, () =>
    Array.from({ length: columns }, () => separation * Math.SQRT1_2 * random.normal()),
  );
  const y = Array.from({ length: rows }, (_, row) => row % classes);
  return { X: y.map((label) => centers[label].map((center) => center + random.normal())), y };
}
