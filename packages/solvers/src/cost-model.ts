// Run times in nanoseconds, fitted to benchmarks. They choose between algorithms that reach the
// same solution.

/** The work between yields, which keeps the event loop responsive. */
export const YIELD_INTERVAL_NS = 5e7;

/** A pass over one column: a call into Wasm, then SIMD loads or scattered ones. */
export const COLUMN_PASS_NS = { call: 10, perDenseRow: 1 / 4, perSparseEntry: 1 };

/** A coordinate update with an explicit Hessian: the proximal operator, then one of its columns. */
export const COORDINATE_UPDATE_NS = { prox: 30, perVariable: 1 / 4 };

/** A matrix-free sweep reads and updates one vector, or two if outputs are coupled. */
export const SWEEP_PASSES = { single: 2, coupled: 4 };

/** Forming a Gram matrix, in passes over its columns: one gathering, then the inner products. */
export const DENSE_GRAM_PASSES = { gather: 3, perColumn: 1 / 4 };

/** The fraction of that cost that an update takes, when most entries are known. */
export const DENSE_GRAM_UPDATE_FRACTION = 0.25;

/** Forming that of sparse columns, whose entries are first linked into rows. */
export const SPARSE_GRAM_COST = { perRowNs: 20, linkPasses: 6 };

/** The coefficients of n² and n³ in the time to build and factor a Hessian of n variables. */
export const FACTORING_NS = { quadratic: 10, cubic: 1 / 40 };

/** The coefficients of n, n² and n³ in a Newton step: its setup, copying and factorization. */
export const NEWTON_STEP_NS = { linear: 150, quadratic: 3, cubic: 1 / 35 };
