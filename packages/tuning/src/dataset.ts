import {
  type ClassificationData,
  countCodes,
  type Label,
  type RegressionData,
} from "@tunekit/model";

/** Training data for either task. */
export type Dataset = RegressionData | ClassificationData;

/** Returns the classes of the task, or `undefined` for regression. */
export function getClasses(data: Dataset): readonly Label[] | undefined {
  return "classes" in data ? data.classes : undefined;
}

/** Returns the classes that have at least one row, or `undefined` for regression. */
export function findPresentClasses(data: Dataset): Label[] | undefined {
  if (!("classes" in data)) return undefined;
  const counts = countCodes(data.y);
  return data.classes.filter((_, c) => counts[c] > 0);
}

/** Returns the targets in the form that `fit` accepts: numbers or class labels. */
export function decodeTargets(data: Dataset): Label[] {
  return Array.from(data.y, (value) => ("classes" in data ? data.classes[value] : value));
}
