import { readOptions } from "@tunekit/options";
import type { Distance } from "./distance.js";
import { defineDistance, fillZeros } from "./simd-distance.js";

/** The fraction of coordinates that differ. */
export function hamming(options?: object): Required<Distance> {
  return defineDistance("hamming", readOptions<object>("hamming", options, {}), {
    isCategorical: true,
    isMonotone: true,
    compute({ simd, stride, query: { values: query } }, points, out, n) {
      fillZeros(simd, points, out, n);
      for (let j = 0; j < query.length; j++) {
        simd.countUnequal(points + 8 * j * stride, query[j], out, n);
      }
      simd.shiftScale(out, 0, 1 / query.length, out, n);
    },
  });
}
