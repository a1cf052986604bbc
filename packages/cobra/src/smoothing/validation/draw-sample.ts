import { kdOrder } from "@tunekit/kernels";
import { type DenseMatrix, moments, Random } from "@tunekit/linalg";

/** The rows to sample from. */
export interface Population {
  points: DenseMatrix;
  /** The targets, or the class indices. */
  y: Float64Array | Int32Array;
  weights?: Float64Array;
}

/** A sample of validation rows. */
export interface ValidationSample {
  /** Each sampled row's inclusion probability; 0 for the other rows. */
  probabilities: Float64Array;
  /** 1 for the rows of the uniformly sampled part. */
  isUniform: Uint8Array;
}

/** The sizes of the sample and of its uniform part, relative to the requested size. */
const SAMPLE_FRACTIONS = { total: 1.2, uniform: 0.8 };
/** The size of a k-d tree leaf, whose rows approximate each other's nearest neighbors. */
const LEAF_SIZE = 16;
/** A floor on a row's point spread, relative to the mean, since duplicate points can differ in their targets. */
const MIN_SPREAD_FRACTION = 0.01;
/** The bisection covers the range of `Math.exp`, and gives the sample size to about 1%. */
const MAX_LOG_FACTOR = 700;
const LOG_FACTOR_TOLERANCE = 0.01;

/**
 * Estimates each row's contribution to the gradient in the bandwidth: its residual times the
 * sensitivity of its average. These are approximated by its distances to its leaf's targets and
 * points.
 */
function estimateInfluence({ points, y, weights }: Population, order: Int32Array): Float64Array {
  const { rows, values } = points;
  const targetScale = y instanceof Float64Array ? moments(y).deviation || 1 : 0;
  const targetSpreads = new Float64Array(rows);
  const pointSpreads = new Float64Array(rows);
  for (let start = 0; start < rows; start += LEAF_SIZE) {
    for (let a = start + 1; a < Math.min(rows, start + LEAF_SIZE); a++) {
      for (let b = start; b < a; b++) {
        const i = order[a];
        const j = order[b];
        const targetDistance = targetScale ? ((y[i] - y[j]) / targetScale) ** 2 : +(y[i] !== y[j]);
        let pointDistance = 0;
        for (let offset = 0; offset < values.length; offset += rows) {
          pointDistance += (values[offset + i] - values[offset + j]) ** 2;
        }
        targetSpreads[i] += targetDistance;
        targetSpreads[j] += targetDistance;
        pointSpreads[i] += pointDistance;
        pointSpreads[j] += pointDistance;
      }
    }
  }
  const minSpread = MIN_SPREAD_FRACTION * moments(pointSpreads).mean || 1;
  return targetSpreads.map(
    (spread, row) => Math.sqrt(spread * (pointSpreads[row] + minSpread)) * (weights?.[row] ?? 1),
  );
}

/**
 * Finds by bisection the factor at which the probabilities factor × influence, clipped to
 * [`floor`, 1], give an expected sample of `size`.
 */
function findInfluenceFactor(
  influence: Float64Array,
  counts: Int32Array,
  floor: number,
  size: number,
): number {
  let [low, high] = [-MAX_LOG_FACTOR, MAX_LOG_FACTOR];
  while (high - low > LOG_FACTOR_TOLERANCE) {
    const middle = (low + high) / 2;
    const factor = Math.exp(middle);
    let expectedCount = 0;
    for (let row = 0; row < influence.length; row++) {
      expectedCount += counts[row] * Math.min(1, Math.max(floor, factor * influence[row]));
    }
    if (expectedCount > size) high = middle;
    else low = middle;
  }
  return Math.exp(low);
}

/**
 * Samples about `size` validations, where a row is validated `counts[row]` times.
 * Inclusion probabilities increase with influence (Horvitz and Thompson, 1952), which reduces the
 * variance under heavy tails. Systematic sampling in k-d order stratifies the sample in space.
 */
export function drawValidationSample(
  rows: Population,
  counts: Int32Array,
  size: number,
  seed: number,
): ValidationSample {
  const order = kdOrder(rows.points, LEAF_SIZE);
  const influence = estimateInfluence(rows, order);
  const floor = (SAMPLE_FRACTIONS.uniform * size) / counts.reduce((a, b) => a + b);
  const factor = findInfluenceFactor(influence, counts, floor, SAMPLE_FRACTIONS.total * size);
  const random = new Random(seed);
  const probabilities = new Float64Array(counts.length);
  const isUniform = new Uint8Array(counts.length);
  let uniformCredit = random.uniform();
  let extraCredit = random.uniform();
  for (const row of order) {
    if (counts[row] === 0) continue;
    const probability = Math.min(1, Math.max(floor, factor * influence[row]));
    uniformCredit += floor;
    if (uniformCredit >= 1) {
      uniformCredit--;
      isUniform[row] = 1;
    } else {
      extraCredit += (probability - floor) / (1 - floor);
      if (extraCredit < 1) continue;
      extraCredit--;
    }
    probabilities[row] = probability;
  }
  return { probabilities, isUniform };
}
