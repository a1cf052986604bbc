// Euclidean geometry for distance-based models. This entry imports no worker pool.
export { createDirectDistances, getDirectDistancesBytes } from "./direct-distances.js";
export { buildKdTree, type KdNode, kdOrder } from "./kd-tree.js";
export { gatherColumns, MAX_COORDINATE, PointReader } from "./point-reader.js";
export {
  allowsSinglePrecision,
  computeMeanSquaredNorm,
  createPointSet,
  createPointSets,
  getPointSetBytes,
  type PointSet,
  type Traversal,
  usesProducts,
} from "./point-set.js";
export {
  createSoftPartition,
  type Membership,
  routePoints,
  type SoftPartition,
} from "./soft-partition.js";
export { TILE_ROWS } from "./tiled-points.js";
