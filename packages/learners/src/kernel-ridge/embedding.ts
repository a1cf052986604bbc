import { warpValue } from "@tunekit/kernels/gaussian-process";
import type { Matrix } from "@tunekit/linalg";
import type { Scaling } from "@tunekit/model";
import { toPoints } from "../points.js";

/** Compresses the longer tail of one centered column. See {@link warpValue}. */
export interface ColumnWarp {
  column: number;
  /** The training value at the end of the shorter tail. */
  edge: number;
  /** From 0, the identity, to near 1, the logarithm of the distance from `edge`. */
  strength: number;
}

/** The map from features to the points on which the kernel acts. */
export interface Embedding {
  /** Standardizes the columns and divides them by their length scales. */
  scaling: Scaling;
  /** Applied after `scaling`. */
  warps: ColumnWarp[];
}

/** The points for the rows of X. */
export function embedRows({ scaling, warps }: Embedding, X: Matrix): Matrix {
  const points = toPoints(scaling, X);
  for (const { column, edge, strength } of warps) {
    const { values } = points.getColumnEntries(column);
    for (let i = 0; i < values.length; i++) values[i] = warpValue(values[i], edge, strength);
  }
  return points;
}
