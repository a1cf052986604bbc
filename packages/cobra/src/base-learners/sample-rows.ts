// Subsets of the rows of a large table: those that are validated, and those that one learner trains on.
import { Random, range, take } from "@tunekit/linalg";
import type { FoldPlan } from "@tunekit/model";
import { createRowFilter, type Dataset } from "@tunekit/tuning";

/** This many rows determine a stack's weights, and its RMSE to about 0.5%. */
export const MAX_VALIDATED_ROWS = 20_000;
/** A sample has at least this many rows of each class that has them. */
const MIN_ROWS_PER_CLASS = 10;

/**
 * Draws about `size` of `rows`, in ascending order. Groups stay whole, unless a single one exceeds
 * `size`. With `labels`, rare classes are oversampled.
 */
function drawGroups(
  rows: Int32Array,
  size: number,
  random: Random,
  groups?: Int32Array,
  labels?: Int32Array,
): Int32Array {
  const getGroup = (row: number): number => groups?.[row] ?? row;
  const shuffled = take(rows, random.sample(rows.length));
  const groupSizes = new Int32Array(rows.reduce((max, row) => Math.max(max, getGroup(row)), 0) + 1);
  for (const row of rows) groupSizes[getGroup(row)]++;
  const quotas = new Int32Array(groupSizes.length).fill(-1);
  const classCounts: number[] = [];
  let count = 0;
  return shuffled
    .filter((row) => {
      const group = getGroup(row);
      const label = labels?.[row] ?? 0;
      classCounts[label] ??= 0;
      if (quotas[group] < 0) {
        const isNeeded = count === 0 || (labels && classCounts[label] < MIN_ROWS_PER_CLASS);
        quotas[group] =
          isNeeded || count + groupSizes[group] <= size ? Math.min(size, groupSizes[group]) : 0;
        count += quotas[group];
      }
      if (quotas[group] === 0) return false;
      quotas[group]--;
      classCounts[label]++;
      return true;
    })
    .sort();
}

/** Keeps the first folds, up to about {@link MAX_VALIDATED_ROWS} validated rows. */
export function limitValidatedRows(plan: FoldPlan, rowCount: number, seed: number): FoldPlan {
  const foldCount = Math.ceil((plan.folds.length * MAX_VALIDATED_ROWS) / rowCount);
  if (foldCount > 1) return { ...plan, folds: plan.folds.slice(0, foldCount) };
  const groups = plan.groups;
  const drawn = drawGroups(plan.folds[0].val, MAX_VALIDATED_ROWS, new Random(seed), groups);
  const drawnGroups = new Set(groups ? take(groups, drawn) : drawn);
  const isValidated = (row: number): boolean => drawnGroups.has(groups?.[row] ?? row);
  const rows = range(rowCount);
  return {
    ...plan,
    folds: [{ train: rows.filter((row) => !isValidated(row)), val: rows.filter(isValidated) }],
  };
}

/**
 * Draws the rows that one learner trains on, or returns `undefined` for all rows. They are drawn from
 * outside `excludedRows` if enough rows remain.
 */
export function drawTrainingSample(
  data: Dataset,
  size: number,
  seed: number,
  excludedRows: Int32Array = new Int32Array(),
): Int32Array | undefined {
  const rowCount = data.X.rows;
  if (size >= rowCount) return undefined;
  const labels = "classes" in data ? data.y : undefined;
  const random = new Random(seed);
  if (size > rowCount - excludedRows.length)
    return drawGroups(range(rowCount), size, random, data.groups, labels);
  const isExcluded = createRowFilter(rowCount, excludedRows);
  return drawGroups(
    range(rowCount).filter((row) => !isExcluded(row)),
    size,
    random,
    undefined,
    labels,
  );
}
