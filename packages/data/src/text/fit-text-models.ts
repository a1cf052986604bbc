import { type Matrix, range } from "@tunekit/linalg";
import { countCodes, encodeLabels, FeatureMatrix, type Label } from "@tunekit/model";
import { runAsync } from "@tunekit/parallel";
import { type Column, getCellText } from "../column.js";
import { type ColumnOptions, resolveOverrides } from "../encode/column-options.js";
import type { Encoding } from "../encode/encoding.js";
import { inferColumnType } from "../encode/infer-column-type.js";
import type { TextSpec } from "../encode/text-encoder.js";
import type { Table } from "../table.js";
import { resemblesText } from "./detect-text.js";
import { fitTermModel } from "./fit-term-model.js";

/** The rows that text models are fitted to. `y`, `weights` and `groups` have an element for each. */
export interface TextTrainingData {
  table: Table;
  rows: Int32Array;
  y: Float64Array | Label[];
  weights?: Float64Array;
  /** Codes from 0. No row is scored by a model that was fitted to a row of its group. */
  groups?: Int32Array;
  /** Whether the rows are in time order, so that each fold is one period. */
  isOrdered?: boolean;
  seed?: number;
  signal?: AbortSignal;
}

/** Only this many of the most frequent classes get a score, since each is a feature. */
const MAX_CLASS_COUNT = 100;

/** Lists the columns in `options.text`, and those with no override that hold text or tag lists. */
export function listTextColumns(
  table: Table,
  rows: Int32Array,
  options: ColumnOptions & { text?: readonly string[] },
): string[] {
  const overrides = resolveOverrides(table, options);
  const isText = (column: Column): boolean =>
    column.name !== options.target &&
    column.texts.length > 0 &&
    !column.sparse &&
    resemblesText(column, rows) &&
    inferColumnType(table, column, rows).kind === "text";
  return table.columns
    .filter((column) => (overrides.has(column) ? overrides.get(column) === "text" : isText(column)))
    .map(({ name }) => name);
}

/** The classes that get a score. Of two, the first's score would be the negative of the second's. */
function selectClasses(y: Label[]): string[] {
  const { classes, codes } = encodeLabels("y", y);
  if (classes.length === 2) return [String(classes[1])];
  const counts = countCodes(codes);
  const order = range(classes.length).sort((a, b) => counts[b] - counts[a]);
  return Array.from(order.slice(0, MAX_CLASS_COUNT).sort(), (code) => String(classes[code]));
}

/**
 * Fits or refits the model of each text column of `encoding`, and encodes the training rows. In `X`,
 * each row has the scores of a model that never saw it. `encodeFeatures` suits only other rows.
 */
export async function fitTextModels(
  encoding: Encoding,
  data: TextTrainingData,
): Promise<{ encoding: Encoding; X: Matrix }> {
  const { table, rows, y, weights, groups, isOrdered = false, seed = 0, signal } = data;
  const { textSpecs } = encoding;
  if (textSpecs.length === 0) return { encoding, X: encoding.encodeFeatures(table, rows).X };
  const unscored = encoding
    .replaceTextSpecs(textSpecs.map((spec) => ({ ...spec, model: undefined })))
    .encodeFeatures(table, rows).X as FeatureMatrix;
  // A refit keeps the classes, and so the features, even if its rows lack one.
  const classes = Array.isArray(y) ? (textSpecs[0].classes ?? selectClasses(y)) : undefined;
  const targets = classes?.map((label) =>
    Float64Array.from(y as Label[], (value) => Number(String(value) === label)),
  ) ?? [y as Float64Array];
  const settings = {
    targets,
    weights,
    groups,
    isOrdered,
    seed,
    budgetFraction: 1 / textSpecs.length,
  };
  const specs: TextSpec[] = [];
  const scores = new Map<string | undefined, Float64Array[]>();
  for (const spec of textSpecs) {
    const column = table.column(spec.name);
    const texts = Array.from(rows, (row) => getCellText(column, row));
    const { model, outOfFold } = await runAsync(fitTermModel({ ...settings, texts }), signal);
    specs.push({ ...spec, model, classes });
    scores.set(spec.name, outOfFold);
  }
  const fitted = encoding.replaceTextSpecs(specs);
  // Each text column's scores follow its last unscored feature.
  const X = new FeatureMatrix({ rows: rows.length, features: fitted.features });
  const columns = unscored.features.flatMap(({ sourceColumn }, j, features) => [
    unscored.getColumn(j),
    ...((features[j + 1]?.sourceColumn !== sourceColumn && scores.get(sourceColumn)) || []),
  ]);
  for (const [j, values] of columns.entries()) X.getColumn(j).set(values);
  return { encoding: fitted, X };
}
