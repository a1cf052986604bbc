import { checkList, isList, TunekitError, type VectorInput } from "@tunekit/linalg";
import { type Rule, readOptions, rule } from "@tunekit/options";

/** Box constraints: one number for all coordinates, or one each. ±Infinity means unbounded. */
export interface Bounds {
  lower?: number | VectorInput;
  upper?: number | VectorInput;
}

/** Validated bounds, with a lower and an upper bound for every coordinate. */
export interface Box {
  lower: Float64Array;
  upper: Float64Array;
}

function createLimitRule(unbounded: number): Rule<number | VectorInput> {
  const scalarRule: Rule<number> = (value, where) =>
    value === unbounded ? unbounded : rule.number()(value, where);
  return (value = unbounded, where) =>
    (isList(value) ? rule.list(scalarRule) : scalarRule)(value, where);
}

/** Creates the rule for a `bounds` option. */
export function createBoundsRule(): Rule<Required<Bounds>> {
  return (value, where) =>
    readOptions(where, value, {
      lower: createLimitRule(-Infinity),
      upper: createLimitRule(Infinity),
    });
}

/** Broadcasts `bounds` to `dimension` coordinates, and checks that lower ≤ upper. */
export function toBox(caller: string, bounds: Required<Bounds>, dimension: number): Box {
  const [lower, upper] = (["lower", "upper"] as const).map((side) => {
    const limit = bounds[side];
    if (typeof limit === "number") return new Float64Array(dimension).fill(limit);
    checkList(`${caller}: bounds.${side}`, limit, dimension);
    return Float64Array.from(limit);
  });
  const i = lower.findIndex((limit, k) => limit > upper[k]);
  if (i < 0) return { lower, upper };
  const message = `${caller}: bounds.lower[${i}] is ${lower[i]}, above bounds.upper[${i}], ${upper[i]}.`;
  throw new TunekitError("invalid_option", message);
}

/** Projects `x` onto `box`, in place. */
export function clampToBox(x: Float64Array, { lower, upper }: Box): Float64Array {
  for (let i = 0; i < x.length; i++) x[i] = Math.min(Math.max(x[i], lower[i]), upper[i]);
  return x;
}
