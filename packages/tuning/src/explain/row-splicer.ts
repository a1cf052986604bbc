import { type DenseMatrix, type Matrix, SparseMatrix } from "@tunekit/linalg";
import type { ColumnGroups } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { Model } from "../learner.js";
import { predictMatrix } from "./predict-matrix.js";

/** A row of X in which the column groups with a rank in [`start`, `end`) have a donor's values. */
export interface Splice {
  row: number;
  donor: number;
  /** The rank of each column group. */
  ranks: Int32Array;
  start: number;
  end: number;
}

/** The number of matrix cells that are predicted at once. It bounds memory and the time between yields. */
const BATCH_VALUE_COUNT = 2 ** 16;

/** A smaller batch is dominated by the cost of a call to `predict`. */
const MIN_BATCH_SIZE = 64;

function isFromDonor({ ranks, start, end }: Splice, group: number): boolean {
  return ranks[group] >= start && ranks[group] < end;
}

/** Builds and predicts rows that combine a row of X with a row of `donors`, which has X's format. */
export class RowSplicer {
  readonly #X: Matrix;
  readonly #donors: Matrix;
  readonly #groups: ColumnGroups;
  readonly #groupColumns: number[][];
  /** For sparse matrices: X and `donors` in CSR form. */
  readonly #transposes?: [SparseMatrix, SparseMatrix];

  constructor(X: Matrix, donors: Matrix, groups: ColumnGroups) {
    this.#X = X;
    this.#donors = donors;
    this.#groups = groups;
    this.#groupColumns = Array.from({ length: groups.count }, () => []);
    for (const [j, group] of groups.indices.entries()) this.#groupColumns[group].push(j);
    if (X.format === "sparse" && donors.format === "sparse") {
      this.#transposes = [X.transpose(), donors.transpose()];
    }
  }

  /** Whether a row and a donor differ in any column of `group`. */
  hasDifference(row: number, donor: number, group: number): boolean {
    return this.#groupColumns[group].some(
      (j) => !Object.is(this.#X.get(row, j), this.#donors.get(donor, j)),
    );
  }

  /** Predicts `splices` in batches, and calls `visit` in order with each one's row of `outputs`. */
  *predict<S extends Splice>(
    model: Model,
    splices: Iterable<S>,
    visit: (splice: S, outputs: DenseMatrix, index: number) => void,
  ): Steps<void> {
    const valuesPerRow = Math.max(1, this.#X.values.length / this.#X.rows);
    const batchSize = Math.max(MIN_BATCH_SIZE, BATCH_VALUE_COUNT / valuesPerRow);
    let batch: S[] = [];
    const flush = (): void => {
      const outputs = predictMatrix(model, this.#build(batch));
      for (const [index, splice] of batch.entries()) visit(splice, outputs, index);
      batch = [];
    };
    for (const splice of splices) {
      if (batch.push(splice) < batchSize) continue;
      flush();
      yield;
    }
    if (batch.length > 0) flush();
  }

  #build(splices: readonly Splice[]): Matrix {
    const X = this.#X;
    const donors = this.#donors;
    const { indices: groups } = this.#groups;
    const transposes = this.#transposes;
    if (transposes) {
      return SparseMatrix.fromEntries(splices.length, X.columns, (addEntry) => {
        for (const [i, splice] of splices.entries()) {
          for (const [
            side,
            { columnStarts, rowIndices: columns, values },
          ] of transposes.entries()) {
            const source = side ? splice.donor : splice.row;
            for (let k = columnStarts[source]; k < columnStarts[source + 1]; k++) {
              if (isFromDonor(splice, groups[columns[k]]) === side > 0)
                addEntry(i, columns[k], values[k]);
            }
          }
        }
      });
    }
    // The selection is a copy, which keeps the feature types of X.
    const spliced = X.selectRows(splices.map(({ row }) => row));
    for (const [i, splice] of splices.entries()) {
      for (let j = 0; j < X.columns; j++) {
        if (isFromDonor(splice, groups[j]))
          spliced.values[j * splices.length + i] = donors.get(splice.donor, j);
      }
    }
    return spliced;
  }
}
