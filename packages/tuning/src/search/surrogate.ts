import { Posterior } from "@tunekit/kernels/gaussian-process";
import { fitSurrogate } from "./fit-surrogate.js";
import type { UnitCube } from "./unit-cube.js";

/** A point of the unit cube, and its score. */
export interface Observation {
  point: Float64Array;
  score: number;
}

/** The value of a one-hot indicator. It puts two categories half of a numeric range apart. */
const INDICATOR = Math.SQRT2 / 4;

/** A Gaussian-process model of an increasing function of the score, over the unit cube. */
export class Surrogate {
  readonly cube: UnitCube;
  /** The modeled points, best first. */
  readonly observations: Observation[];
  /** The parameter that each input column of the process encodes. */
  readonly #sources: number[];
  readonly #posterior: Posterior;

  constructor(
    cube: UnitCube,
    observations: Observation[],
    pendingPoints: Float64Array[],
    isGlobal: boolean,
  ) {
    this.cube = cube;
    this.observations = observations;
    this.#sources = cube.choiceCounts.flatMap((count, i) => new Array(count || 1).fill(i));
    const inputs = observations.map(({ point }) => this.#encodePoint(point));
    const scores = observations.map(({ score }) => score);
    const { params, targets } = fitSurrogate(inputs, this.#sources, scores, isGlobal);
    const pendingInputs = pendingPoints.map((point) => this.#encodePoint(point));
    this.#posterior = new Posterior(inputs, targets, params, pendingInputs);
  }

  /** The mean less `width` deviations. `gradient` receives its derivatives in the numeric parameters. */
  computeLowerBound(point: Float64Array, width: number, gradient?: Float64Array): number {
    const input = this.#encodePoint(point);
    if (!gradient) return this.#posterior.computeLowerBound(input, width);
    const inputGradient = new Float64Array(input.length);
    const value = this.#posterior.computeLowerBound(input, width, inputGradient);
    for (const [c, i] of this.#sources.entries()) {
      gradient[i] = this.cube.choiceCounts[i] ? 0 : inputGradient[c];
    }
    return value;
  }

  /** Releases the Wasm memory. No other method may be called afterwards. */
  release(): void {
    this.#posterior.release();
  }

  /** Copies the numeric coordinates, and one-hot encodes the categories. */
  #encodePoint(point: Float64Array): Float64Array {
    const input = new Float64Array(this.#sources.length);
    let column = 0;
    for (const [i, count] of this.cube.choiceCounts.entries()) {
      input[column + Math.floor(point[i] * count)] = count ? INDICATOR : point[i];
      column += count || 1;
    }
    return input;
  }
}
