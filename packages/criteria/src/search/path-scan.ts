// Minimization along a regularization path of a criterion that has only a value. Such a criterion
// often jumps where the support changes, so its local slope says little about where its minimum is.
import type { CriterionSample, SearchState } from "./search-state.js";

// Lengths are in log alpha, in multiples of the state's `stepUnit`.
/** The grid of the descent: about nine alphas per factor of 10. */
const GRID_STEP = 0.25;
/** The descent ends once alpha has fallen by this, a factor of 30, without an improvement. */
const MAX_DESCENT_WITHOUT_GAIN = 3.4;
/** Refinement halves the step down to this, which locates alpha to 2%. */
const MIN_STEP = 0.02;

/** The counterpart of `PathSearch` that uses no derivative. */
export class PathScan {
  readonly #state: SearchState;
  readonly #origin: Float64Array;
  #best = { offset: 0, value: Infinity };

  constructor(state: SearchState, origin: Float64Array) {
    this.#state = state;
    this.#origin = origin;
  }

  /** Adds a sample that lies on this path. */
  addSample({ logAlpha, value }: CriterionSample, offset = logAlpha[0] - this.#origin[0]): void {
    if (value < this.#best.value) this.#best = { offset, value };
  }

  /** Samples a decreasing grid. Returns false if evaluations run out. */
  async sampleDescending(tol: number, targetValue: number): Promise<boolean> {
    const state = this.#state;
    const { stepUnit, bounds } = state;
    let record = { offset: 0, value: Infinity };
    let firstValue: number | undefined;
    for (let offset = 0; state.remainingEvaluations > 0; offset -= GRID_STEP * stepUnit) {
      const { value, logAlpha } = await this.#evaluate(offset);
      firstValue ??= value;
      // A step function, such as an error rate, may stay at the null model's value for long.
      if (value === firstValue || value < record.value - tol * state.scale)
        record = { offset, value };
      if (value <= targetValue || logAlpha.every((entry, i) => entry <= bounds.lower[i]))
        return true;
      if (record.offset - offset > MAX_DESCENT_WITHOUT_GAIN * stepUnit) return true;
    }
    return false;
  }

  /** Bisects on both sides of the best sample. Returns false if evaluations run out. */
  async refine(): Promise<boolean> {
    for (let step = GRID_STEP / 2; step > MIN_STEP; step /= 2) {
      const { offset } = this.#best;
      for (const sign of [1, -1]) {
        if (this.#state.remainingEvaluations <= 0) return false;
        await this.#evaluate(offset + sign * step * this.#state.stepUnit);
      }
    }
    return true;
  }

  async #evaluate(offset: number): Promise<CriterionSample> {
    const point = this.#origin.map((entry) => entry + offset);
    const sample = await this.#state.evaluate(point, undefined, false);
    this.addSample(sample, offset);
    return sample;
  }
}
