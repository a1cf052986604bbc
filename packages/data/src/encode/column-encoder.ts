import type { Feature } from "@tunekit/model";
import type * as v from "valibot";
import type { Column } from "../column.js";
import type { Table } from "../table.js";

/** A column's features for some rows, and what to report about its cells. */
export interface ColumnValues {
  /** One array for each feature, with NaN where the value is missing. */
  values: Float64Array[];
  missingCount: number;
  note?: string;
}

/** Converts one kind of column to typed features. `Spec` is what `fitColumn` learned about it. */
export interface ColumnEncoder<Spec> {
  /** The schemas of the saved spec's fields, other than `name` and `kind`. */
  createSchema(): v.ObjectEntries;
  listFeatures(spec: Spec): Feature[];
  /** Throws if the column does not hold what it did in training. */
  transform(table: Table, column: Column, spec: Spec, rows: Int32Array): ColumnValues;
}
