import { checkList, computeColumnMoments, type MatrixInput, toMatrix } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { throwInvalidInput } from "./errors.js";
import type { LabeledOptions } from "./options.js";

/** The options of the charts of coefficients. */
export interface FeatureOptions extends LabeledOptions {
  /** A name for each column; by default "x0", "x1" and so on. */
  names?: readonly string[];
  /** The training rows. Given them, each coefficient is scaled by its column's standard deviation. */
  X?: MatrixInput;
}

/** The display name and scale of the coefficient at each index. */
export interface Features {
  label: string;
  getName(index: number): string;
  getScale(index: number): number;
}

/** The rules for {@link FeatureOptions}. */
export function createFeatureRules(): rule.Rules<Pick<FeatureOptions, "names" | "X" | "label">> {
  return { names: rule.unchecked(), X: rule.unchecked(), label: rule.optional(rule.string()) };
}

/** Names and scales `count` coefficients, concatenated by class above two classes. */
export function readFeatures(
  caller: string,
  count: number,
  { names, X, label, classes = [] }: FeatureOptions & { classes?: readonly Label[] },
): Features {
  const scores = classes.length > 2 ? classes.length : 1;
  const columns = count / scores;
  if (!Number.isInteger(columns))
    throwInvalidInput(caller, `${count} coefficients do not fit ${scores} classes`);
  if (names !== undefined) checkList(`${caller}: names`, names, columns);
  const rows = X === undefined ? undefined : toMatrix(`${caller}: X`, X);
  if (rows && rows.columns !== columns) {
    throwInvalidInput(caller, `X has ${rows.columns} columns; expected ${columns}`);
  }
  const deviations = rows && computeColumnMoments(rows).deviations;
  return {
    label: label ?? (rows ? "effect of one standard deviation" : "coefficient"),
    getName(index: number): string {
      const name = names?.[index % columns] ?? `x${index % columns}`;
      return scores > 1 ? `${name} → ${classes[Math.floor(index / columns)]}` : name;
    },
    getScale: (index: number): number => deviations?.[index % columns] ?? 1,
  };
}
