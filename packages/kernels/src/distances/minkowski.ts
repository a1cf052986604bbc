import { readOptions, rule } from "@tunekit/options";
import type { Distance } from "./distance.js";
import {
  type DistanceBuffers,
  defineDistance,
  fillZeros,
  type SimdDistance,
} from "./simd-distance.js";

/** Above this exponent, the powers of ordinary differences can overflow or underflow. */
const MAX_UNSCALED_POWER = 8;

/** A sum of powers outside this range may have lost terms to underflow or overflow. */
const MIN_POWER_SUM = 1e-100;
const MAX_POWER_SUM = 1e300;

/** Added to a distance before it divides, so that a distance of 0 gives ratios of 0. */
const TINY = 1e-300;

const EUCLIDEAN: SimdDistance = {
  isMonotone: true,
  isNorm: true,
  compute({ simd, stride, query }, points, out, n) {
    simd.computeEuclideanDistances(points, stride, query.length, query.address, out, n);
  },
};

const MANHATTAN: SimdDistance = {
  isMonotone: true,
  isNorm: true,
  compute({ simd, stride, query }, points, out, n) {
    simd.sumPoweredDifferences(points, stride, query.length, query.address, 2, out, n);
  },
};

/** Divides the differences by the Euclidean distance before raising them to p, so none overflows. */
function computeScaled(
  p: number,
  buffers: DistanceBuffers,
  points: number,
  out: number,
  n: number,
): void {
  const { simd, stride } = buffers;
  const [reciprocals, ratios, terms, sums] = buffers.scratch;
  EUCLIDEAN.compute(buffers, points, out, n);
  simd.reciprocal(out, TINY, reciprocals, n);
  const query = buffers.query.values;
  for (let j = 0; j < query.length; j++) {
    simd.computeAbsoluteDifferences(points + 8 * j * stride, query[j], ratios, n);
    simd.multiply(ratios, reciprocals, ratios, n);
    simd.raiseToPower(ratios, p, j === 0 ? sums : terms, n);
    if (j > 0) simd.axpy(1, terms, sums, n);
  }
  simd.raiseToPower(sums, 1 / p, terms, n);
  simd.multiply(out, terms, out, n);
}

function createSimdMinkowski(p: number): SimdDistance {
  if (p === 1) return MANHATTAN;
  if (p === 2) return EUCLIDEAN;
  const isHalfInteger = Number.isInteger(2 * p) && p > 1;
  return {
    isMonotone: true,
    isNorm: true,
    getScratchCount: () => 4,
    tablePowers: p <= MAX_UNSCALED_POWER ? [p, 1 / p] : [],
    compute(buffers, points, out, n) {
      const { simd, stride, query, scratch, powerTables } = buffers;
      if (powerTables.length === 0) return computeScaled(p, buffers, points, out, n);
      const sums = scratch[0];
      if (isHalfInteger) {
        simd.sumPoweredDifferences(points, stride, query.length, query.address, 2 * p, sums, n);
      } else {
        const { values } = query;
        fillZeros(simd, points, sums, n);
        for (let j = 0; j < values.length; j++) {
          simd.addTabledPowers(points + 8 * j * stride, values[j], powerTables[0], sums, n);
        }
      }
      const total = simd.sum(sums, n);
      const isInRange = total > MIN_POWER_SUM && total < MAX_POWER_SUM;
      if (!isInRange) return computeScaled(p, buffers, points, out, n);
      fillZeros(simd, sums, out, n);
      simd.addTabledPowers(sums, 0, powerTables[1], out, n);
    },
  };
}

/** √Σ(a − b)². Its other name is "l2". */
export function euclidean(options?: object): Required<Distance> {
  return defineDistance("euclidean", readOptions<object>("euclidean", options, {}), EUCLIDEAN);
}

/** Σ|a − b|. Its other name is "l1". */
export function manhattan(options?: object): Required<Distance> {
  return defineDistance("manhattan", readOptions<object>("manhattan", options, {}), MANHATTAN);
}

/** (Σ|a − b|^p)^(1/p), for `p` (default 3) from 0.1 to 100. Its other name is "lp". */
export function minkowski(options?: { p?: number }): Required<Distance> {
  const { p } = readOptions("minkowski", options, {
    p: rule.optional(rule.number({ min: 0.1, max: 100 }), 3),
  });
  return defineDistance("minkowski", { p }, createSimdMinkowski(p));
}
