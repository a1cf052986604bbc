// The numeric columns that a booster derives from categories. `fit-categories.ts` fits them.
import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";

/** The columns derived from one categorical column of X: its indicators, then its tables. */
export interface CategoryEncoding {
  column: number;
  /** The level of a missing value. The others are the column's codes. */
  missingLevel: number;
  /** The levels that a split can separate from all others. */
  indicators: Int32Array;
  /** Each has a value per level: its rounded log row count, or a target statistic. */
  tables: Float32Array[];
}

/** Returns the level of each row of X, which is dense. */
export function readLevels(
  { column, missingLevel }: Pick<CategoryEncoding, "column" | "missingLevel">,
  X: Matrix,
): Float64Array {
  const codes = (X as DenseMatrix).getColumn(column);
  return codes.map((code) => (Number.isNaN(code) ? missingLevel : code));
}

/** Returns the number of columns that `appendCategoryColumns` adds. */
export function countDerivedColumns(encodings: CategoryEncoding[]): number {
  return encodings.reduce(
    (sum, { indicators, tables }) => sum + indicators.length + tables.length,
    0,
  );
}

/** Lists the columns of X from which each column of `appendCategoryColumns` is computed. */
export function listSourceColumns(encodings: CategoryEncoding[], columnCount: number): number[][] {
  return [
    ...Array.from({ length: columnCount }, (_, column) => [column]),
    ...encodings.flatMap(({ column, indicators, tables }) =>
      Array.from({ length: indicators.length + tables.length }, () => [column]),
    ),
  ];
}

/** Returns the matrix that the trees read: X, followed by the derived columns. */
export function appendCategoryColumns(encodings: CategoryEncoding[], X: Matrix): Matrix {
  if (encodings.length === 0) return X;
  const { rows } = X;
  const dense = X.toDense();
  const columns = X.columns + countDerivedColumns(encodings);
  const extended = new DenseMatrix({ rows, columns });
  const { values } = extended;
  values.set(dense.values);
  let index = dense.values.length;
  for (const encoding of encodings) {
    const levels = readLevels(encoding, dense);
    for (const level of encoding.indicators)
      for (let i = 0; i < rows; i++) values[index++] = +(levels[i] === level);
    for (const table of encoding.tables)
      for (let i = 0; i < rows; i++) values[index++] = table[levels[i]] ?? 0;
  }
  return extended;
}

/** The schema of the encodings of a matrix with `columnCount` columns. */
export function createEncodingsSchema(
  columnCount: number,
): v.GenericSchema<unknown, CategoryEncoding[]> {
  return v.array(
    v.strictObject({
      column: v.pipe(saved.count(), v.ltValue(columnCount)),
      missingLevel: saved.count(),
      indicators: v.instance(Int32Array),
      tables: v.array(v.instance(Float32Array)),
    }),
  );
}
