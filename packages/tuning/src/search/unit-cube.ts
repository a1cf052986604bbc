import type { Choice, Parameter, Params, SearchSpace } from "./search-space.js";

/** The map between one parameter's values and [0, 1]. Each discrete value has an interval there. */
interface Axis {
  toValue(coordinate: number): Choice;
  toCoordinate(value: Choice): number;
}

/** Floats are rounded to this many digits, so that the ends of a log scale are exact. */
const SIGNIFICANT_DIGITS = 15;

function createAxis(parameter: Parameter): Axis {
  if (parameter.type === "categorical") {
    const { choices } = parameter;
    return {
      toValue: (u) => choices[Math.min(Math.floor(u * choices.length), choices.length - 1)],
      toCoordinate: (value) => (choices.indexOf(value) + 0.5) / choices.length,
    };
  }
  const { type, low, high, log } = parameter;
  const [transform, invert] = log ? [Math.log, Math.exp] : [Number, Number];
  const margin = type === "int" ? 0.5 : 0;
  const [start, end] = [transform(low - margin), transform(high + margin)];
  return {
    toValue(u) {
      const value = invert((1 - u) * start + u * end);
      const rounded = type === "int" ? Math.round(value) : +value.toPrecision(SIGNIFICANT_DIGITS);
      // Adding 0 turns −0, which JSON does not preserve, into 0.
      return Math.max(low, Math.min(high, rounded)) + 0;
    },
    // Halving keeps the differences finite for any finite bounds.
    toCoordinate: (value) =>
      (transform(value as number) / 2 - start / 2) / (end / 2 - start / 2) || 0,
  };
}

/** Represents the parameters of a search space as a point of [0, 1]ᵈ. */
export class UnitCube {
  readonly dimension: number;
  /** The number of choices of each categorical parameter, and 0 for each numeric one. */
  readonly choiceCounts: number[];
  /** The number of distinct points, which is infinite if a float can vary. */
  readonly pointCount: number;
  readonly #names: string[];
  readonly #axes: Axis[];

  constructor(space: SearchSpace) {
    const parameters = Object.values(space);
    this.#names = Object.keys(space);
    this.#axes = parameters.map(createAxis);
    this.dimension = parameters.length;
    this.choiceCounts = parameters.map((p) => (p.type === "categorical" ? p.choices.length : 0));
    this.pointCount = parameters.reduce((count, p) => {
      if (p.type === "categorical") return count * p.choices.length;
      return p.type === "float" && p.low < p.high ? Infinity : count * (p.high - p.low + 1);
    }, 1);
  }

  toParams(point: Float64Array): Params {
    return Object.fromEntries(
      this.#names.map((name, i) => [name, this.#axes[i].toValue(point[i])]),
    );
  }

  toPoint(params: Params): Float64Array {
    return Float64Array.from(this.#names, (name, i) => this.#axes[i].toCoordinate(params[name]));
  }

  /** The Euclidean distance, in which two different categories are 1 apart. */
  computeDistance(a: Float64Array, b: Float64Array): number {
    let sum = 0;
    for (let i = 0; i < a.length; i++)
      sum += this.choiceCounts[i] ? +(a[i] !== b[i]) : (a[i] - b[i]) ** 2;
    return Math.sqrt(sum);
  }

  /** Moves `point` to the position of the parameters that it stands for. */
  roundPoint(point: Float64Array): Float64Array {
    return point.map((u, i) => this.#axes[i].toCoordinate(this.#axes[i].toValue(u)));
  }
}
