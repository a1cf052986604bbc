import { readOptions } from "@tunekit/options";
import type { Distance } from "./distance.js";
import { defineDistance, fillZeros } from "./simd-distance.js";

/** Added to the product of the norms, so that a zero vector is at distance 1 from every point. */
const NORM_EPSILON = 1e-12;

/** 1 − a·b / (‖a‖·‖b‖ + 1e-12) */
export function cosine(options?: object): Required<Distance> {
  return defineDistance("cosine", readOptions<object>("cosine", options, {}), {
    getScratchCount: () => 2,
    compute({ simd, stride, query: block, scratch: [origin, norms] }, points, out, n) {
      const { address, values: query } = block;
      fillZeros(simd, address, origin, query.length);
      simd.computeEuclideanDistances(points, stride, query.length, origin, norms, n);
      simd.shiftScale(norms, 0, Math.sqrt(simd.dot(address, address, query.length)), norms, n);
      simd.reciprocal(norms, NORM_EPSILON, norms, n);
      simd.shiftScale(points, 0, query[0], out, n);
      for (let j = 1; j < query.length; j++) simd.axpy(query[j], points + 8 * j * stride, out, n);
      simd.multiply(out, norms, out, n);
      simd.shiftScale(out, -1, -1, out, n);
      simd.clampBelow(out, 0, out, n);
    },
  });
}
