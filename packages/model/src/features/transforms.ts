// The fitted transforms of a feature encoder. Each computes encoded columns from one input column.
import { type DenseMatrix, SparseMatrix } from "@tunekit/linalg";
import * as v from "valibot";
import { count, finite, vector } from "../saved/schemas.js";
import type { Feature, FeatureType } from "./feature.js";
import type { TypedMatrix } from "./typed-matrix.js";

/** The saved fields of each type of transform. */
interface TransformFields {
  /** The column as it is, NaN included. */
  copy: object;
  /** Replaces NaN with `fill`. */
  impute: { fill: number };
  /** One of two parts whose sum is the imputed value: its excess over `fill` if it is an outlier, or the rest. */
  split: { fill: number; low: number; high: number; isExcess: boolean };
  /** Imputes, and grows logarithmically beyond `low` and `high`, in units of `spread`. */
  compress: { fill: number; low: number; high: number; spread: number };
  /** 1 where the value is missing. */
  indicator: object;
  /** A column for each integer value from `first`. A missing value gets `frequencies`, or zeros. */
  oneHot: { first: number; frequencies?: Float64Array };
  /** The sine or cosine of `order` cycles per period; 0 where the value is missing. */
  harmonic: { order: number; isCosine: boolean };
  /** A number for each category, such as its target statistic; 0 where the value is missing. */
  lookup: { values: Float32Array; label: string };
  /** The standardized value, minus its mean in the row's category of the column `group`. */
  deviation: { center: number; scale: number; group: number; means: Float32Array };
}

type TransformType = keyof TransformFields;

/** A fitted transform of the input column at index `column`. */
export type Transform<Type extends TransformType = TransformType> = {
  [T in Type]: { type: T; column: number } & TransformFields[T];
}[Type];

/** One encoded column, or several that are mostly zero. */
export type Block = Float64Array | SparseMatrix;

interface TransformModule<Fields> {
  createSchema(input: FeatureType, inputs: readonly FeatureType[]): v.ObjectEntries;
  apply(fields: Fields, values: Float64Array, input: Feature, X: DenseMatrix): Block;
  /** For each encoded column, the text that follows the input's name. The default is `[""]`. */
  listSuffixes?(fields: Fields, input: Feature, inputs: readonly Feature[]): string[];
}

/** Returns the count of distinct integer values of a category or a periodic feature. */
export function countLevels({ categoryCount, period = 0 }: FeatureType): number {
  return categoryCount ?? Math.ceil(period);
}

function mapPresent(values: Float64Array, fill: number, map?: (x: number) => number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    result[i] = Number.isNaN(values[i]) ? fill : map ? map(values[i]) : values[i];
  }
  return result;
}

const TRANSFORMS: { [T in TransformType]: TransformModule<TransformFields[T]> } = {
  copy: { createSchema: () => ({}), apply: (_, values) => values },
  impute: {
    createSchema: () => ({ fill: finite() }),
    apply: ({ fill }, values) => (values.includes(Number.NaN) ? mapPresent(values, fill) : values),
  },
  split: {
    createSchema: () => ({
      fill: finite(),
      low: v.number(),
      high: v.number(),
      isExcess: v.boolean(),
    }),
    apply: ({ fill, low, high, isExcess }, values) =>
      mapPresent(values, isExcess ? 0 : fill, (x) => {
        const inlier = x < low || x > high ? fill : x;
        return isExcess ? x - inlier : inlier;
      }),
    listSuffixes: ({ isExcess }) => [isExcess ? " (outliers)" : ""],
  },
  compress: {
    createSchema: () => ({ fill: finite(), low: finite(), high: finite(), spread: finite() }),
    apply: ({ fill, low, high, spread }, values) =>
      mapPresent(values, fill, (x) => {
        const nearest = Math.min(Math.max(x, low), high);
        return nearest + spread * Math.asinh((x - nearest) / spread);
      }),
  },
  indicator: {
    createSchema: () => ({}),
    apply: (_, values) => mapPresent(values, 1, () => 0),
    listSuffixes: () => [" is missing"],
  },
  oneHot: {
    createSchema: (input) => ({
      first: v.pipe(count(), v.ltValue(countLevels(input))),
      frequencies: v.optional(vector(countLevels(input))),
    }),
    apply: ({ first, frequencies = [] }, values, input) =>
      SparseMatrix.fromEntries(values.length, countLevels(input) - first, (addEntry) => {
        for (let row = 0; row < values.length; row++) {
          if (values[row] >= first) addEntry(row, Math.floor(values[row]) - first, 1);
          if (!Number.isNaN(values[row])) continue;
          for (let k = first; k < frequencies.length; k++) addEntry(row, k - first, frequencies[k]);
        }
      }),
    listSuffixes: ({ first }, input) =>
      Array.from({ length: countLevels(input) }, (_, k) => `=${input.labels?.[k] ?? k}`).slice(
        first,
      ),
  },
  harmonic: {
    createSchema: () => ({ order: count(), isCosine: v.boolean() }),
    apply: ({ order, isCosine }, values, { period = 1 }) =>
      mapPresent(values, 0, (x) =>
        (isCosine ? Math.cos : Math.sin)((2 * Math.PI * order * x) / period),
      ),
    listSuffixes: ({ order, isCosine }) => [` (${isCosine ? "cos" : "sin"} ${order})`],
  },
  lookup: {
    createSchema: (input) => ({
      values: v.pipe(v.instance(Float32Array), v.length(countLevels(input))),
      label: v.string(),
    }),
    apply: ({ values }, codes) => mapPresent(codes, 0, (code) => values[code]),
    listSuffixes: ({ label }) => [` (${label})`],
  },
  deviation: {
    createSchema: (_, inputs) => ({
      center: finite(),
      scale: finite(),
      group: v.pipe(count(), v.ltValue(inputs.length)),
      means: v.instance(Float32Array),
    }),
    apply({ center, scale, group, means }, values, _, X) {
      const codes = X.getColumn(group);
      return values.map((x, row) => (x - center) / scale - (means[codes[row]] ?? 0) || 0);
    },
    listSuffixes: ({ group }, _, inputs) => [` (within ${inputs[group].name ?? `x${group}`})`],
  },
};

/** Computes a transform's encoded columns for the rows of X. */
export function applyTransform<T extends TransformType>(
  transform: Transform<T>,
  X: TypedMatrix,
): Block {
  const { type, column } = transform;
  return TRANSFORMS[type].apply(transform, X.getColumn(column), X.features[column], X);
}

/** Returns the text that follows the input's name in the name of each encoded column. */
export function listSuffixes<T extends TransformType>(
  transform: Transform<T>,
  inputs: readonly Feature[],
): string[] {
  const { type, column } = transform;
  return TRANSFORMS[type].listSuffixes?.(transform, inputs[column], inputs) ?? [""];
}

/** Creates the schema of a saved transform of one of `inputs`. */
export function createTransformSchema(
  inputs: readonly FeatureType[],
): v.GenericSchema<unknown, Transform> {
  const header = {
    type: v.picklist(Object.keys(TRANSFORMS)),
    column: v.pipe(count(), v.ltValue(inputs.length)),
  };
  return v.lazy((saved) => {
    const { type, column } = Object(saved) as Transform;
    const isKnown = Object.hasOwn(TRANSFORMS, type) && inputs[column];
    const fields = isKnown ? TRANSFORMS[type].createSchema(inputs[column], inputs) : {};
    return v.strictObject({ ...header, ...fields });
  }) as v.GenericSchema<unknown, Transform>;
}
