import { formatValue, TunekitError } from "@tunekit/linalg";
import { type Rules, rule } from "@tunekit/options";
import type { Column } from "../column.js";
import { LIMITS } from "../limits.js";
import type { Table } from "../table.js";

/** How to use a table's columns. The type of an unlisted column is inferred. */
export interface ColumnOptions {
  /** The column to predict, which is never a feature. */
  target?: string;
  ignore?: readonly string[];
  /** Categories, even if they are written as numbers or look like identifiers. */
  categorical?: readonly string[];
  /** Numbers, durations or dates, even if like identifiers. Other cells count as missing. */
  numeric?: readonly string[];
  /** Keeps this many of a column's most frequent categories, and pools the rest. Default: all. */
  maxCategories?: number;
}

/** The option that lists a column. */
export type ColumnOverride = "ignore" | "categorical" | "numeric" | "text";

/** Creates the validation rules of {@link ColumnOptions}. */
export function createColumnRules(): Rules<ColumnOptions> {
  const names = rule.optional(rule.list(rule.string(), 0));
  return {
    target: rule.optional(rule.string()),
    ignore: names,
    categorical: names,
    numeric: names,
    maxCategories: rule.optional(rule.integer({ min: 1, max: LIMITS.categories })),
  };
}

/** Maps each listed column to the option that lists it. Throws if two options do. */
export function resolveOverrides(
  table: Table,
  options: Partial<Record<ColumnOverride, readonly string[]>>,
): Map<Column, ColumnOverride> {
  const overrides = new Map<Column, ColumnOverride>();
  for (const override of ["ignore", "categorical", "numeric", "text"] as const) {
    for (const name of options[override] ?? []) {
      const existing = overrides.getOrInsert(table.column(name), override);
      if (existing === override) continue;
      const message = `The column ${formatValue(name)} is in both \`${existing}\` and \`${override}\`.`;
      throw new TunekitError("invalid_option", message);
    }
  }
  return overrides;
}
