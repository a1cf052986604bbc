import { formatValue, type VectorInput } from "@tunekit/linalg";
import { type FeatureEncoder, FeatureMatrix, prefersSparse } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { throwInputError } from "../errors.js";
import type { Table } from "../table.js";
import { createLayout, encodeColumns, toPlainSpec } from "./column-features.js";
import { type ColumnOptions, createColumnRules, resolveOverrides } from "./column-options.js";
import { type ColumnSummary, fitColumn } from "./fit-column.js";
import { FittedEncoding, resolveRows } from "./fitted-encoding.js";
import { findUsedIndices } from "./indexed-rows.js";

type LearnOptions = ColumnOptions & {
  rows?: VectorInput;
  /** Columns of tag lists, or of free text, which `fitTextModels` then scores. */
  text?: readonly string[];
};

/** Converts tables to typed features, or to matrices of finite numbers. */
export class Encoding extends FittedEncoding {
  protected static override readonly matrixClass = FeatureMatrix;

  /** Fits an encoding to `rows` (by default, all), and summarizes how each column is encoded. */
  static learn(
    table: Table,
    options?: LearnOptions,
  ): { encoding: Encoding; columns: ColumnSummary[] } {
    const rules = {
      ...createColumnRules(),
      text: createColumnRules().ignore,
      rows: rule.unchecked<VectorInput | undefined>(),
    };
    const resolved = readOptions<LearnOptions>("Encoding.learn", options, rules);
    const { maxCategories = Infinity } = resolved;
    const rows = resolveRows("Encoding.learn", table, resolved.rows);
    const target = resolved.target === undefined ? undefined : table.column(resolved.target);
    const overrides = resolveOverrides(table, resolved);
    const fitted = (table.sparseRows ? [] : table.columns)
      .filter((column) => column !== target)
      .map((column) => fitColumn(table, column, rows, overrides.get(column), maxCategories));
    const columns = fitted.flatMap(({ spec }) => spec ?? []);
    const summaries = fitted.map(({ summary }) => summary);
    const { indices, valuesPerRow = 0 } = table.sparseRows
      ? findUsedIndices(table.sparseRows, rows)
      : {};
    if ((indices ?? columns).length === 0) {
      const reasons = summaries
        .slice(0, 5)
        .map(({ name, detail }) => ` ${formatValue(name)} is left out: ${detail}.`);
      throwInputError(table.name, `there is no column to learn from.${reasons.join("")}`);
    }
    const state = { target: target?.name, columns, indices };
    const format = prefersSparse(indices?.length ?? 0, valuesPerRow) ? "sparse" : "dense";
    const encoder: FeatureEncoder = indices
      ? { inputs: [], transforms: [], format }
      : encodeColumns(
          table,
          createLayout(columns.map(toPlainSpec)),
          state.target,
          rows,
          FeatureMatrix,
        ).X.fitEncoder().encoder;
    return { encoding: new Encoding({ ...state, encoder }), columns: summaries };
  }
}
