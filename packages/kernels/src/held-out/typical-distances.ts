import { DenseMatrix } from "@tunekit/linalg";
import { pairwiseDistances } from "../distances/pairwise-distances.js";
import type { Smoother } from "../smoothing/smoother.js";

/** The rows sampled: their 496 pairs locate the median well enough to scale a logarithmic grid. */
const SAMPLE_SIZE = 32;

/** For each block, the median distance between distinct points, over evenly spaced rows. */
export function computeTypicalDistances({ sample, parts }: Smoother): number[] {
  const { points, blocks } = sample;
  const rows = Math.min(SAMPLE_SIZE, points.rows);
  const sampledRows = Array.from({ length: rows }, (_, i) => Math.floor((i * points.rows) / rows));
  const { values } = (points as DenseMatrix).selectRows(sampledRows);
  return blocks.map((columns, b) => {
    const start = b * rows * blocks[0];
    const blockValues = values.subarray(start, start + rows * columns);
    const block = new DenseMatrix({ rows, columns, values: blockValues });
    const distances = pairwiseDistances(block, block, parts.distance).values;
    for (let i = 0; i < rows; i++) distances[i * (rows + 1)] = 0;
    const zeroCount = distances.sort().lastIndexOf(0) + 1;
    return distances[(zeroCount + distances.length) >> 1] ?? 1;
  });
}
