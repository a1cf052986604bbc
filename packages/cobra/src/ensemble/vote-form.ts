import { DenseMatrix } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";

/**
 * The layouts of precomputed classifier outputs. Each base learner has one column of probabilities
 * per class, one column with the second class's probability, or one column of labels.
 */
export const VOTE_FORMS = ["probabilities", "second_class", "labels"] as const;

/** One of {@link VOTE_FORMS}. */
export type VoteForm = (typeof VOTE_FORMS)[number];

/** Probabilities that were read from a file are often rounded to two decimals. */
const ROUNDING_TOLERANCE = 0.01;

/** Returns the index of the class that `value` denotes, or −1. Non-numeric classes are denoted by index. */
function findClassIndex(classes: readonly Label[], value: number): number {
  if (typeof classes[0] === "number") return classes.indexOf(value);
  return value in classes ? value : -1;
}

function hasNormalizedBlocks({ rows, columns, values }: DenseMatrix, classCount: number): boolean {
  if (columns % classCount !== 0) return false;
  for (let start = 0; start < values.length; start += classCount * rows) {
    for (let i = 0; i < rows; i++) {
      let sum = 0;
      for (let c = 0; c < classCount; c++) sum += values[start + c * rows + i];
      if (Math.abs(sum - 1) > ROUNDING_TOLERANCE * classCount) return false;
    }
  }
  return true;
}

/** Returns the layout of precomputed outputs, or `undefined` if none matches. */
export function detectVoteForm(X: DenseMatrix, classes: readonly Label[]): VoteForm | undefined {
  const isInUnitInterval = X.values.every((value) => value >= 0 && value <= 1);
  if (isInUnitInterval && hasNormalizedBlocks(X, classes.length)) return "probabilities";
  if (X.values.every((value) => findClassIndex(classes, value) >= 0)) return "labels";
  return isInUnitInterval && classes.length === 2 ? "second_class" : undefined;
}

/** Converts X to one column per base learner and class. An unknown label gives every class 0. */
export function convertToProbabilities(
  X: DenseMatrix,
  classes: readonly Label[],
  form: VoteForm,
): DenseMatrix {
  if (form === "probabilities") return X;
  const { rows, columns } = X;
  const probabilities = new DenseMatrix({ rows, columns: columns * classes.length });
  for (let m = 0; m < columns; m++) {
    const block = probabilities.values.subarray(m * classes.length * rows);
    for (const [i, value] of X.getColumn(m).entries()) {
      if (form === "second_class") {
        block[i] = 1 - value;
        block[rows + i] = value;
      } else {
        const classIndex = findClassIndex(classes, value);
        if (classIndex >= 0) block[classIndex * rows + i] = 1;
      }
    }
  }
  return probabilities;
}
