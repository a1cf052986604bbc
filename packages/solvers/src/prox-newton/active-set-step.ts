import { addScaled, computeDotProduct } from "@tunekit/linalg";
import type { ActiveSet } from "./active-set.js";
import type { BlockPenalty } from "./block-penalty.js";
import type { Factorization } from "./cholesky-solver.js";

/** With more constraints than this, a new factorization is cheaper than further updates. */
const MAX_CONSTRAINTS = { base: 8, perVariable: 1 / 5 };
/** Until this fraction of the step remains, a sweep would reactivate the same variables. */
const MAX_REMAINING_FRACTION = 0.5;

/** For each active variable, 1 if it must stop at zero instead of changing sign. */
export function findNonsmoothVariables(penalty: BlockPenalty, activeSet: ActiveSet): Uint8Array {
  const { ids, groups } = activeSet;
  const isNonsmooth = new Uint8Array(ids.length);
  for (let i = 0; i < ids.length; i++) isNonsmooth[i] = +penalty.isNonsmoothAtZero(ids[i]);
  for (const { start, end } of groups) isNonsmooth.fill(+penalty.isBounded(ids[start]), start, end);
  return isNonsmooth;
}

/**
 * A primal active-set method. It follows the Newton step for `rhs`; each non-smooth variable or
 * group that reaches zero is fixed there, and the step is corrected. It ends at the minimizer on
 * the remaining variables, or earlier if many constraints have accumulated.
 */
export function takeActiveSetStep(
  factorization: Factorization,
  activeSet: ActiveSet,
  penalty: BlockPenalty,
  nonsmoothMask: Uint8Array,
  origin: Float64Array,
  rhs: Float64Array,
): Float64Array {
  const { ids, directions } = activeSet;
  const isNonsmooth = nonsmoothMask.slice();
  let groups = activeSet.groups.filter(
    ({ start }) => !isNonsmooth[start] && penalty.isNonsmoothAtZero(ids[start]),
  );
  const point = origin.slice();
  const step = factorization.solve(rhs);
  const constraints: { index: number; column: Float64Array }[] = [];
  const maxConstraints = MAX_CONSTRAINTS.base + MAX_CONSTRAINTS.perVariable * point.length;

  /** Corrects the remaining step by a Schur complement update. Returns false if degenerate. */
  function constrainToZero(index: number): boolean {
    const column = factorization.solve(new Float64Array(point.length).fill(1, index, index + 1));
    for (const other of constraints)
      addScaled(column, -column[other.index] / other.column[other.index], other.column);
    constraints.push({ index, column });
    if (!(column[index] > 0)) return false;
    addScaled(step, -(step[index] + point[index]) / column[index], column);
    return true;
  }

  for (let remainingFraction = 1; ; ) {
    let stepSize = 1;
    let [start, end] = [0, 0];
    for (let i = 0; i < point.length; i++) {
      if (!isNonsmooth[i] || (point[i] + stepSize * step[i]) * directions[i] > 0) continue;
      stepSize = point[i] * directions[i] > 0 ? -point[i] / step[i] : 0;
      [start, end] = [i, i + 1];
    }
    for (const group of groups) {
      const groupNorm = Math.max(0, computeDotProduct(point, directions, group.start, group.end));
      const normChange = computeDotProduct(step, directions, group.start, group.end);
      if (groupNorm + stepSize * normChange >= 0) continue;
      stepSize = -groupNorm / normChange;
      ({ start, end } = group);
    }
    addScaled(point, stepSize, step);
    for (let i = 0; i < step.length; i++) step[i] *= 1 - stepSize;
    remainingFraction *= 1 - stepSize;
    isNonsmooth.fill(0, start, end);
    groups = groups.filter((group) => group.start !== start);
    let canContinue = start < end;
    for (let i = start; canContinue && i < end; i++) canContinue = constrainToZero(i);
    if (!canContinue) break;
    if (constraints.length > maxConstraints && remainingFraction < MAX_REMAINING_FRACTION) break;
  }
  for (const { index } of constraints) point[index] = 0;
  return point;
}
