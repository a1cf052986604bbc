import { formatValue, isList, TunekitError } from "./errors.js";

/** A vector argument: an array or a typed array. */
export type VectorInput = ArrayLike<number>;

/** An Apache Arrow `Vector`, in which a missing value is null. */
export interface ArrowVector<Value> extends Iterable<Value | null> {
  readonly length: number;
  readonly nullCount: number;
}

/** A column of data, such as targets or weights: an array, a typed array or an Arrow vector. */
export type DataVector<Value = number> = ArrayLike<Value | bigint> | ArrowVector<Value | bigint>;

/** Throws the error for a non-finite element. `where` labels it: "Lasso.fit: y[3]". */
export function throwNonFinite(where: string, value: unknown): never {
  throw new TunekitError(
    "invalid_input",
    `${where} is ${formatValue(value)}; expected a finite number.`,
  );
}

/** Returns the index of the first NaN or infinity, or −1. */
export function findNonFiniteIndex(values: Float64Array): number {
  // A sum is finite only if all its terms are, so one test covers eight values.
  let index = 0;
  for (const last = values.length - 8; index <= last; index += 8) {
    const low = values[index] + values[index + 1] + (values[index + 2] + values[index + 3]);
    const high = values[index + 4] + values[index + 5] + (values[index + 6] + values[index + 7]);
    if (!Number.isFinite(low + high)) break;
  }
  for (; index < values.length; index++) if (!Number.isFinite(values[index])) return index;
  return -1;
}

/** Checks that `input` is an array with `length` elements, or non-empty if `length` is omitted. */
export function checkList(
  where: string,
  input: unknown,
  length?: number,
): asserts input is ArrayLike<unknown> {
  let problem: string | undefined;
  if (!isList(input)) problem = `must be an array or a typed array, but is ${formatValue(input)}`;
  else if (length === undefined) problem = input.length === 0 ? "is empty" : undefined;
  else if (input.length !== length) problem = `has ${input.length} values; expected ${length}`;
  if (problem) throw new TunekitError("invalid_input", `${where} ${problem}.`);
}

/**
 * Converts an Arrow vector to an array, and bigints to numbers, without validating them. A bigint
 * beyond 2⁵³ is kept, so that validation rejects it instead of merging distinct labels.
 */
export function toList<Value>(input: DataVector<Value>): ArrayLike<Value> {
  const list = "nullCount" in Object(input) ? [...(input as ArrowVector<Value>)] : input;
  if (!isList(list) || typeof list[0] !== "bigint") return list as ArrayLike<Value>;
  return Array.from(list, (value) =>
    typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value,
  ) as Value[];
}

/** Validates and copies a column of finite numbers. `where` labels errors: "Lasso.fit: y". */
export function toVector(where: string, input: DataVector, length?: number): Float64Array {
  return copyVector(where, toList(input), length);
}

/** {@link toVector} for parameters, which are arrays or typed arrays of numbers. */
export function copyVector(where: string, input: VectorInput, length?: number): Float64Array {
  checkList(where, input, length);
  const vector = new Float64Array(input.length);
  for (let i = 0; i < vector.length; i++) {
    if (!Number.isFinite(input[i])) throwNonFinite(`${where}[${i}]`, input[i]);
    vector[i] = input[i];
  }
  return vector;
}

/** Validates and copies row weights, which must be non-negative and not all zero. */
export function toWeights(where: string, input: DataVector, length: number): Float64Array {
  const weights = toVector(where, input, length);
  const negativeIndex = weights.findIndex((weight) => weight < 0);
  if (negativeIndex >= 0) {
    const message = `${where}[${negativeIndex}] is ${weights[negativeIndex]}; weights cannot be negative.`;
    throw new TunekitError("invalid_input", message);
  }
  if (weights.every((weight) => weight === 0)) {
    throw new TunekitError("invalid_input", `${where} is all zero; some row must have weight.`);
  }
  return weights;
}

/** Validates and copies indices in `[0, count)`. */
export function toIndices(
  where: string,
  input: VectorInput,
  count: number,
  length?: number,
): Int32Array {
  checkList(where, input, length);
  const indices = new Int32Array(input.length);
  for (let i = 0; i < indices.length; i++) {
    const index = input[i];
    if (!(Number.isInteger(index) && index >= 0 && index < count)) {
      const hint = typeof index === "boolean" ? " Pass indices, not a mask." : "";
      throw new TunekitError(
        "invalid_input",
        `${where}[${i}] is ${formatValue(index)}; expected a whole number from 0 to ${count - 1}.${hint}`,
      );
    }
    indices[i] = index;
  }
  return indices;
}
