import type { Matrix } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { Encoding } from "./encode/encoding.js";
import { readTarget, type TargetOptions } from "./encode/read-target.js";
import type { Table } from "./table.js";

/** The features and target of a table, for `fit(X, y)`. */
export interface Prepared<Y> {
  X: Matrix;
  y: Y;
  featureNames: readonly string[];
  /** The same rows as typed features, which each estimator encodes as suits it. */
  readonly features: Matrix;
  /** Encodes new rows in the same way. */
  encoding: Encoding;
}

/** Encodes the rows that have a target. The default `task` is regression. */
export function prepare(
  table: Table,
  options: TargetOptions & { task: "classification" },
): Prepared<Label[]>;
export function prepare(
  table: Table,
  options?: TargetOptions & { task?: "regression" },
): Prepared<Float64Array>;
export function prepare(table: Table, options?: TargetOptions): Prepared<Float64Array | Label[]>;
export function prepare(table: Table, options?: TargetOptions): Prepared<Float64Array | Label[]> {
  const { task = "regression", ...columnOptions } = options ?? {};
  const { name, rows, y } = readTarget(table, { ...columnOptions, task });
  const { encoding } = Encoding.learn(table, { ...columnOptions, target: name, rows });
  return {
    X: encoding.encode(table, rows).X,
    y,
    featureNames: encoding.featureNames,
    encoding,
    get features() {
      return encoding.encodeFeatures(table, rows).X;
    },
  };
}
