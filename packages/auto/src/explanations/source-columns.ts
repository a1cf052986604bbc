import { formatNames } from "@tunekit/data";
import { formatValue, TunekitError } from "@tunekit/linalg";
import type { ColumnGroups, Label } from "@tunekit/model";
import { findClass } from "../decisions.js";
import type { TablePredictor } from "../table-predictor.js";

/** The table's columns that a model reads, and the group of each of their features. */
export function groupFeatures({ encoding, estimator }: TablePredictor): {
  columns: string[];
  groups: ColumnGroups;
} {
  const groupsByName = new Map<string, number>();
  const names = encoding.isIndexed
    ? encoding.featureNames
    : encoding.features.map(({ sourceColumn }) => sourceColumn as string);
  let indices = Int32Array.from(names, (name) => groupsByName.getOrInsert(name, groupsByName.size));
  // An estimator that was fitted to a plain matrix reads the columns of `Encoding.encode`.
  if (!estimator.featureEncoder) {
    indices = Int32Array.from(
      encoding.featureGroups.flatMap((features, group) => features.map(() => group)),
    );
  }
  return { columns: [...groupsByName.keys()], groups: { count: groupsByName.size, indices } };
}

/** Finds the output to explain: by default, a classifier's positive class, or else its last class. */
export function resolveOutput(
  { estimator, positiveClass }: TablePredictor,
  label?: Label,
): { output: number; class?: Label } {
  if (estimator.task === "regression") {
    if (label === undefined) return { output: 0 };
    const message = `Cannot explain the class ${formatValue(label)}: this model predicts numbers.`;
    throw new TunekitError("invalid_option", message);
  }
  const { classes } = estimator;
  const match = findClass(classes, label ?? positiveClass ?? classes[classes.length - 1]);
  if (match !== undefined) return { output: classes.indexOf(match), class: match };
  const message = `Cannot explain the class ${formatValue(label)}: the model's classes are ${formatNames(classes.map(String))}.`;
  throw new TunekitError("invalid_option", message);
}
