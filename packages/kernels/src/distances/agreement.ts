import { readOptions, rule } from "@tunekit/options";
import type { Distance } from "./distance.js";
import { defineDistance } from "./simd-distance.js";

/** Keeps a product such as (3 / 7)·7 from rounding up to the next whole number of columns. */
const ROUNDING_TOLERANCE = 1e-9;

/**
 * The smallest ε within which at least `share` (default 1) of the coordinates agree. With the naive
 * kernel and bandwidth 1/ε it gives classic COBRA (Biau, Fischer, Guedj and Malley, 2016).
 */
export function agreement(options?: { share?: number }): Required<Distance> {
  const { share } = readOptions("agreement", options, {
    share: rule.optional(rule.number({ above: 0, max: 1 }), 1),
  });
  return defineDistance(
    "agreement",
    { share },
    {
      isMonotone: true,
      // The result is the k-th largest |a − b|, for this k.
      getScratchCount: (columnCount) =>
        columnCount + 1 - Math.max(1, Math.ceil(share * columnCount - ROUNDING_TOLERANCE)),
      compute({ simd, stride, query: { values: query }, scratch }, points, out, n) {
        // An insertion sort per point keeps the k largest differences, in decreasing order.
        const largest = scratch.with(-1, out);
        for (let j = 0; j < query.length; j++) {
          const inserted = j < largest.length ? largest[j] : scratch[scratch.length - 1];
          simd.computeAbsoluteDifferences(points + 8 * j * stride, query[j], inserted, n);
          for (let k = 0; k < Math.min(j, largest.length); k++)
            simd.sortPairs(inserted, largest[k], n);
        }
      },
    },
  );
}
