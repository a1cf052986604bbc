import {
  type Encoded,
  type FittedEncoding,
  type Table,
  type TableInput,
  toTable,
} from "@tunekit/data/predict";
import { formatValue, type Matrix, TunekitError, type VectorInput } from "@tunekit/linalg";
import {
  createDocument,
  decodeValue,
  encodeValue,
  type Label,
  type LoadOptions,
  listEncodedColumns,
  matchesFeatures,
  openDocument,
  type SavedModel,
  type Task,
} from "@tunekit/model";
import { readOptions } from "@tunekit/options";
import { computeRowIntervals } from "./intervals/row-intervals.js";
import {
  findOutOfRange,
  measureRangeDistances,
  type TableRows,
} from "./monitoring/out-of-range.js";
import type { TrainingProfile } from "./monitoring/training-profile.js";
import {
  checkFitted,
  clipAtZero,
  createOutputRules,
  type Model,
  type OutputOptions,
  type Predictions,
  type PredictionsOf,
  predictRows,
  type Supported,
} from "./predictions.js";
import { parseMetadata, type TableMetadata } from "./table-metadata.js";

/** A feature that a linear model uses. */
export interface SelectedFeature {
  name: string;
  /** Its index in `featureNames`. */
  index: number;
  /** In the feature's own units. */
  coefficient: number;
  /** The class whose score it adds to, for a classifier. */
  class?: Label;
}

const SAVED_TYPE = "TableModel";

/** A fitted estimator with the column encoding of its training table, so that it predicts from tables. */
export class TablePredictor<T extends Task = Task> {
  readonly estimator: Model;
  readonly encoding: FittedEncoding;
  readonly metadata: Readonly<TableMetadata>;

  constructor(estimator: Model, encoding: FittedEncoding, metadata: TableMetadata = {}) {
    checkFitted("TableModel", estimator);
    if (!encoding?.featureNames) {
      throw new TunekitError(
        "invalid_model",
        `TableModel: expected an Encoding, but got ${formatValue(encoding)}.`,
      );
    }
    const encoder = estimator.featureEncoder;
    const features = (encoder ? encoding.features : encoding.featureNames).length;
    if (
      encoder ? !matchesFeatures(encoder, encoding.features) : estimator.featureCount !== features
    ) {
      const message = `TableModel: the ${estimator.type} was not fitted to the encoding's ${features} features.`;
      throw new TunekitError("invalid_model", message);
    }
    this.estimator = estimator;
    this.encoding = encoding;
    this.metadata = metadata;
  }

  get task(): T {
    return this.estimator.task as T;
  }

  /** The name of the column that it predicts. */
  get target(): string | undefined {
    return this.encoding.target;
  }

  /** The class that precision and recall refer to, if there is one. */
  get positiveClass(): Label | undefined {
    return this.metadata.decision?.positiveClass;
  }

  /** The row count, tunekit version and column distributions that `fitTable` recorded. */
  get profile(): TrainingProfile | undefined {
    return this.metadata.profile;
  }

  /** The name of each column that the estimator predicts from, such as "color=red". */
  get featureNames(): readonly string[] {
    const { estimator, encoding } = this;
    if (!estimator.featureEncoder) return encoding.featureNames;
    return listEncodedColumns(estimator.featureEncoder, encoding.features).map(({ name }) => name);
  }

  /** Encodes `rows` (by default, all) as the estimator takes them: typed, if its training rows were. */
  encode(table: Table, rows?: VectorInput): Encoded {
    return this.encoding[this.estimator.featureEncoder ? "encodeFeatures" : "encode"](table, rows);
  }

  /** A linear model's non-zero coefficients, in the order of the features; otherwise `undefined`. */
  get selectedFeatures(): SelectedFeature[] | undefined {
    const { estimator, featureNames: names } = this;
    const { coef } = estimator as { coef?: Float64Array };
    if (!coef) return undefined;
    // Two classes share one score, which is the second's.
    const classes =
      estimator.task === "classification"
        ? estimator.classes.slice(-coef.length / names.length)
        : [];
    const selected: SelectedFeature[] = [];
    for (const [k, coefficient] of coef.entries()) {
      if (coefficient === 0) continue;
      const index = k % names.length;
      const label = classes[Math.floor(k / names.length)];
      selected.push({ name: names[index], index, coefficient, class: label });
    }
    return selected;
  }

  /** One prediction for each row of a table, or for each record. Columns are matched by name. */
  predict<const Options extends OutputOptions = object, Own extends Task = Task>(
    this: { task: Own },
    input: TableInput,
    options?: Options & Supported<Own, Options>,
  ): PredictionsOf<Own, Options>;
  predict(input: TableInput, options?: OutputOptions): Predictions {
    const table = toTable(input, "TableModel.predict");
    const outputOptions = readOptions("TableModel.predict", options, createOutputRules());
    const { X, notes } = this.encode(table);
    return this.predictEncoded(X, outputOptions, [...table.notes, ...notes], { table });
  }

  /**
   * Predicts rows that `encode` has already encoded. `notes` are passed through to the result.
   * `outOfRange`, and intervals that depend on the columns, need the `source` of X.
   */
  predictEncoded(
    X: Matrix,
    options: OutputOptions,
    notes: string[],
    source?: TableRows,
  ): Predictions {
    const { isNonNegative, decision, profile, intervals: calibration } = this.metadata;
    const { probabilities, interval: level } = options;
    const outputs = predictRows(
      this.estimator,
      X,
      calibration ? { probabilities } : options,
      decision,
    );
    const profiles = profile?.columns ?? [];
    const ranges = source ? measureRangeDistances(source, profiles) : [];
    const found = source && findOutOfRange(source, ranges);
    if (calibration && level !== undefined) {
      const rows = source && { ...source, profiles, ranges };
      const { lower, upper } = computeRowIntervals(
        calibration,
        outputs.values as Float64Array,
        level,
        rows,
      );
      outputs.intervals = { level, lower, upper };
    }
    const predictions = {
      ...outputs,
      outOfRange: found?.outOfRange ?? [],
      notes: notes.concat(found?.notes ?? []),
    };
    return isNonNegative ? clipAtZero(predictions) : predictions;
  }

  /** The encoding and the estimator, as versioned JSON. */
  toJSON(): SavedModel {
    return createDocument({
      type: SAVED_TYPE,
      metadata: encodeValue(this.metadata),
      encoding: this.encoding.toJSON(),
      estimator: encodeValue(this.estimator),
    });
  }
}

/** Decodes a saved model with the given estimator classes; a table model becomes a `TableClass` with an `EncodingClass`. */
export function decodeModel<T>(
  json: unknown,
  classes: readonly object[],
  TableClass: new (...args: ConstructorParameters<typeof TablePredictor>) => T,
  EncodingClass: { fromJSON(json: unknown): FittedEncoding },
  options?: LoadOptions,
): T | Model {
  const document = openDocument(json);
  const stored = Object(document.model);
  const isTableModel = stored.type === SAVED_TYPE;
  const model = isTableModel ? stored.estimator : stored;
  const estimator = decodeValue({ ...document, model }, classes, options) as Model;
  if (typeof estimator?.predict !== "function") {
    throw new TunekitError("invalid_model", "The saved model holds no estimator.");
  }
  if (!isTableModel) return estimator;
  // Format 2 has this flag in place of `metadata`.
  const { metadata = { isNonNegative: stored.isNonNegative === true } } = stored;
  const decoded = decodeValue({ ...document, model: metadata }, []);
  return new TableClass(
    estimator,
    EncodingClass.fromJSON(stored.encoding),
    parseMetadata(decoded, estimator),
  );
}
