import { type ColumnOptions, readTarget, type Table } from "@tunekit/data";
import type { Task } from "@tunekit/model";

/** A task, and why it was chosen. */
export interface TaskChoice {
  task: Task;
  /** Reads like "the target is text". */
  reason: string;
}

/** The maximum number of distinct integers that are interpreted as class codes. */
const MAX_CLASS_CODE_COUNT = 10;

/** Class codes repeat: each must have at least this many rows on average. */
const MIN_ROWS_PER_CLASS_CODE = 5;

/**
 * Detects classification if the target is text, has two values, or is a few consecutive integers
 * from 0 or 1; otherwise regression. `target` is the column's name, or the column options.
 */
export function detectTask(table: Table, target?: string | ColumnOptions): TaskChoice {
  const { y } = readTarget(table, typeof target === "string" ? { target } : target);
  if (Array.isArray(y)) return { task: "classification", reason: "the target holds labels" };
  const distinct = new Set<number>();
  for (let i = 0; i < y.length && distinct.size <= MAX_CLASS_CODE_COUNT; i++) distinct.add(y[i]);
  const values = [...distinct].sort((a, b) => a - b);
  if (values.length === 2 && y.length >= 4)
    return { task: "classification", reason: "the target has two values" };
  const isClassCodes =
    values.length > 2 &&
    values.length <= Math.min(MAX_CLASS_CODE_COUNT, y.length / MIN_ROWS_PER_CLASS_CODE) &&
    [0, 1].some((first) => values.every((value, k) => value === first + k));
  if (!isClassCodes) return { task: "regression", reason: "the target holds numbers" };
  const reason = `the target is the whole numbers ${values[0]} to ${values.at(-1)}`;
  return { task: "classification", reason };
}
