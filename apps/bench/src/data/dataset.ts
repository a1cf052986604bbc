import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DenseMatrix, type Matrix, SparseMatrix, take } from "@tunekit/linalg";
import { type Fold, kFold, stratifiedKFold } from "@tunekit/model";

/** The input that tunekit and every peer receive. Class labels are integer codes from 0. */
export interface Dataset {
  X: Matrix;
  y: Float64Array;
  /** The index of each row's validation fold, from 0 to `FOLD_COUNT` − 1. */
  fold: Int32Array;
  /** The original features, if X holds the predictions of base learners. */
  inputs?: Matrix;
  testX?: Matrix;
  testY?: Float64Array;
  testInputs?: Matrix;
}

/** A feature matrix and its targets, before splitting. */
export interface Samples {
  X: Matrix;
  y: Float64Array;
  inputs?: Matrix;
  isClassification?: boolean;
}

/** The default of scikit-learn's CV estimators. */
const FOLD_COUNT = 5;

/**
 * Assigns the `train` rows (default: all) to cross-validation folds, stratified for classification,
 * and holds out the `test` rows.
 */
export function createDataset(
  rows: Samples,
  seed: number,
  train?: Int32Array,
  test?: Int32Array,
): Dataset {
  const y = train ? take(rows.y, train) : rows.y;
  const splitter = (rows.isClassification ? stratifiedKFold : kFold)({ k: FOLD_COUNT, seed });
  const hints = rows.isClassification ? { labels: Int32Array.from(y) } : undefined;
  const fold = new Int32Array(y.length);
  for (const [k, { val }] of splitter.split(y.length, hints).entries()) {
    for (const row of val) fold[row] = k;
  }
  return {
    X: train ? rows.X.selectRows(train) : rows.X,
    y,
    fold,
    inputs: train ? rows.inputs?.selectRows(train) : rows.inputs,
    testX: test && rows.X.selectRows(test),
    testY: test && take(rows.y, test),
    testInputs: test && rows.inputs?.selectRows(test),
  };
}

/** Converts the per-row fold indices to the train/validation index pairs of a `cv` option. */
export function getFolds({ fold }: Dataset): Fold[] {
  const rows = fold.map((_, row) => row);
  return Array.from({ length: FOLD_COUNT }, (_, k) => ({
    train: rows.filter((row) => fold[row] !== k),
    val: rows.filter((row) => fold[row] === k),
  }));
}

/**
 * Maps file names to contents: one raw little-endian array each, and layout.json with the shapes.
 */
function serializeDataset(data: Dataset): Map<string, string | Float64Array | Int32Array> {
  const files = new Map<string, string | Float64Array | Int32Array>();
  const shapes: Record<string, number[]> = {};
  for (const [name, value] of Object.entries(data) as [string, Dataset[keyof Dataset]][]) {
    if (!value) continue;
    if (ArrayBuffer.isView(value)) {
      files.set(name, value);
      continue;
    }
    shapes[name] = [value.rows, value.columns];
    files.set(name, value.values);
    if (value.format === "dense") continue;
    files.set(`${name}.starts`, value.columnStarts).set(`${name}.rows`, value.rowIndices);
  }
  const names = [...files.keys()];
  return files.set("layout.json", JSON.stringify({ names, shapes }));
}

/** Writes a dataset as binary arrays, which Node, Python and R read without parsing. */
export function writeDataset(directory: string, data: Dataset): void {
  for (const [name, content] of serializeDataset(data))
    writeFileSync(join(directory, name), content);
}

/** Computes the SHA-256 digest of the dataset's values, train/test split and folds. */
export function hashDataset(data: Dataset): string {
  const hash = createHash("sha256");
  for (const content of serializeDataset(data).values()) hash.update(content);
  return hash.digest("hex");
}

/** Reads a dataset written by {@link writeDataset}. */
export function readDataset(directory: string): Dataset {
  const { names, shapes } = JSON.parse(readFileSync(join(directory, "layout.json"), "utf8"));
  const readArray = <T>(name: string, Type: new (buffer: ArrayBuffer) => T): T => {
    const bytes = readFileSync(join(directory, name));
    // Node may return a small file as a slice of a pooled buffer, so that case needs a copy.
    return new Type(
      (bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes).buffer,
    );
  };
  const readField = (name: string): unknown => {
    if (name === "fold") return readArray(name, Int32Array);
    const values = readArray(name, Float64Array);
    if (!shapes[name]) return values;
    const [rows, columns] = shapes[name];
    if (!names.includes(`${name}.rows`)) return new DenseMatrix({ rows, columns, values });
    const columnStarts = readArray(`${name}.starts`, Int32Array);
    const rowIndices = readArray(`${name}.rows`, Int32Array);
    return new SparseMatrix({ rows, columns, columnStarts, rowIndices, values });
  };
  const fields = names.filter((name: string) => !name.includes("."));
  return Object.fromEntries(
    fields.map((name: string) => [name, readField(name)]),
  ) as unknown as Dataset;
}
