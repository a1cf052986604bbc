import {
  createEncoderSchema,
  type FeatureEncoder,
  type LegacyData,
  matchesFeatures,
  renameKeys,
  saved,
} from "@tunekit/model";
import * as v from "valibot";
import { POSIX_CENTURY_START } from "../cells/date.js";
import { LIMITS } from "../limits.js";
import { COLUMN_ENCODERS, type ColumnSpec, createLayout, toPlainSpec } from "./column-features.js";

/** The fitted state of an `Encoding`, which is also its saved form. */
export interface EncodingState {
  target?: string;
  columns: ColumnSpec[];
  /** For LIBSVM: the indices that occur in training, in increasing order. Each is a feature. */
  indices?: Int32Array;
  /** Imputes and one-hot encodes for `encode`. For LIBSVM, only its `format` is used. */
  encoder: FeatureEncoder;
}

/** Format version 1 used the POSIX century and had no time ranges. */
function migrateVersion1Column(spec: LegacyData): LegacyData {
  const newNames = {
    fill: "median",
    lenient: "coerce",
    slots: "categories",
    shares: "frequencies",
  };
  return {
    ...renameKeys(Object(spec), newNames),
    ...(spec?.kind === "date" && { centuryStart: POSIX_CENTURY_START, hasTimeOffsets: true }),
  };
}

/** Upgrades a state of format version 1 or 2, whose columns held their own imputed values. */
export function migrateEncoding(stored: LegacyData, version: number): unknown {
  if (version > 2 || !Array.isArray(stored?.columns)) return stored;
  const { sparse, ...state } = stored;
  const specs: LegacyData[] = stored.columns.map(version === 1 ? migrateVersion1Column : Object);
  const inputs = specs.map(({ categories }) =>
    categories ? { kind: "category", categoryCount: categories.length } : { kind: "number" },
  );
  const transforms = specs.map(({ median, frequencies }, column) =>
    Array.isArray(frequencies)
      ? {
          type: "oneHot",
          column,
          first: +(frequencies.length === 2),
          frequencies: Float64Array.from(frequencies),
        }
      : { type: "impute", column, fill: median },
  );
  return {
    ...state,
    columns: specs.map(({ median: _median, frequencies: _frequencies, ...spec }) => spec),
    encoder: { inputs, transforms, format: sparse ? "sparse" : "dense" },
  };
}

/** Creates the schema that validates a loaded state. */
export function createEncodingSchema(): v.GenericSchema<unknown, EncodingState> {
  const specs = Object.entries(COLUMN_ENCODERS).map(([kind, { createSchema }]) =>
    v.strictObject({ ...createSchema(), name: v.string(), kind: v.literal(kind) }),
  );
  const increasingIndices = v.pipe(
    saved.indices(LIMITS.index + 1),
    v.check(
      (indices) => indices.every((index, k) => k === 0 || index > indices[k - 1]),
      "Expected increasing indices",
    ),
  );
  const state = v.strictObject({
    target: v.optional(v.string()),
    columns: v.array(v.variant("kind", specs)),
    indices: v.optional(increasingIndices),
    encoder: createEncoderSchema(),
  }) as v.GenericSchema<unknown, EncodingState>;
  return v.pipe(
    state,
    v.check(
      ({ columns, encoder }) =>
        matchesFeatures(encoder, createLayout(columns.map(toPlainSpec)).features),
      "Expected an encoder for the features of the columns",
    ),
  );
}
