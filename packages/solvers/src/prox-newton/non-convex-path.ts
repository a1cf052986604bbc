// A non-convex problem has many local minima. Its solution is defined as the one that warm starts
// reach on a fixed grid from alphaMax (Breheny and Huang, 2011), so it depends on alpha alone.
import { take } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { computeAlphaMax } from "../alpha.js";
import { areEqualLists } from "../loss/explicit-hessian.js";
import type { Slice } from "../slice.js";
import type { BlockPenalty } from "./block-penalty.js";
import {
  DEFAULT_LIMITS,
  ProxNewtonSolver,
  type SolverLimits,
  type SolverOutput,
  type SolverState,
} from "./prox-newton-solver.js";

/** The ratio of consecutive alphas, which lets about one feature in ten enter at each. */
const GRID_RATIO = 0.9;
/** The grid ends at 10⁻⁶ of alphaMax, where the support no longer changes. */
const MAX_GRID_INDEX = 131;
/** A solve on the grid only has to stay in the basin of its minimum. */
const GRID_LIMITS = { ...DEFAULT_LIMITS, tol: 1e-3 };

/** The solutions so far on the grid alphaMax·GRID_RATIOᵏ·direction, for k = 1, 2, … */
interface GridPath {
  direction: Float64Array;
  alphaMax: number;
  solutions: { variables: Int32Array; values: Float64Array }[];
  last: SolverState;
}

const gridPaths = new WeakMap<Slice, GridPath>();

function getGridPath(slice: Slice, direction: Float64Array): GridPath {
  const cached = gridPaths.get(slice);
  if (cached && areEqualLists(cached.direction, direction)) return cached;
  const { alphaMax } = computeAlphaMax(slice, direction);
  const path = { direction, alphaMax, solutions: [], last: slice.nullState };
  gridPaths.set(slice, path);
  return path;
}

/** Solves from the solution at the smallest alpha of the grid that is not below the penalty's. */
export function* solveNonConvex(
  slice: Slice,
  penalty: BlockPenalty,
  limits: SolverLimits,
): Steps<SolverOutput> {
  const maxEntry = penalty.alpha.reduce((a, b) => Math.max(a, b));
  let start = slice.nullState;
  if (maxEntry > 0) {
    const path = getGridPath(
      slice,
      penalty.alpha.map((entry) => entry / maxEntry),
    );
    const { direction, alphaMax, solutions } = path;
    const position = Math.log(maxEntry / alphaMax) / Math.log(GRID_RATIO);
    const index = Math.min(MAX_GRID_INDEX, Math.floor(position));
    while (solutions.length < index) {
      const count = solutions.length;
      const alpha = alphaMax * GRID_RATIO ** (count + 1);
      const stage = slice.createPenalty(direction.map((entry) => entry * alpha));
      const { state } = yield* new ProxNewtonSolver(slice, stage, path.last, GRID_LIMITS).run();
      // A concurrent solve may have extended the path during a yield.
      if (solutions.length > count) continue;
      const variables = state.blocks?.variables ?? new Int32Array(0);
      solutions.push({ variables, values: take(state.theta, variables) });
      path.last = state;
    }
    if (index > 0) {
      const { variables, values } = solutions[index - 1];
      const theta = new Float64Array(start.theta.length);
      for (let k = 0; k < variables.length; k++) theta[variables[k]] = values[k];
      start = slice.createState(theta, penalty);
    }
  }
  return yield* new ProxNewtonSolver(slice, penalty, start, limits).run();
}
