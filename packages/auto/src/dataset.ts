import {
  type ColumnOptions,
  type ColumnSummary,
  createColumnRules,
  Encoding,
  fitTextModels,
  formatCount,
  listTextColumns,
  readTarget,
  type Table,
  type Target,
} from "@tunekit/data";
import { formatValue, type Matrix, range, TunekitError, take } from "@tunekit/linalg";
import {
  countCodes,
  encodeLabels,
  type FitOptions,
  type Progress,
  type Task,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";
import { readGroups, readSignedTimes, readTimes, readWeights } from "./dataset-columns.js";
import { createDecisionRules, type DecisionOptions, resolveDecision } from "./decisions.js";
import { type ModelInfo, predictsRisk, TASKS } from "./models.js";
import { type Decision, selectTargets, type Targets } from "./predictions.js";
import { detectTask, type TaskChoice } from "./task.js";
import type { Metric } from "./validation/scores.js";

/** The options that `fitTable` and `compare` share. */
export interface TableOptions
  extends ColumnOptions,
    DecisionOptions,
    Pick<FitOptions, "threads" | "signal"> {
  /** By default, the only task that the selected models support, or else the detected one. */
  task?: Task;
  /** Columns of free text or tag lists, even if they look like categories or identifiers. */
  text?: readonly string[];
  /** A column, never a feature. Rows that share its value never fall on both sides of a split. */
  groups?: string;
  /** A column of dates or numbers. Tuning and hold-outs then validate later rows on earlier ones. */
  timeColumn?: string;
  /** A column, never a feature, of each row's weight in the fit and in the scores. */
  weightColumn?: string;
  /** A column, never a feature: whether the target is the time of an event (1) or of censoring (0). */
  events?: string;
  /** For the split and for every model; default 0. */
  seed?: number;
  /** Called after the columns are encoded, before any model is fitted. */
  onData?: (summary: DataSummary) => void;
  onProgress?: (progress: Progress & { model: string }) => void;
}

/** The rules for {@link TableOptions}. */
export function createTableRules(): Rules<TableOptions> {
  return {
    ...createColumnRules(),
    task: rule.optional(rule.oneOf(TASKS)),
    ...createDecisionRules(),
    text: createColumnRules().ignore,
    groups: rule.optional(rule.string()),
    timeColumn: rule.optional(rule.string()),
    weightColumn: rule.optional(rule.string()),
    events: rule.optional(rule.string()),
    seed: rule.seed(),
    threads: createThreadsRule(),
    signal: rule.optional(rule.signal()),
    onData: rule.optional(rule.callback()),
    onProgress: rule.optional(rule.callback()),
  };
}

/** The task and the column encoding that were inferred for a table. */
export interface DataSummary {
  /** The table's name. */
  name: string;
  target: string;
  task: Task;
  taskReason: string;
  /** The score that ranks models; lower is better. */
  metric: Metric;
  /** Rows that have a target. */
  rows: number;
  rowsWithoutTarget: number;
  features: number;
  columns: ColumnSummary[];
  notes: string[];
}

/** A kind of split, with its date or group column. Rows in file order have no date column. */
export interface SplitName {
  split: "random" | "time" | "group";
  column?: string;
}

/** A kind of split, with the values that decide it for each row of a dataset. */
export interface Split extends SplitName {
  /** NaN where it is missing. Such a row is always trained on. */
  times?: Float64Array;
  groups?: Int32Array;
}

/** A subset of a table's rows, encoded with an encoding that was fitted to that subset only. */
export interface EncodedDataset {
  table: Table;
  /** Row indices of `table`, in time order if there is a `timeColumn`. */
  rows: Int32Array;
  X: Matrix;
  y: Targets;
  groups?: Int32Array;
  groupColumn?: string;
  weights?: Float64Array;
  weightColumn?: string;
  /** If set, y is negative in the censored rows. */
  eventColumn?: string;
  /** The split for tuning and for hold-outs. */
  split: Split;
  decision: Decision;
  encoding: Encoding;
  summary: DataSummary;
}

/** The options that name a column with a role other than that of a feature. */
const ROLE_OPTIONS = ["groups", "timeColumn", "weightColumn", "events"] as const;

/** Keeps the notes readable for a target with many rare classes. */
const MAX_SINGLETON_NOTE_COUNT = 5;

function chooseTask(
  table: Table,
  columns: ColumnOptions,
  requestedTask: Task | undefined,
  models: ModelInfo[],
): TaskChoice {
  if (requestedTask) return { task: requestedTask, reason: "as asked" };
  const supportedTasks = TASKS.filter((task) => models.every(({ tasks }) => tasks.includes(task)));
  if (supportedTasks.length !== 1) return detectTask(table, columns);
  const [task] = supportedTasks;
  const { name } = models.find(({ tasks }) => tasks.length === 1) as ModelInfo;
  if (task === "regression" && Array.isArray(readTarget(table, columns).y)) {
    const message = `${name} predicts numbers, but the target ${formatValue(columns.target)} holds labels. Choose a classifier, such as logistic-regression.`;
    throw new TunekitError("unsupported", message);
  }
  return { task, reason: `${name} is a ${task} model` };
}

/** Notes on the classes that have one row, which are often data entry errors. */
function describeSingletonClasses(table: Table, rows: Int32Array, y: Targets): string[] {
  if (!Array.isArray(y)) return [];
  const { codes } = encodeLabels(table.name, y);
  const rowCounts = countCodes(codes);
  const indices = range(y.length).filter((index) => rowCounts[codes[index]] === 1);
  const notes = Array.from(
    indices.subarray(0, MAX_SINGLETON_NOTE_COUNT),
    (index) =>
      `${table.formatLocation(rows[index])}: the class ${formatValue(y[index])} has only this row, which is trained on but never validated.`,
  );
  const omittedCount = indices.length - notes.length;
  return omittedCount > 0 ? [...notes, `Other classes with one row: ${omittedCount}.`] : notes;
}

/** Sorts a target's rows by `timeColumn`. Rows without a time come first, and so are always trained on. */
function sortByTime(
  table: Table,
  target: Target,
  timeColumn: string,
): Target & { times: Float64Array } {
  const times = readTimes(table, timeColumn, target.rows);
  const keys = times.map((time) => (Number.isNaN(time) ? -Number.MAX_VALUE : time));
  const order = range(times.length).sort((a, b) => keys[a] - keys[b]);
  const missingCount = times.filter(Number.isNaN).length;
  const note = `${formatValue(timeColumn)} is missing in ${formatCount(missingCount, "row")}, taken as the earliest.`;
  return {
    ...target,
    rows: take(target.rows, order),
    y: selectTargets(target.y, order),
    times: take(times, order),
    notes: missingCount > 0 ? [...target.notes, note] : target.notes,
  };
}

/** The rows of a table that have a target. Indices refer to these rows only. */
export class Dataset {
  readonly table: Table;
  readonly task: Task;
  readonly rows: Int32Array;
  readonly #data: Omit<EncodedDataset, "X" | "encoding" | "summary">;
  readonly #columns: ColumnOptions & Pick<TableOptions, "text">;
  readonly #options: TableOptions;
  readonly #summary: Omit<DataSummary, "features" | "columns">;
  #allRows?: Promise<EncodedDataset>;

  /** With `isOrdered`, rows are split by time even without a `timeColumn`, in the order of the file. */
  constructor(table: Table, options: TableOptions, models: ModelInfo[], isOrdered = false) {
    const columns: ColumnOptions = Object.fromEntries(
      Object.entries(options).filter(([key]) => key in createColumnRules()),
    );
    const isSurvival =
      options.events !== undefined || (models.length > 0 && models.every(predictsRisk));
    if (isSurvival)
      rule.optional(rule.oneOf(["regression"]))(options.task, "With times to an event, task");
    const { task, reason } = isSurvival
      ? ({ task: "regression", reason: "times to an event, predicted as risk scores" } as const)
      : chooseTask(table, columns, options.task, models);
    const target = readTarget(table, { ...columns, task });
    const [groupColumn, timeColumn, weightColumn, eventColumn] = ROLE_OPTIONS.map((option) => {
      const name = options[option] === undefined ? undefined : table.column(options[option]).name;
      if (name !== target.name) return name;
      throw new TunekitError(
        "invalid_option",
        `\`${option}\` cannot be the target ${formatValue(name)}.`,
      );
    });
    const sorted = timeColumn === undefined ? undefined : sortByTime(table, target, timeColumn);
    const { name, rows, y: values, notes } = sorted ?? target;
    const y = isSurvival ? readSignedTimes(table, sorted ?? target, eventColumn) : values;
    if (isSurvival && eventColumn === undefined)
      notes.push("Without `events`, no row counts as censored.");
    const times = sorted?.times ?? (isOrdered ? new Float64Array(rows) : undefined);
    const groups = groupColumn === undefined ? undefined : readGroups(table, groupColumn, rows);
    const split: Split = times
      ? { split: "time", column: timeColumn, times, groups }
      : { split: groups ? "group" : "random", column: groupColumn, groups };
    const weights = weightColumn === undefined ? undefined : readWeights(table, weightColumn, rows);
    const decision = resolveDecision(name, y, options);
    this.table = table;
    this.task = task;
    this.rows = rows;
    this.#data = {
      table,
      rows,
      y,
      groups,
      groupColumn,
      weights,
      weightColumn,
      eventColumn,
      split,
      decision,
    };
    const ignore = (columns.ignore ?? []).concat(
      groupColumn ?? [],
      weightColumn ?? [],
      eventColumn ?? [],
    );
    this.#columns = { ...columns, target: name, ignore, text: options.text };
    this.#options = options;
    this.#summary = {
      name: table.name,
      target: name,
      task,
      taskReason: reason,
      metric: isSurvival ? "discordance" : task === "regression" ? "rmse" : "logLoss",
      rows: rows.length,
      rowsWithoutTarget: table.rows - rows.length,
      notes: [...table.notes, ...notes, ...describeSingletonClasses(table, rows, y)],
    };
  }

  /** Encodes all rows, once. */
  encodeAllRows(): Promise<EncodedDataset> {
    this.#allRows ??= this.encodeRows(range(this.rows.length));
    return this.#allRows;
  }

  /** Fits an encoding to the rows at `indices`, and encodes them. */
  async encodeRows(indices: Int32Array): Promise<EncodedDataset> {
    const { split, ...data } = this.#data;
    const rows = take(this.rows, indices);
    const groups = data.groups && encodeLabels("groups", take(data.groups, indices)).codes;
    const weights = data.weights && take(data.weights, indices);
    const subset = { ...data, rows, y: selectTargets(data.y, indices), groups, weights };
    const text = listTextColumns(this.table, rows, this.#columns);
    const { encoding: unscored, columns } = Encoding.learn(this.table, {
      ...this.#columns,
      text,
      rows,
    });
    const { seed, signal } = this.#options;
    const isOrdered = split.times !== undefined;
    const { encoding, X } = await fitTextModels(unscored, { ...subset, isOrdered, seed, signal });
    return {
      ...subset,
      X,
      split: { ...split, groups, times: split.times && take(split.times, indices) },
      encoding,
      summary: { ...this.#summary, features: X.columns, columns },
    };
  }
}
