// Applies a fitted feature encoder. `fit-encoder.ts` chooses and fits its transforms.
import {
  DenseMatrix,
  MAX_DIMENSION,
  type Matrix,
  SparseMatrix,
  TunekitError,
} from "@tunekit/linalg";
import * as v from "valibot";
import { count, finite } from "../saved/schemas.js";
import { FEATURE_KINDS, type Feature, type FeatureType } from "./feature.js";
import {
  applyTransform,
  type Block,
  createTransformSchema,
  listSuffixes,
  type Transform,
} from "./transforms.js";
import { getFeatures, type TypedMatrix } from "./typed-matrix.js";

const FORMATS = ["dense", "sparse", "typed", "forwarding"] as const;

/** Converts a `FeatureMatrix` to the matrix that one estimator trains on and predicts from. */
export interface FeatureEncoder {
  inputs: FeatureType[];
  transforms: Transform[];
  /** "typed" gives a `FeatureMatrix`, and "forwarding" one whose `source` is the input. */
  format: (typeof FORMATS)[number];
}

/** One column of an encoded matrix. */
export interface EncodedColumn {
  /** Such as "color=red" or "age is missing". */
  name: string;
  /** The index of the input column from which it is computed. */
  column: number;
}

/** Lists the columns that `encoder` produces, with names from `features`. */
export function listEncodedColumns(
  { inputs, transforms }: FeatureEncoder,
  features: readonly Feature[] = inputs,
): EncodedColumn[] {
  return transforms.flatMap((transform) => {
    const { column } = transform;
    const { name = `x${column}` } = features[column];
    const suffixes = listSuffixes(transform, features);
    return suffixes.map((suffix) => ({ name: name + suffix, column }));
  });
}

/** Groups the indices of the columns that `encoder` produces by their `sourceColumn`. */
export function groupEncodedColumns(
  encoder: FeatureEncoder,
  features: readonly Feature[],
): number[][] {
  const sources = listEncodedColumns(encoder).map(
    ({ column }) => features[column].sourceColumn ?? column,
  );
  return [...Map.groupBy(sources.keys(), (j) => sources[j]).values()];
}

/** Returns the count of columns in a block. */
export function getBlockWidth(block: Block): number {
  return block instanceof Float64Array ? 1 : block.columns;
}

function createTypedMatrix(encoder: FeatureEncoder, X: TypedMatrix, blocks: Block[]): TypedMatrix {
  const features = encoder.transforms.flatMap(({ type, column }, t): Feature[] => {
    const input = X.features[column];
    // An estimator that passes these rows to its own clones must not derive the deviations again.
    if (type === "copy" && input.kind === "category") return [{ ...input, dependentColumns: [] }];
    const feature: Feature = { kind: "number", sourceColumn: input.sourceColumn };
    return new Array(getBlockWidth(blocks[t])).fill(feature);
  });
  const source = encoder.format === "forwarding" ? X : undefined;
  return X.createMatrix({ rows: X.rows, features, source });
}

/** Concatenates the block of each transform into a matrix of the encoder's format. */
export function joinBlocks(encoder: FeatureEncoder, X: TypedMatrix, blocks: Block[]): Matrix {
  const { rows } = X;
  let columns = 0;
  const offsets = blocks.map((block) => {
    columns += getBlockWidth(block);
    return columns - getBlockWidth(block);
  });
  if (encoder.format === "sparse") {
    return SparseMatrix.fromEntries(rows, columns, (addEntry) => {
      for (const [t, block] of blocks.entries()) {
        if (block instanceof Float64Array) {
          for (let i = 0; i < rows; i++) if (block[i] !== 0) addEntry(i, offsets[t], block[i]);
        } else block.forEachEntry((i, j, value) => addEntry(i, offsets[t] + j, value));
      }
    });
  }
  const encoded =
    encoder.format === "dense"
      ? new DenseMatrix({ rows, columns })
      : createTypedMatrix(encoder, X, blocks);
  for (const [t, block] of blocks.entries()) {
    const values = encoded.values.subarray(offsets[t] * rows);
    if (block instanceof Float64Array) values.set(block);
    else {
      block.forEachEntry((i, j, value) => {
        values[j * rows + i] = value;
      });
    }
  }
  return encoded;
}

/** Encodes rows whose features are those that `encoder` was fitted to. */
export function applyEncoder(encoder: FeatureEncoder, X: TypedMatrix): Matrix {
  const blocks = encoder.transforms.map((transform) => applyTransform(transform, X));
  return joinBlocks(encoder, X, blocks);
}

function formatType({ kind, categoryCount, period }: FeatureType): string {
  const size = categoryCount ?? period;
  return size === undefined ? kind : `${kind} (${size})`;
}

/** Whether `encoder` was fitted to features of these types. */
export function matchesFeatures(
  { inputs }: FeatureEncoder,
  features: readonly FeatureType[],
): boolean {
  return inputs.map(formatType).join() === features.map(formatType).join();
}

/** Throws unless each typed column of X has its type in training, which by default is "number". */
export function checkFeatureTypes(where: string, X: Matrix, inputs?: readonly FeatureType[]): void {
  for (const [j, feature] of (getFeatures(X) ?? []).entries()) {
    const [actual, expected] = [formatType(feature), inputs ? formatType(inputs[j]) : "number"];
    if (actual === expected) continue;
    const message = `${where}: the type of column ${j} is ${actual}, but the model expects ${expected}.`;
    throw new TunekitError("invalid_input", message);
  }
}

/** Creates the schema of a saved {@link FeatureEncoder}. */
export function createEncoderSchema(): v.GenericSchema<unknown, FeatureEncoder> {
  const inputs = v.array(
    v.strictObject({
      kind: v.picklist(FEATURE_KINDS),
      categoryCount: v.optional(v.pipe(count(), v.ltValue(MAX_DIMENSION))),
      period: v.optional(v.pipe(finite(), v.gtValue(0), v.ltValue(MAX_DIMENSION))),
    }),
  );
  return v.lazy((saved) => {
    const parsed = v.safeParse(inputs, Object(saved).inputs);
    const transforms = v.array(createTransformSchema(parsed.success ? parsed.output : []));
    return v.strictObject({ inputs, transforms, format: v.picklist(FORMATS) });
  });
}
