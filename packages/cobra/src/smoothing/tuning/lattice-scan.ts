/** The lattice has two points per decade. At its origin, parameter × typical distance is 1. */
const LOG_STEP = Math.LN10 / 2;
/**
 * Lattice positions: the bounds of every search, the range that is always scanned, and a position
 * at which a parameter has a negligible effect.
 */
const BOUNDS = { lower: -6, upper: 14 };
const SWEEP = { lower: -1, upper: 7 };
const DISABLED_POSITION = -4;
/** A smaller relative gain is rounding error, and following it would break scale equivariance. */
const MIN_RELATIVE_GAIN = 1e-9;
/** The grid radius of each successive refinement, for one and for two parameters. */
const REFINEMENT_RADII = [
  [5, 4, 3],
  [3, 2, 2],
];

/** The lower and upper bound of each parameter. */
export interface Box {
  lower: Float64Array;
  upper: Float64Array;
}

function createBox(scales: Float64Array, steps: typeof BOUNDS): Box {
  return {
    lower: scales.map((scale) => scale * Math.exp(LOG_STEP * steps.lower)),
    upper: scales.map((scale) => scale * Math.exp(LOG_STEP * steps.upper)),
  };
}

/** Returns the bounds of every search. */
export const getSearchBounds = (scales: Float64Array): Box => createBox(scales, BOUNDS);

/** Returns the range that contains the optimum on typical data. */
export const getSweepRange = (scales: Float64Array): Box => createBox(scales, SWEEP);

/** Returns the Cartesian grid of `center` plus `offsets` in each coordinate. */
function createGridAround(center: number[], offsets: number[]): number[][] {
  return center.reduce<number[][]>(
    (points, position) =>
      points.flatMap((point) => offsets.map((offset) => [...point, position + offset])),
    [[]],
  );
}

/** A derivative-free search on a logarithmic lattice, which caches its evaluations. */
export class LatticeScan {
  score = Infinity;
  readonly #scales: Float64Array;
  readonly #evaluate: (logs: Float64Array) => Promise<number>;
  readonly #cache = new Map<string, number>();
  #best: number[];

  constructor(scales: Float64Array, evaluate: (logs: Float64Array) => Promise<number>) {
    this.#scales = scales;
    this.#evaluate = evaluate;
    this.#best = Array.from(scales, () => 0);
  }

  /** The logarithms of the best parameters. */
  get logParams(): Float64Array {
    return this.#toLogs(this.#best);
  }

  get atBound(): boolean {
    return this.#best.some((position) => position === BOUNDS.lower || position === BOUNDS.upper);
  }

  /**
   * Scans each parameter with the others disabled, evaluates combinations of their optima, and runs
   * coordinate descent from the best point.
   */
  async scanCoarse(): Promise<void> {
    const bestPositions: number[] = [];
    for (let k = 0; k < this.#scales.length; k++) {
      let minScore = Infinity;
      for (let position = SWEEP.lower; position <= SWEEP.upper; position++) {
        const point = this.#best.map(() => DISABLED_POSITION).with(k, position);
        const score = await this.#evaluatePoint(point);
        if (score < minScore) [minScore, bestPositions[k]] = [score, position];
      }
    }
    if (bestPositions.length === 2)
      await this.#evaluateAll(createGridAround(bestPositions, [0, -1, -2]));
    else await this.#evaluatePoint(bestPositions);
    await this.#descendCoordinates(1, Infinity);
  }

  /** Refines the best point on successively finer grids. */
  async refineGrid(): Promise<void> {
    let spacing = 1;
    for (const radius of REFINEMENT_RADII[this.#scales.length - 1] ?? [1, 1, 1, 1, 1]) {
      spacing /= radius + 1;
      const offsets = Array.from({ length: 2 * radius + 1 }, (_, i) => (i - radius) * spacing);
      if (this.#scales.length <= 2) await this.#evaluateAll(createGridAround(this.#best, offsets));
      await this.#descendCoordinates(spacing, 3 * this.#scales.length);
    }
  }

  /** Coordinate descent with a fixed `stride`, for at most `maxMoves` moves. */
  async #descendCoordinates(stride: number, maxMoves: number): Promise<void> {
    for (let count = 0; count < maxMoves; count++) {
      const current = this.#best;
      const moves = current.flatMap((position, k) => [
        current.with(k, position - stride),
        current.with(k, position + stride),
      ]);
      await this.#evaluateAll(moves);
      if (this.#best === current) return;
    }
  }

  async #evaluateAll(points: number[][]): Promise<void> {
    for (const point of points) await this.#evaluatePoint(point);
  }

  async #evaluatePoint(point: number[]): Promise<number> {
    if (point.some((position) => position < BOUNDS.lower || position > BOUNDS.upper))
      return Infinity;
    const key = point.map((position) => Math.round(position * 1e6)).join();
    const score = this.#cache.get(key) ?? (await this.#evaluate(this.#toLogs(point)));
    this.#cache.set(key, score);
    if (score + MIN_RELATIVE_GAIN * Math.abs(score) < this.score)
      [this.#best, this.score] = [point, score];
    return score;
  }

  #toLogs(point: number[]): Float64Array {
    return this.#scales.map((scale, k) => Math.log(scale * Math.exp(LOG_STEP * point[k])));
  }
}
