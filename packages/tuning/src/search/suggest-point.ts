// Chooses the next point of a search: a space-filling design first, then the minimizer of a lower
// confidence bound (Srinivas et al., 2010) within a trust region (Eriksson et al., 2019).
import { type Random, take } from "@tunekit/linalg";
import { minimizeLowerBound, type Region } from "./acquisition.js";
import { type Observation, Surrogate } from "./surrogate.js";
import type { UnitCube } from "./unit-cube.js";

/** A point that was suggested. Its score is absent while it is pending, and infinite if it failed. */
export interface Sample {
  point: Float64Array;
  score?: number;
}

/** One trade-off between exploration and exploitation. */
interface Strategy {
  /** The standard deviations that the confidence bound subtracts from the mean. */
  width: number;
  /** The trust region around the best point holds this many times (parameters + 1) points. */
  neighborCount: number;
  /** The minimum distance of the new point from every earlier one. */
  spacing: number;
  /** Models the landscape at large: one point per cluster, and no stretching of the lowest scores. */
  isGlobal: boolean;
}

/** Trials cycle through these, so one in three looks for another basin, and one refines the best. */
const STRATEGIES: Strategy[] = [
  { width: 1.5, neighborCount: Infinity, spacing: 0.08, isGlobal: true },
  { width: 2, neighborCount: 3, spacing: 0.03, isGlobal: false },
  { width: 0.5, neighborCount: 1.5, spacing: 0, isGlobal: false },
];

/** The initial design has enough points to estimate one length scale per parameter. */
const DESIGN_SIZE = { base: 6, perParameter: 1.5 };
/** Each of its points is the most isolated of this many draws. More would crowd the boundary. */
const DESIGN_DRAW_COUNT = 3;
/** It keeps this far from the numeric bounds, where optima are rare. */
const DESIGN_MARGIN = 0.1;
/** Bounds the rejection sampling of an unused point, in a space that is almost exhausted. */
const MAX_DRAW_COUNT = 1e5;

/** The cost of a suggestion is cubic in the modeled points, so a long study models only this many. */
const MAX_MODELED_COUNT = 100;
/** A trust region keeps this half-width, so that a collapsed cluster can still move. */
const MIN_RADIUS = 0.02;
/** Concurrent trials stay this share of the trust region's half-width apart. */
const PENDING_SPACING = 0.1;

function drawUnusedPoint(cube: UnitCube, points: Float64Array[], random: Random): Float64Array {
  const keys = new Set(points.length < cube.pointCount ? points.map(String) : []);
  const drawPoint = (margin: number): Float64Array =>
    cube.roundPoint(
      Float64Array.from(cube.choiceCounts, (count) =>
        count ? random.uniform() : margin + (1 - 2 * margin) * random.uniform(),
      ),
    );
  const computeIsolation = (point: Float64Array): number =>
    points.reduce((min, other) => Math.min(min, cube.computeDistance(point, other)), Infinity);
  let [point] = Array.from({ length: DESIGN_DRAW_COUNT }, () => drawPoint(DESIGN_MARGIN)).sort(
    (a, b) => computeIsolation(b) - computeIsolation(a),
  );
  for (let i = 0; i < MAX_DRAW_COUNT && keys.has(String(point)); i++) point = drawPoint(0);
  return point;
}

/** The observations to model, best first: those nearest to the best, and a sample of the others. */
function selectObservations(cube: UnitCube, sorted: Observation[], random: Random): Observation[] {
  if (sorted.length <= MAX_MODELED_COUNT) return sorted;
  const half = MAX_MODELED_COUNT / 2;
  const distances = sorted.map(({ point }) => cube.computeDistance(point, sorted[0].point));
  const order = Int32Array.from(sorted.keys()).sort((a, b) => distances[a] - distances[b] || a - b);
  const others = take(order.subarray(half), random.sample(order.length - half, half));
  return Array.from(Int32Array.of(...order.subarray(0, half), ...others).sort(), (i) => sorted[i]);
}

/** Drops each observation that has a better one within `spacing`. */
function thinObservations(cube: UnitCube, sorted: Observation[], spacing: number): Observation[] {
  const kept: Observation[] = [];
  for (const next of sorted) {
    if (kept.every(({ point }) => cube.computeDistance(point, next.point) >= spacing))
      kept.push(next);
  }
  return kept;
}

/** The half-width of the box around the best point that holds `count` others, ignoring categories. */
function computeRadius(cube: UnitCube, sorted: Observation[], count: number): number {
  const best = sorted[0].point;
  const radii = Float64Array.from(sorted, ({ point }) =>
    Math.max(
      MIN_RADIUS,
      ...point.map((u, i) => (cube.choiceCounts[i] ? 0 : Math.abs(u - best[i]))),
    ),
  );
  return radii.sort()[Math.round(count)] ?? 1;
}

/** Returns a point that differs from every one of `samples`, unless there is none left. */
export function suggestPoint(cube: UnitCube, samples: Sample[], random: Random): Float64Array {
  if (samples.length === 0) return cube.roundPoint(new Float64Array(cube.dimension).fill(0.5));
  const points = samples.map(({ point }) => point);
  const finished = samples.filter((sample): sample is Observation => sample.score !== undefined);
  const worst = finished.reduce(
    (max, { score }) => (score < Infinity ? Math.max(max, score) : max),
    -Infinity,
  );
  const sorted = finished
    .map(({ point, score }) => ({ point, score: Math.min(score, worst) }))
    .sort((a, b) => a.score - b.score);
  if (sorted.length < DESIGN_SIZE.base + DESIGN_SIZE.perParameter * cube.dimension) {
    return drawUnusedPoint(cube, points, random);
  }

  const { width, neighborCount, spacing, isGlobal } =
    STRATEGIES[samples.length % STRATEGIES.length];
  const observations = thinObservations(
    cube,
    selectObservations(cube, sorted, random),
    isGlobal ? spacing : 0,
  );
  // Equal scores say nothing about where to look.
  if (observations[0].score === observations.at(-1)?.score)
    return drawUnusedPoint(cube, points, random);
  const pending = samples.flatMap(({ point, score }) => (score === undefined ? [point] : []));
  const radius = computeRadius(cube, sorted, neighborCount * (cube.dimension + 1));
  const isApart = (point: Float64Array, others: Float64Array[], distance: number): boolean =>
    others.every((other) => cube.computeDistance(point, other) > distance);
  const region: Region = {
    lower: sorted[0].point.map((u, i) => (cube.choiceCounts[i] ? 0 : Math.max(0, u - radius))),
    upper: sorted[0].point.map((u, i) => (cube.choiceCounts[i] ? 1 : Math.min(1, u + radius))),
    isAllowed: (point) =>
      isApart(point, points, spacing) && isApart(point, pending, PENDING_SPACING * radius),
  };
  const surrogate = new Surrogate(cube, observations, pending.slice(-MAX_MODELED_COUNT), isGlobal);
  const point = minimizeLowerBound(surrogate, width, region, random);
  surrogate.release();
  return point ?? drawUnusedPoint(cube, points, random);
}
