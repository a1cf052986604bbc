import {
  checkList,
  checkRowLengths,
  DenseMatrix,
  formatValue,
  gatherRows,
  type Matrix,
  type MatrixInput,
  TunekitError,
  toIndices,
  toMatrix,
  type VectorInput,
} from "@tunekit/linalg";
import { FEATURE_KINDS, type Feature } from "./feature.js";

/** The constructor argument of a `FeatureMatrix`. */
export interface TypedMatrixInit {
  rows: number;
  features: readonly Feature[];
  /** Column-major, and copied. The default is all zeros. */
  values?: VectorInput;
  source?: TypedMatrix;
}

/** The base class of `FeatureMatrix`. It is enough for prediction, and imports no encoder fitting. */
export class TypedMatrix extends DenseMatrix {
  readonly features: readonly Feature[];
  /** The rows of which this is an encoding. An estimator that receives this matrix reads those. */
  readonly source?: TypedMatrix;

  constructor({ rows, features, values, source }: TypedMatrixInit) {
    checkList("FeatureMatrix: features", features);
    super({ rows, columns: features.length });
    this.features = features;
    this.source = source;
    if (values === undefined) return;
    checkList("FeatureMatrix: values", values, this.values.length);
    this.values.set(values);
  }

  static override [Symbol.hasInstance](value: unknown): value is TypedMatrix {
    return value instanceof DenseMatrix && "features" in value;
  }

  /** Copies an array of rows. By default, every feature is a number. */
  static fromFeatureRows<Typed extends TypedMatrix>(
    this: new (
      parts: TypedMatrixInit,
    ) => Typed,
    rows: readonly VectorInput[],
    features?: readonly Feature[],
    where = "FeatureMatrix.fromFeatureRows: rows",
  ): Typed {
    const length = checkRowLengths(where, rows);
    if (features) checkList(`${where} row 0`, rows[0], features.length);
    features ??= Array.from({ length }, () => ({ kind: "number" }));
    const matrix = new this({ rows: rows.length, features });
    for (const [i, row] of rows.entries()) {
      for (let j = 0; j < length; j++) {
        if (typeof row[j] !== "number") throwInvalidCell(where, i, j, row[j], "a number or NaN");
        matrix.values[j * rows.length + i] = row[j];
      }
    }
    return matrix;
  }

  /** Creates a matrix of this one's class. */
  createMatrix(parts: TypedMatrixInit): this {
    return new (this.constructor as typeof TypedMatrix)(parts) as this;
  }

  override selectRows(indices: VectorInput): this {
    const rowIndices = toIndices("selectRows: indices", indices, this.rows);
    const source = this.source?.selectRows(rowIndices);
    const features = this.getInheritedFeatures();
    const selection = this.createMatrix({ rows: rowIndices.length, features, source });
    gatherRows(this, rowIndices, selection.values);
    return selection;
  }

  /** The features of a selection of rows. */
  protected getInheritedFeatures(): readonly Feature[] {
    return this.features;
  }
}

/** Returns the types of X's columns, or `undefined` for a plain matrix. */
export function getFeatures(X: Matrix): readonly Feature[] | undefined {
  return (X as Partial<TypedMatrix>).features;
}

function throwInvalidCell(
  where: string,
  row: number,
  column: number,
  value: unknown,
  expected: string,
): never {
  const message = `${where} at row ${row}, column ${column} is ${formatValue(value)}; expected ${expected}.`;
  throw new TunekitError("invalid_input", message);
}

function checkFeature(where: string, X: TypedMatrix, column: number): void {
  const { kind, categoryCount, period } = Object(X.features[column]) as Feature;
  const limit = kind === "category" ? categoryCount : kind === "periodic" ? period : Infinity;
  if (!FEATURE_KINDS.includes(kind) || !(limit && limit > 0)) {
    const message = `${where}: features[${column}] must be a number, a category with a categoryCount, or periodic with a period.`;
    throw new TunekitError("invalid_input", message);
  }
  const min = limit === Infinity ? -Number.MAX_VALUE : 0;
  const values = X.getColumn(column);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < min || value >= limit || (kind === "category" && value % 1 > 0)) {
      const noun = kind === "category" ? "an integer" : "a number";
      const expected = min < 0 ? "a finite number" : `${noun} in [0, ${limit})`;
      throwInvalidCell(where, row, column, value, `${expected} or NaN`);
    }
  }
}

/** Implements `toFeatures`. A typed matrix that it has to create is an instance of `Class`. */
export function toTypedMatrix(
  where: string,
  input: MatrixInput,
  allowsMissing: boolean,
  Class = TypedMatrix,
): Matrix {
  const hasMissing = (row: number[]): boolean => row?.includes?.(Number.NaN);
  if (allowsMissing && Array.isArray(input) && input.some(hasMissing)) {
    return toTypedMatrix(where, Class.fromFeatureRows(input, undefined, where), true);
  }
  const parts = Object(input) as TypedMatrixInit;
  if (!parts.features || !(parts.rows > 0 && parts.features.length > 0)) {
    return toMatrix(where, input);
  }
  const source = parts.source && (toTypedMatrix(where, parts.source, true, Class) as TypedMatrix);
  const X = input instanceof TypedMatrix ? input : new Class({ ...parts, source });
  for (let j = 0; j < X.columns; j++) checkFeature(where, X, j);
  return X;
}
