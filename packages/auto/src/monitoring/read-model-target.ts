import { readTarget, type Table } from "@tunekit/data";
import type { Label } from "@tunekit/model";
import { readSignedTimes } from "../dataset-columns.js";
import { findClass } from "../decisions.js";
import type { Targets } from "../predictions.js";
import type { TablePredictor } from "../table-predictor.js";

/** Reads the values of a model's target in `table`, with labels spelled as in training, if it has any. */
export function readModelTarget(
  { target, estimator, profile }: TablePredictor,
  table: Table,
): { rows: Int32Array; y: Targets } | undefined {
  const column = target === undefined ? undefined : table.find(target);
  if (!column || (column.texts.length === 0 && column.numbers.every(Number.isNaN)))
    return undefined;
  const { rows, y } = readTarget(table, { target, task: estimator.task });
  if (estimator.capabilities.predictsRisk)
    return {
      rows,
      y: readSignedTimes(table, { name: column.name, rows, y }, profile?.eventColumn),
    };
  if (estimator.task === "regression") return { rows, y };
  const { classes } = estimator;
  const labels = new Map<Label, Label>();
  const matchLabel = (label: Label): Label => findClass(classes, label) ?? label;
  return { rows, y: (y as Label[]).map((label) => labels.getOrInsertComputed(label, matchLabel)) };
}
