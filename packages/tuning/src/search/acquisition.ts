import type { Random } from "@tunekit/linalg";
import { lbfgs, minimize, type ValueAndGradient } from "@tunekit/optimizers";
import type { Observation, Surrogate } from "./surrogate.js";

/** A box within the unit cube, and a test of which of its points may be chosen. */
export interface Region {
  lower: Float64Array;
  upper: Float64Array;
  isAllowed(point: Float64Array): boolean;
}

/** The random points that are scored, and how many of the best L-BFGS then refines. */
const CANDIDATE_COUNT = 200;
const START_COUNT = 3;
const LBFGS_OPTIONS = { maxEvaluations: 25, initialStep: 0.05 };
/** The largest standard deviation of a candidate's offset from an observation. */
const MAX_STEP = 0.3;
/** The rank of that observation is a uniform draw to this power, which favors the best ones. */
const RANK_EXPONENT = 4;

/** Draws a point near a good observation. Each coordinate is redrawn in full with `redrawProbability`. */
function drawCandidate(
  { cube, observations }: Surrogate,
  { lower, upper }: Region,
  redrawProbability: number,
  random: Random,
): Float64Array {
  const { point } =
    observations[Math.floor(observations.length * random.uniform() ** RANK_EXPONENT)];
  const step = MAX_STEP * random.uniform() ** 2;
  const drawCoordinate = (u: number, i: number): number => {
    if (random.uniform() < redrawProbability)
      return lower[i] + (upper[i] - lower[i]) * random.uniform();
    return cube.choiceCounts[i]
      ? u
      : Math.max(lower[i], Math.min(upper[i], u + step * random.normal()));
  };
  return cube.roundPoint(point.map(drawCoordinate));
}

/** Finds the allowed point with the lowest mean less `width` deviations, if any candidate is allowed. */
export function minimizeLowerBound(
  surrogate: Surrogate,
  width: number,
  region: Region,
  random: Random,
): Float64Array | undefined {
  const { cube } = surrogate;
  const scorePoint = (point: Float64Array): Observation => ({
    point,
    score: surrogate.computeLowerBound(point, width),
  });
  const selectBest = (candidates: Observation[], count: number): Observation[] =>
    candidates
      .sort((a, b) => a.score - b.score)
      .values()
      .filter(({ point }) => region.isAllowed(point))
      .take(count)
      .toArray();
  const evaluateBound = (point: Float64Array): ValueAndGradient => {
    const gradient = new Float64Array(point.length);
    return { value: surrogate.computeLowerBound(point, width, gradient), gradient };
  };

  // Every second candidate is uniform in the region.
  const candidates = Array.from({ length: CANDIDATE_COUNT }, (_, k) =>
    scorePoint(drawCandidate(surrogate, region, k % 2 || 1 / (cube.dimension + 1), random)),
  );
  const starts = selectBest(candidates, START_COUNT);
  const refined = starts.map(({ point: start }) => {
    // Categories stay fixed, and integers are relaxed to real numbers.
    const [lower, upper] = [region.lower, region.upper].map((bound) =>
      bound.map((u, i) => (cube.choiceCounts[i] ? start[i] : u)),
    );
    const { x } = minimize(evaluateBound, {
      optimizer: lbfgs(LBFGS_OPTIONS),
      start,
      bounds: { lower, upper },
    });
    return scorePoint(cube.roundPoint(x));
  });
  return selectBest([...refined, ...starts], 1)[0]?.point;
}
