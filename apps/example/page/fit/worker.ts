// The web worker that holds the table and every fit, and runs the fitting.
import {
  type Comparison,
  compare,
  DEFAULT_MODELS,
  detectTask,
  fitTable,
  listModels,
  type ModelInfo,
  type Scores,
  type TableFit,
  type TableOptions,
  type TaskChoice,
} from "@tunekit/auto";
import {
  type ColumnOptions,
  Encoding,
  listTextColumns,
  readTable,
  readTarget,
  type Table,
} from "@tunekit/data";
import { isTunekitError, range } from "@tunekit/linalg";
import type { Progress } from "@tunekit/model";
import { type Outline, outlineReport } from "@tunekit/plots/report";
import { expose } from "comlink";
import type { TableSource } from "./read-options.js";

/** A table's metadata and first rows, for the preview. */
export interface TableInfo {
  name: string;
  rowCount: number;
  names: string[];
  /** How each column is used unless the user selects its type. */
  detectedUses: Map<string, string>;
  head: string[][];
  notes: readonly string[];
}

/** A target's task, its classes if it has few, and the models that support it, the default first. */
export interface TargetInfo extends TaskChoice {
  classes: string[];
  models: ModelInfo[];
}

/** The form's settings for a fit. */
export type FitSpec = ColumnOptions &
  Pick<
    TableOptions,
    | "task"
    | "text"
    | "timeColumn"
    | "groups"
    | "events"
    | "weightColumn"
    | "classCosts"
    | "positiveClass"
  >;

/** A progress update or the held-out scores of one model. */
export type FitEvent = { model: string } & (Progress | { scores: Scores });

/** One model of a run: a fit, or a comparison. */
export interface ModelId {
  runIndex: number;
  name: string;
}

/** A run's inputs and result. `fits` caches the models of a comparison, refitted to every row. */
interface Run {
  table: Table;
  spec: FitSpec;
  result: TableFit | Comparison;
  fits: Map<string, TableFit>;
}

const PREVIEW_ROW_COUNT = 8;

/** The form has a cost input for each class of a target that has at most this many. */
const MAX_CLASS_COUNT = 50;

let table: Table;
let abortController = new AbortController();
const runs: Run[] = [];

function detectUses(): TableInfo["detectedUses"] {
  try {
    const text = listTextColumns(table, range(table.rows), {});
    return new Map(Encoding.learn(table, { text }).columns.map(({ name, use }) => [name, use]));
  } catch (error) {
    // A fit reports the column that is at fault, unless the user has corrected its type by then.
    if (!isTunekitError(error)) throw error;
    return new Map();
  }
}

const session = {
  /** Aborts the work that has started. */
  abortWork(): void {
    abortController.abort();
    abortController = new AbortController();
  },

  async openTable({ file, readOptions }: TableSource): Promise<TableInfo> {
    table = await readTable(file, readOptions);
    const { name, rows, names, notes } = table;
    const head = table.head(PREVIEW_ROW_COUNT);
    return { name, rowCount: rows, names, notes, head, detectedUses: detectUses() };
  },

  /** The task is detected from the target, unless the spec gives it. */
  describeTarget({ task, target, numeric, categorical, events }: FitSpec): TargetInfo {
    const columns = { target, numeric, categorical };
    const requested = events ? "regression" : task;
    const choice = requested ? { task: requested, reason: "as asked" } : detectTask(table, columns);
    const { y } = readTarget(table, { ...columns, task: choice.task });
    const classes = Array.isArray(y) ? Array.from(new Set(y), String).sort() : [];
    const isDefault = ({ name }: ModelInfo): number =>
      Number(name === DEFAULT_MODELS[events ? "survival" : choice.task]);
    const models = listModels(choice.task).toSorted((a, b) => isDefault(b) - isDefault(a));
    return { ...choice, classes: classes.length > MAX_CLASS_COUNT ? [] : classes, models };
  },

  /** Fits one model or compares several, and lists them from best to worst. */
  async fit(
    spec: FitSpec,
    models: string[],
    onEvent: (event: FitEvent) => void,
  ): Promise<ModelId[]> {
    const options = {
      ...spec,
      signal: abortController.signal,
      onProgress: (event: FitEvent) => onEvent(event),
    };
    const onResult = ({ name }: { name: string }, scores: Scores = {}): void =>
      onEvent({ model: name, scores });
    const run = { table, fits: new Map<string, TableFit>() };
    const result =
      models.length > 1
        ? await compare(table, {
            ...options,
            models,
            onResult: (each) => onResult(each, each.scores),
          })
        : await fitTable(table, { ...options, model: models[0] });
    if (!("results" in result)) {
      run.fits.set(result.name, result);
      onResult(result, result.validated?.scores);
    }
    const runIndex = runs.push({ ...run, spec: { ...spec, task: result.data.task }, result }) - 1;
    return ("results" in result ? result.results : [result]).map(({ name }) => ({
      runIndex,
      name,
    }));
  },

  /** Returns the outline of a run's report, with details for one model. */
  createOutline({ runIndex, name }: ModelId): Promise<Outline> {
    return outlineReport(runs[runIndex].result, { model: name, signal: abortController.signal });
  },

  /** Serializes a model that is fitted to every row, as the JSON that the CLI loads. */
  async serializeModel({ runIndex, name }: ModelId): Promise<Blob> {
    const { table, spec, fits } = runs[runIndex];
    const fit =
      fits.get(name) ??
      (await fitTable(table, { ...spec, model: name, signal: abortController.signal }));
    fits.set(name, fit);
    return new Blob([JSON.stringify(fit.model), "\n"], { type: "application/json" });
  },
};

/** The worker's RPC interface. */
export type Session = typeof session;

expose(session);
