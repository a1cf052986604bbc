// Converts a table's named columns to typed features, with the encoder of each column's kind.
import type { Feature, TypedMatrix, TypedMatrixInit } from "@tunekit/model";
import type { Column } from "../column.js";
import { formatCount, formatNames, throwInputError } from "../errors.js";
import type { Table } from "../table.js";
import { type CategoricalSpec, categoricalEncoder } from "./categorical-encoder.js";
import type { ColumnEncoder } from "./column-encoder.js";
import { type NumericSpec, numericEncoder } from "./numeric-encoder.js";
import { type TagSpec, tagEncoder } from "./tag-encoder.js";
import { type TextSpec, textEncoder } from "./text-encoder.js";

export type ColumnSpec = NumericSpec | CategoricalSpec | TagSpec | TextSpec;

/** The encoder of each kind of column. */
export const COLUMN_ENCODERS: Record<ColumnSpec["kind"], ColumnEncoder<ColumnSpec>> = {
  number: numericEncoder,
  duration: numericEncoder,
  date: numericEncoder,
  categories: categoricalEncoder,
  tags: tagEncoder,
  text: textEncoder,
};

/** The pairs grow quadratically, so only this many date columns are subtracted from each other. */
const MAX_SUBTRACTED_DATES = 6;

/** Lists the pairs of date columns whose difference is a feature, as indices into `specs`. */
function listDatePairs(specs: readonly ColumnSpec[]): [number, number][] {
  const dates = [...specs.keys()].filter((j) => "parts" in specs[j]).slice(0, MAX_SUBTRACTED_DATES);
  return dates.flatMap((j, k) => dates.slice(0, k).map((i): [number, number] => [j, i]));
}

/** Columns, and their features: those of each column, and then the differences between dates. */
export interface FeatureLayout {
  specs: readonly ColumnSpec[];
  features: readonly Feature[];
}

/** Lists the features of `specs`. */
export function createLayout(specs: readonly ColumnSpec[]): FeatureLayout {
  const features = specs.flatMap((spec) =>
    COLUMN_ENCODERS[spec.kind]
      .listFeatures(spec)
      .map((feature) => ({ ...feature, sourceColumn: spec.name })),
  );
  const differences = listDatePairs(specs).map(([j, i]): Feature => {
    const { name } = specs[j];
    return {
      kind: "number",
      name: `${name} - ${specs[i].name}`,
      sourceColumn: name,
      hasMissing: false,
    };
  });
  return { specs, features: [...features, ...differences] };
}

/** Omits what only typed features have: indicators, outlier handling, date parts and text scores. */
export function toPlainSpec(spec: ColumnSpec): ColumnSpec {
  if (spec.kind === "text") return { ...spec, model: undefined };
  const { parts, hasMissing, sentinels, inlierRange, ...plain } = spec as NumericSpec;
  return plain;
}

function findColumns(table: Table, specs: readonly ColumnSpec[], target?: string): Column[] {
  // An absent "X" must not match an "x" that was a different column in training.
  const trainingNames = new Set([target, ...specs.map(({ name }) => name)]);
  const columns = specs.map(({ name }) => {
    const column = table.find(name);
    return column?.name === name || !trainingNames.has(column?.name) ? column : undefined;
  });
  const absentNames = specs.filter((_, j) => !columns[j]).map(({ name }) => name);
  if (absentNames.length > 0) {
    const noun = absentNames.length > 1 ? "columns" : "column";
    const message = `missing ${noun} ${formatNames(absentNames)}, which the model needs.`;
    throwInputError(table.name, message);
  }
  return columns as Column[];
}

/** Computes the features of `rows`, with notes on missing cells and unseen categories. */
export function encodeColumns<Typed extends TypedMatrix>(
  table: Table,
  { specs, features }: FeatureLayout,
  target: string | undefined,
  rows: Int32Array,
  MatrixClass: new (parts: TypedMatrixInit) => Typed,
): { X: Typed; notes: string[] } {
  const X = new MatrixClass({ rows: rows.length, features });
  const notes: string[] = [];
  const firstFeatures: Float64Array[] = [];
  let [featureIndex, missingCount] = [0, 0];
  for (const [j, column] of findColumns(table, specs, target).entries()) {
    const encoded = COLUMN_ENCODERS[specs[j].kind].transform(table, column, specs[j], rows);
    firstFeatures.push(X.getColumn(featureIndex));
    for (const values of encoded.values) X.getColumn(featureIndex++).set(values);
    missingCount += encoded.missingCount;
    if (encoded.note) notes.push(encoded.note);
  }
  for (const [j, i] of listDatePairs(specs)) {
    const difference = firstFeatures[j].map((days, row) => days - firstFeatures[i][row]);
    X.getColumn(featureIndex++).set(difference);
  }
  if (missingCount > 0) notes.push(`Filled in ${formatCount(missingCount, "missing cell")}.`);
  return { X, notes };
}
