import { formatValue } from "@tunekit/linalg";
import * as v from "valibot";
import { isMissingToken, parseBoolean } from "../cells/tokens.js";
import type { Column } from "../column.js";
import { countValues, getCategoryKey } from "../convert/categories.js";
import { formatCount, formatNames, throwInputError } from "../errors.js";
import type { Table } from "../table.js";
import type { ColumnEncoder, ColumnValues } from "./column-encoder.js";

/** A column whose feature is the index of its category. */
export interface CategoricalSpec {
  name: string;
  kind: "categories";
  /** The labels. "" is the category of missing cells, and `null` pools rare categories. */
  categories: (string | null)[];
  /** Whether the labels are booleans, which match in any spelling. */
  isBoolean?: boolean;
  /** Whether a long column in which no category is known is an error. */
  requiresKnownCategory?: boolean;
}

/** If this many cells are present and none is a known category, the column holds other data. */
const MIN_MISMATCH_COUNT = 20;

/** Creates a lookup from a spelling to its index in `spec.categories`, exact matches first. */
function createCategoryLookup(spec: CategoricalSpec): (text: string) => number | undefined {
  const getKey = (text: string): string | boolean => {
    const key = getCategoryKey(text);
    return spec.isBoolean ? (parseBoolean(key) ?? key) : key;
  };
  const indicesByLabel = new Map(spec.categories.map((label, index) => [label, index]));
  const indicesByKey = new Map<string | boolean, number>();
  for (const [label, index] of indicesByLabel) {
    if (label !== null) indicesByKey.getOrInsert(getKey(label), index);
  }
  return (text) =>
    indicesByLabel.get(text) ?? indicesByKey.get(isMissingToken(text) ? "" : getKey(text));
}

/** An unseen category is pooled if the rare ones were, and is otherwise missing. */
function transform(
  table: Table,
  column: Column,
  spec: CategoricalSpec,
  rows: Int32Array,
): ColumnValues {
  const { categories } = spec;
  const { spellings, spellingIndices, counts } = countValues(column, rows);
  const knownIndices = spellings.map(createCategoryLookup(spec));
  let [missingCount, unseenCount, hasKnownCategory] = [0, 0, false];
  const unseen: string[] = [];
  for (const [k, text] of spellings.entries()) {
    const index = knownIndices[k];
    if (index !== undefined) hasKnownCategory ||= categories[index] !== "";
    else if (text === "" || isMissingToken(text)) missingCount += counts[k];
    else if (counts[k] > 0) {
      unseenCount += counts[k];
      unseen.push(text);
    }
  }
  if (spec.requiresKnownCategory && !hasKnownCategory && unseenCount >= MIN_MISMATCH_COUNT) {
    const expected = formatNames(categories.filter(Boolean) as string[], 3);
    throwInputError(
      { name: table.name, column: column.name },
      `none of its ${formatCount(unseenCount, "value")} occurred in training: expected ${expected}, but found ` +
        `${formatNames(unseen, 3)}. Correct the column, or empty it to predict without it.`,
    );
  }
  const pooledIndex = categories.indexOf(null);
  const treatment =
    pooledIndex < 0
      ? "not seen in training, taken as the average one"
      : 'that is rare or new, taken as "other"';
  const note = `Column ${formatValue(column.name)}: ${formatCount(unseenCount, "row")} with a category ${treatment}: ${formatNames(unseen, 3)}.`;
  const codes = knownIndices.map((index) => index ?? (pooledIndex < 0 ? Number.NaN : pooledIndex));
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = codes[spellingIndices[rows[i]]];
  return { values: [values], missingCount, note: unseenCount > 0 ? note : undefined };
}

/** Encodes categories and booleans. */
export const categoricalEncoder: ColumnEncoder<CategoricalSpec> = {
  createSchema: () => ({
    categories: v.pipe(v.array(v.nullable(v.string())), v.minLength(2)),
    isBoolean: v.optional(v.boolean()),
    requiresKnownCategory: v.optional(v.boolean()),
  }),
  listFeatures({ name, categories }) {
    const labels = categories.map((label) => (label === null ? "(other)" : label || "(missing)"));
    return [{ kind: "category", name, categoryCount: labels.length, labels }];
  },
  transform,
};
