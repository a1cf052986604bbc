import { formatValue, TunekitError, toIndices, type VectorInput } from "@tunekit/linalg";

/** The indices of the training rows and of the validation rows. */
export interface Fold {
  train: Int32Array;
  val: Int32Array;
}

/** A fold as users give it. */
export interface FoldInput {
  train: VectorInput;
  val: VectorInput;
}

/** Optional row metadata for a splitter, as codes from 0. */
export interface SplitHints {
  /** Each row's class. */
  labels?: Int32Array;
  /** Each row's group. Built-in splitters never put a group on both sides of a fold. */
  groups?: Int32Array;
}

/** Splits rows into cross-validation folds. */
export interface Splitter {
  readonly name?: string;
  /** The rows are in time order, and no row may be predicted from later ones. */
  readonly ordered?: boolean;
  /** The two sides of a fold may share rows. That biases validation, so it must be declared. */
  readonly overlaps?: boolean;
  /** Needs the caller's `groups`: those inferred from duplicate rows are no substitute. */
  readonly requiresGroups?: boolean;
  split(rows: number, hints?: SplitHints): FoldInput[];
}

/** Validates and copies a fold over `rows` rows. Its sides must be non-empty and disjoint. */
export function toFold(where: string, fold: FoldInput, rows: number, mayOverlap = false): Fold {
  if (typeof fold !== "object" || fold === null) {
    const message = `${where} must be { train, val }, but is ${formatValue(fold)}.`;
    throw new TunekitError("invalid_input", message);
  }
  const marks = new Uint8Array(rows);
  function readSide(name: keyof Fold, mark: number): Int32Array {
    const indices = toIndices(`${where}.${name}`, fold[name], rows);
    for (let i = 0; i < indices.length; i++) {
      const row = indices[i];
      if (marks[row] === mark || (marks[row] !== 0 && !mayOverlap)) {
        const reason = marks[row] === mark ? `is in ${name} twice` : "is in both train and val";
        throw new TunekitError("invalid_input", `${where}: row ${row} ${reason}.`);
      }
      marks[row] = mark;
    }
    return indices;
  }
  return { train: readSide("train", 1), val: readSide("val", 2) };
}

/** The fold that validates the rows where `isVal` holds, and trains on the rest. */
export function createFold(rows: number, isVal: (row: number) => boolean): Fold {
  const order = new Int32Array(rows);
  let trainCount = 0;
  let valCount = 0;
  for (let row = 0; row < rows; row++) order[isVal(row) ? rows - ++valCount : trainCount++] = row;
  return { train: order.slice(0, trainCount), val: order.slice(trainCount).reverse() };
}
