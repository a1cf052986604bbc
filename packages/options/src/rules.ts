import { formatValue, isList, TunekitError } from "@tunekit/linalg";

/** Validates one option and returns its resolved value. `where` labels errors: "Lasso: alpha". */
export type Rule<T> = (value: unknown, where: string) => T;

/** A rule for every key of `T`. */
export type Rules<T> = { [K in keyof Required<T>]: Rule<T[K]> };

/** Bounds on a number: `min` and `max` are inclusive, `above` and `below` are exclusive. */
export interface NumberBounds {
  min?: number;
  max?: number;
  above?: number;
  below?: number;
}

/** Throws an `invalid_option` error that states the `expected` and the actual value. */
export function throwInvalidOption(where: string, expected: string, value: unknown): never {
  throw new TunekitError(
    "invalid_option",
    `${where} must be ${expected}, but is ${formatValue(value)}.`,
  );
}

function createRangeRule(
  typeName: string,
  accepts: (value: unknown) => boolean,
  range: NumberBounds,
): Rule<number> {
  const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = range;
  return (value, where) => {
    const x = value as number;
    if (accepts(x) && x >= min && x <= max && x > above && x < below) return x;
    const boundLabels = { min: "at least", max: "at most", above: "above", below: "below" };
    const limits = Object.entries(range).map(
      ([key, bound]) => `${boundLabels[key as keyof NumberBounds]} ${bound}`,
    );
    return throwInvalidOption(where, `${typeName} ${limits.join(" and ")}`.trim(), value);
  };
}

/** Accepts a finite number within `range`. */
export function number(range: NumberBounds = {}): Rule<number> {
  return createRangeRule("a finite number", Number.isFinite, range);
}

/** Accepts a safe integer within `range`. */
export function integer(range: NumberBounds = {}): Rule<number> {
  return createRangeRule("a whole number", Number.isSafeInteger, range);
}

/** Accepts `true` or `false`. */
export function boolean(): Rule<boolean> {
  return (value, where) =>
    typeof value === "boolean" ? value : throwInvalidOption(where, "true or false", value);
}

/** Accepts a string. */
export function string(): Rule<string> {
  return (value, where) =>
    typeof value === "string" ? value : throwInvalidOption(where, "a string", value);
}

/** Accepts one of `choices`. */
export function oneOf<const T>(choices: readonly T[]): Rule<T> {
  return (value, where) =>
    choices.includes(value as T)
      ? (value as T)
      : throwInvalidOption(where, `one of ${choices.map(formatValue).join(", ")}`, value);
}

/** Accepts a function. */
export function callback<T extends (...args: never[]) => unknown>(): Rule<T> {
  return (value, where) =>
    typeof value === "function" ? (value as T) : throwInvalidOption(where, "a function", value);
}

/** Accepts an `AbortSignal`. */
export function signal(): Rule<AbortSignal> {
  return (value, where) =>
    typeof (value as AbortSignal | null)?.throwIfAborted === "function"
      ? (value as AbortSignal)
      : throwInvalidOption(where, "an AbortSignal", value);
}

/** Accepts an array of at least `minLength` elements, each validated by `item`. */
export function list<T>(item: Rule<T>, minLength = 1): Rule<T[]> {
  return (value, where) =>
    isList(value) && value.length >= minLength
      ? Array.from(value, (entry, i) => item(entry, `${where}[${i}]`))
      : throwInvalidOption(where, `a list of at least ${minLength}`, value);
}

/** Accepts a non-empty array of numbers within `range`, and copies it. */
export function vector(range: NumberBounds = {}): Rule<Float64Array> {
  const numbers = list(number(range));
  return (value, where) => Float64Array.from(numbers(value, where));
}

/** Accepts any value, for an option that is validated later against the data. */
export function unchecked<T>(): Rule<T> {
  return (value) => value as T;
}

/** Makes `rule` optional. An omitted value becomes `fallback`, which is validated too. */
export function optional<T>(rule: Rule<T>): Rule<T | undefined>;
export function optional<T>(rule: Rule<T>, fallback: unknown): Rule<T>;
export function optional<T>(rule: Rule<T>, fallback?: unknown): Rule<T | undefined> {
  return (value, where) => {
    const resolved = value === undefined ? fallback : value;
    return resolved === undefined ? undefined : rule(resolved, where);
  };
}

/** Accepts a seed for {@link Random}: any safe integer, 0 by default. */
export function seed(): Rule<number> {
  return optional(integer(), 0);
}
