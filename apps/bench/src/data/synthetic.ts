import { DenseMatrix, Random, range, SparseMatrix } from "@tunekit/linalg";
import { blobs, friedman1, sparseRegression } from "@tunekit/model/testing";
import { createDataset, type Dataset, type Samples } from "./dataset.js";

/** Generates a seeded synthetic sample of `rows` × `columns`. */
export type SampleGenerator = (rows: number, columns: number, seed: number) => Samples;

/** The command-line options that affect generated data. `tiny` selects a smoke-test size. */
export interface DataOptions {
  seed: number;
  tiny?: boolean;
}

/** Returns a factory for a dataset of `rows` × `columns`, with `testRows` additional test rows. */
export function defineDataset(
  generate: SampleGenerator,
  rows: number,
  columns: number,
  testRows = 0,
): (options: DataOptions) => Dataset {
  return ({ seed, tiny }) => {
    const [n, p, m] = tiny
      ? [60, Math.min(columns, 10), Math.min(testRows, 20)]
      : [rows, columns, testRows];
    const samples = generate(n + m, p, seed);
    if (m === 0) return createDataset(samples, seed);
    return createDataset(samples, seed, range(n), range(n + m).subarray(n));
  };
}

function toSamples({ X, y }: { X: number[][]; y: number[] }): Samples {
  return { X: DenseMatrix.fromRows(X), y: Float64Array.from(y) };
}

/**
 * Linear regression with at most 20 informative features, and correlation 0.6 between adjacent
 * features. The noise scales with the signal, as √informative.
 */
export const generateCorrelated: SampleGenerator = (rows, columns, seed) => {
  const informative = Math.min(20, Math.ceil(columns / 2));
  const noise = 0.45 * Math.sqrt(informative);
  return toSamples(sparseRegression({ rows, columns, seed, informative, noise, correlation: 0.6 }));
};

/**
 * Low-noise linear regression with 50 informative features, and correlation 0.9 between adjacent
 * features. With more columns than rows, the optimal Lasso nearly interpolates.
 */
export const generateHighlyCorrelated: SampleGenerator = (rows, columns, seed) => {
  const informative = Math.min(50, columns);
  return toSamples(
    sparseRegression({ rows, columns, seed, informative, noise: 0.3, correlation: 0.9 }),
  );
};

/** The correlation of adjacent features, the most informative features, and the signal-to-noise ratio. */
export type LinearDesign = Record<"correlation" | "informative" | "signalToNoise", number>;

/** The mean square of the effects that `sparseRegression` draws. */
const MEAN_SQUARED_EFFECT = 1.75;

/** Sparse linear regression in which at most half of the features are informative. */
export function createLinearGenerator({
  correlation,
  signalToNoise,
  ...design
}: LinearDesign): SampleGenerator {
  return (rows, columns, seed) => {
    const informative = Math.min(design.informative, Math.ceil(columns / 2));
    const noise = Math.sqrt((MEAN_SQUARED_EFFECT * informative) / signalToNoise);
    return toSamples(sparseRegression({ rows, columns, seed, informative, noise, correlation }));
  };
}

/** The Friedman #1 nonlinear regression problem. */
export const generateFriedman: SampleGenerator = (rows, columns, seed) =>
  toSamples(friedman1({ rows, columns, seed }));

/**
 * Overlapping Gaussian classes. The separation scales as 1/√columns to keep the overlap similar.
 */
export function createBlobGenerator(classes: number): SampleGenerator {
  return (rows, columns, seed) => {
    const separation = 3 / Math.sqrt(columns);
    return {
      ...toSamples(blobs({ rows, columns, seed, classes, separation })),
      isClassification: true,
    };
  };
}

/**
 * Converts a regression generator to binary classification by thresholding at the median target.
 */
export function binarizeTarget(generate: SampleGenerator): SampleGenerator {
  return (rows, columns, seed) => {
    const { y, ...features } = generate(rows, columns, seed);
    const median = y.toSorted()[rows >> 1];
    return { ...features, y: y.map((value) => Number(value >= median)), isClassification: true };
  };
}

/** Simulated base-learner predictions for Friedman #1. `inputs` holds the original features. */
export const generatePredictions: SampleGenerator = (rows, learnerCount, seed) => {
  const { X: inputs, y: signal } = toSamples(friedman1({ rows, columns: 10, seed, noise: 0 }));
  const random = new Random(seed + 1);
  const columns = Array.from({ length: learnerCount }, (_, k) =>
    // Learner k is shrunk toward the target mean (about 14), is biased along feature k, and has
    // independent noise that grows with k.
    signal.map(
      (value, i) =>
        value -
        0.05 * k * (value - 14) +
        4 * (inputs.get(i, k) - 0.5) +
        (0.6 + 0.3 * k) * random.normal(),
    ),
  );
  const y = signal.map((value) => value + random.normal());
  return { X: DenseMatrix.fromColumns(columns), y, inputs };
};

/**
 * Simulated binary votes of base learners: their predictions thresholded at the target mean, 14.4.
 */
export const generateVotes: SampleGenerator = (rows, learnerCount, seed) => {
  const { X, y } = binarizeTarget(generatePredictions)(rows, learnerCount, seed);
  const values = X.values.map((value) => Number(value > 14.4));
  return { X: new DenseMatrix({ rows, columns: learnerCount, values }), y, isClassification: true };
};

/**
 * Sparse bag-of-words regression. Each row has `termsPerRow` distinct terms with Zipf-distributed
 * frequencies, and unit L2 norm. A fraction of the 2,000 most frequent terms is informative.
 */
export function createTextGenerator(
  termsPerRow: number,
  { informativeFraction = 0.1, noise = 0.5 } = {},
): SampleGenerator {
  return (rows, columns, seed) => {
    const random = new Random(seed);
    const nonzerosPerRow = Math.min(termsPerRow, columns >> 1);
    const indices = new Int32Array(rows * nonzerosPerRow);
    const values = new Float64Array(rows * nonzerosPerRow);
    for (let offset = 0; offset < indices.length; offset += nonzerosPerRow) {
      const terms = new Set<number>();
      while (terms.size < nonzerosPerRow)
        terms.add(Math.floor((columns + 1) ** random.uniform()) - 1);
      indices.set(Int32Array.from(terms).sort(), offset);
      // The weight grows with the logarithm of the term's rank, like inverse document frequency.
      const drawWeight = (term: number): number => Math.log(2 + term) * (0.5 + random.uniform());
      const weights = Array.from(indices.subarray(offset, offset + nonzerosPerRow), drawWeight);
      const norm = Math.hypot(...weights);
      values.set(
        weights.map((value) => value / norm),
        offset,
      );
    }
    const columnStarts = range(rows + 1).map((row) => row * nonzerosPerRow);
    const documents = { rows: columns, columns: rows, columnStarts, rowIndices: indices, values };
    const X = new SparseMatrix(documents).transpose();
    const coef = new Float64Array(columns);
    const frequentTermCount = Math.min(columns, 2000);
    for (const term of random.sample(
      frequentTermCount,
      Math.ceil(informativeFraction * frequentTermCount),
    ))
      coef[term] = 5 * random.normal();
    return { X, y: X.times(coef).map((value) => value + noise * random.normal()) };
  };
}
