// The size limits of a fit. Each is continuous in the table's dimensions.

/** Up to this many columns, each has its own tuned length scale. */
const MAX_TUNED_COLUMNS = 128;

/** Warps overfit on few rows. None is tuned below this many rows per column, and all from twice it. */
const MIN_ROWS_PER_WARP = 5;

/** The range of a cell's default size. The largest matrix takes 128 MB. */
const MIN_CELL_ROWS = 500;
export const MAX_CELL_ROWS = 4000;

/** The multiply-adds of the Cholesky factors of all cells, before the overlap. */
const SOLVE_BUDGET = 1.5e10;

/**
 * The number of columns with their own length scale; the others share one. It falls on wider tables,
 * where many length scales would overfit and the shared one is far cheaper to tune.
 */
export function getTunedColumnCount(columnCount: number): number {
  return Math.min(columnCount, Math.floor(MAX_TUNED_COLUMNS ** 2 / columnCount));
}

/** The number of tuned columns whose warp may be tuned too. */
export function getTunedWarpCount(rowCount: number, tunedColumnCount: number): number {
  return Math.max(0, Math.floor(rowCount / MIN_ROWS_PER_WARP) - tunedColumnCount);
}

/**
 * The number of rows to solve for. Cells are local only in the tuned columns, so as their share of
 * the columns falls, the sample shrinks to one cell of `maxCellRows`.
 */
export function getSampleSize(rowCount: number, columnCount: number, maxCellRows: number): number {
  const share = getTunedColumnCount(columnCount) / columnCount;
  return Math.min(rowCount, Math.max(maxCellRows, Math.floor(share * rowCount)));
}

/** The default maximum rows m per cell. The n / m cells take m³ / 6 multiply-adds each. */
export function getCellSize(rowCount: number): number {
  const size = Math.floor(Math.sqrt((6 * SOLVE_BUDGET) / rowCount));
  return Math.max(MIN_CELL_ROWS, Math.min(MAX_CELL_ROWS, size));
}
