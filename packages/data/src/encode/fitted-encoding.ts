import { type Matrix, range, toIndices, type VectorInput } from "@tunekit/linalg";
import {
  applyEncoder,
  createDocument,
  decodeValue,
  encodeValue,
  type Feature,
  groupEncodedColumns,
  listEncodedColumns,
  openDocument,
  parseSaved,
  type SavedModel,
  TypedMatrix,
  type TypedMatrixInit,
} from "@tunekit/model";
import { throwInputError } from "../errors.js";
import { checkTable, type Table } from "../table.js";
import { createLayout, encodeColumns, type FeatureLayout, toPlainSpec } from "./column-features.js";
import { createEncodingSchema, type EncodingState, migrateEncoding } from "./encoding-state.js";
import { encodeIndexedRows } from "./indexed-rows.js";
import type { TextSpec } from "./text-encoder.js";

/** A feature matrix, with notes on missing cells and unseen categories. */
export interface Encoded {
  X: Matrix;
  notes: string[];
}

/** Validates `table`, and returns the indices in `rows`, or those of every row. */
export function resolveRows(caller: string, table: Table, rows?: VectorInput): Int32Array {
  checkTable(caller, table);
  return rows === undefined ? range(table.rows) : toIndices(`${caller}: rows`, rows, table.rows);
}

/** The base class of `Encoding`. It is enough for prediction, and imports no fitting code. */
export class FittedEncoding {
  /** The class of the matrices that `encodeFeatures` returns. */
  protected static readonly matrixClass: new (parts: TypedMatrixInit) => TypedMatrix = TypedMatrix;

  readonly #state: EncodingState;
  readonly #typed: FeatureLayout;
  readonly #plain: FeatureLayout;
  #featureNames?: string[];

  constructor(state: EncodingState) {
    this.#state = state;
    this.#typed = createLayout(state.columns);
    this.#plain = createLayout(state.columns.map(toPlainSpec));
  }

  /** Loads the result of `toJSON`, as an object or as text. */
  static fromJSON<Loaded>(this: new (state: EncodingState) => Loaded, json: unknown): Loaded {
    const document = openDocument(json);
    const state = migrateEncoding(decodeValue(document, []), document.version);
    return new this(parseSaved("the column encoding", createEncodingSchema(), state));
  }

  /** The columns of the matrix from `encodeFeatures`. There are none for a LIBSVM file. */
  get features(): readonly Feature[] {
    return this.#typed.features;
  }

  /** The name of each column of `encode`'s matrix, such as "age", "color=red" or a LIBSVM index. */
  get featureNames(): readonly string[] {
    const { encoder, indices } = this.#state;
    this.#featureNames ??= indices
      ? Array.from(indices, String)
      : listEncodedColumns(encoder, this.#plain.features).map(({ name }) => name);
    return this.#featureNames;
  }

  /** The indices into `featureNames` for each table column, in the form that `GroupLasso` takes. */
  get featureGroups(): number[][] {
    const { encoder, indices } = this.#state;
    if (indices) return Array.from(indices, (_, j) => [j]);
    return groupEncodedColumns(encoder, this.#plain.features);
  }

  /** The columns that it reads, each with its `name` and `kind`. */
  get columns(): readonly Readonly<EncodingState["columns"][number]>[] {
    return this.#state.columns;
  }

  /** The name of the target column. */
  get target(): string | undefined {
    return this.#state.target;
  }

  /** Whether it was fitted to a LIBSVM file, and so encodes only that format. */
  get isIndexed(): boolean {
    return this.#state.indices !== undefined;
  }

  /**
   * Converts `rows` (by default, all) to a `FeatureMatrix`, which each estimator encodes as suits it.
   * Columns are matched by name; others are ignored. A LIBSVM file gives a plain matrix.
   */
  encodeFeatures(table: Table, rows?: VectorInput): Encoded {
    return this.#encodeRows(table, this.#typed, rows);
  }

  /** Like `encodeFeatures`, but gives one imputed number per column, or its one-hot encoding. */
  encode(table: Table, rows?: VectorInput): Encoded {
    const { X, notes } = this.#encodeRows(table, this.#plain, rows);
    return { X: X instanceof TypedMatrix ? applyEncoder(this.#state.encoder, X) : X, notes };
  }

  /** Whether it has a column of free text, whose scores depend on the training targets. */
  get hasFreeText(): boolean {
    return this.textSpecs.length > 0;
  }

  /** @internal The specs of the columns of free text. */
  get textSpecs(): TextSpec[] {
    return this.#state.columns.filter((spec) => spec.kind === "text");
  }

  /** @internal A copy in which each of `specs` replaces the spec of its name. */
  replaceTextSpecs(specs: TextSpec[]): this {
    const columns = this.#state.columns.map(
      (spec) => specs.find(({ name }) => name === spec.name) ?? spec,
    );
    return new (this.constructor as typeof FittedEncoding)({ ...this.#state, columns }) as this;
  }

  /** Returns the encoding as versioned JSON. */
  toJSON(): SavedModel {
    return createDocument(encodeValue(this.#state));
  }

  #encodeRows(table: Table, layout: FeatureLayout, rows?: VectorInput): Encoded {
    const rowIndices = resolveRows("Encoding.encode", table, rows);
    const { indices, encoder } = this.#state;
    if (indices && table.sparseRows) {
      const { X, notes } = encodeIndexedRows(table.sparseRows, indices, rowIndices);
      return { X: encoder.format === "sparse" ? X : X.toDense(), notes };
    }
    if (indices || table.sparseRows) {
      const [expected, actual] = indices
        ? ["a LIBSVM file", "has named columns"]
        : ["named columns", "is a LIBSVM file"];
      throwInputError(table.name, `the model was trained on ${expected}, but this ${actual}.`);
    }
    const { matrixClass } = this.constructor as typeof FittedEncoding;
    return encodeColumns(table, layout, this.#state.target, rowIndices, matrixClass);
  }
}
