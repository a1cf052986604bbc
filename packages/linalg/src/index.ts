export {
  type ErrorCode,
  formatValue,
  isList,
  isTunekitError,
  TunekitError,
} from "./checks/errors.js";
export { checkOptionKeys } from "./checks/option-keys.js";
export {
  checkList,
  copyVector,
  type DataVector,
  findNonFiniteIndex,
  toIndices,
  toList,
  toVector,
  toWeights,
  type VectorInput,
} from "./checks/vectors.js";
export { type ColumnMoments, computeColumnMoments } from "./matrix/column-moments.js";
export { type ColumnEntries, DenseMatrix } from "./matrix/dense.js";
export { gatherRows } from "./matrix/gather-rows.js";
export { type Matrix, type MatrixInput, toMatrix } from "./matrix/input.js";
export { checkRowLengths, MAX_DIMENSION, MAX_STORED_VALUES } from "./matrix/shape.js";
export { SparseMatrix } from "./matrix/sparse.js";
export { solveNonNegativeLeastSquares } from "./non-negative-least-squares.js";
export { MersenneTwister, Random } from "./random.js";
export { Cholesky } from "./simd/cholesky.js";
export { ConjugateGradients, type LinearOperator } from "./simd/conjugate-gradients.js";
export { compileModule, type SimdModule } from "./simd/module.js";
export {
  addCrossProducts,
  copyUpperToLower,
  createMatrixView,
  getSubmatrixView,
  type MatrixView,
} from "./simd/products.js";
export {
  type Block,
  type SimdFunctions,
  Workspace,
} from "./simd/workspace.js";
export {
  addScaled,
  computeDotProduct,
  type Moments,
  moments,
  norm,
  normalizeWeights,
  range,
  take,
} from "./vectors.js";
