import { type DataSummary, describeColumn, type Fitted, listModels } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { formatNumber, formatScore } from "../text.js";
import { createCoefficientCards } from "./coefficients.js";
import { createScoreMetrics, formatSeconds } from "./held-out.js";
import { CHART_OPTIONS, type Figure, type Grid, type Metric, type Section } from "./outline.js";
import type { ReportedModel } from "./subject.js";
import { computePath, createTuningFigures, type RunOptions } from "./tuning.js";

const MAX_COLUMN_COUNT = 100;
const MAX_HYPERPARAMETER_COUNT = 12;
const PATH_OMITTED_NOTE =
  "The coefficient path is left out: on a table this large, its many fits are slow.";

function createBaseLearnerFigures({ validation }: Fitted): Figure[] {
  if (!validation?.machines?.length) return [];
  const machines = validation.machines.map(({ name, loss }) => ({ name, cvLoss: loss }));
  const options = { ...CHART_OPTIONS, label: `cross-validated ${validation.measure}` };
  return [
    {
      heading: "Machines against the ensemble",
      caption: "Each is scored on training rows that it did not learn from.",
      chart: "machineLosses",
      args: [{ machines, cvLoss: validation.loss }, options],
    },
  ];
}

/** A stack's weights, largest first. */
function createWeightTables({ model, validation }: Fitted): Grid[] {
  const { weights } = model.estimator as { weights?: Float64Array };
  const machines = validation?.machines;
  if (!machines || weights?.length !== machines.length) return [];
  const rows = [...machines.keys()]
    .sort((a, b) => weights[b] - weights[a])
    .map((k) => [machines[k].name, weights[k].toFixed(3)]);
  return [{ heading: "Weights in the stack", header: ["machine", "weight"], rows, numeric: [1] }];
}

function createMetrics({ validation, seconds, heldOut }: ReportedModel): Metric[] {
  const scores = heldOut ? createScoreMetrics(heldOut.results[0].scores) : [];
  return [
    ...scores.map(({ label, value }) => ({ label: `held-out ${label}`, value })),
    ...(validation
      ? [{ label: `cross-validated ${validation.measure}`, value: formatScore(validation.loss) }]
      : []),
    { label: "time to fit", value: formatSeconds(seconds) },
  ];
}

function describeFit(fitted: ReportedModel): string {
  const { training, heldOut } = fitted;
  const summary = listModels().find(({ name }) => name === fitted.name)?.summary ?? fitted.name;
  const values = Object.entries(fitted.hyperparameters).map(
    ([name, value]) => `${name}\u00a0=\u00a0${formatNumber(value, 3)}`,
  );
  if (values.length > MAX_HYPERPARAMETER_COUNT)
    values.splice(MAX_HYPERPARAMETER_COUNT, Infinity, "…");
  const settings = values.length > 0 ? `, with ${values.join(", ")}` : "";
  const copy = heldOut
    ? ` Held-out results are those of a copy that was fitted to ${formatNumber(heldOut.trainRows)} of them and scored on the other ${formatNumber(heldOut.testRows)}.`
    : "";
  return `${summary}. Fitted to ${formatCount(training.X.rows, "row")}${settings}.${copy}`;
}

/** One model's hyperparameters, and the charts of its tuning and its parts. */
export async function createModelSection(
  heading: string,
  fitted: ReportedModel,
  run: RunOptions,
): Promise<Section> {
  const { training, warnings } = fitted;
  const notes = fitted.notes.filter((note) => !warnings.includes(note));
  const path = await computePath(fitted, training, run);
  const isPathOmitted = "path" in fitted.model.estimator && !path;
  return {
    heading,
    text: describeFit(fitted),
    facts: createMetrics(fitted),
    notes: isPathOmitted ? [...notes, PATH_OMITTED_NOTE] : notes,
    cards: [
      ...createBaseLearnerFigures(fitted),
      ...createWeightTables(fitted),
      ...(await createTuningFigures(fitted, training, path, run)),
      ...createCoefficientCards(fitted, training.X, path),
    ],
  };
}

/** The section on the table's task and column encoding. */
export function createDataSection(data: DataSummary): Section {
  const { columns, notes, task, taskReason, rowsWithoutTarget } = data;
  const isTruncated = columns.length > MAX_COLUMN_COUNT;
  const isPlain = (column: (typeof columns)[number]): number => Number(!describeColumn(column));
  const listed = isTruncated
    ? columns.toSorted((a, b) => isPlain(a) - isPlain(b)).slice(0, MAX_COLUMN_COUNT)
    : columns;
  const skipped =
    rowsWithoutTarget > 0
      ? ` Left out ${formatCount(rowsWithoutTarget, "row")} without a target.`
      : "";
  const table = {
    heading: "Columns",
    header: ["column", "used as", "notes"],
    rows: listed.map((column) => [column.name, column.use, describeColumn(column) || "–"]),
    numeric: [],
    caption: isTruncated
      ? `${MAX_COLUMN_COUNT} of ${formatCount(columns.length, "column")}, those with notes first.`
      : undefined,
  };
  return {
    heading: "Data",
    text: `The task is ${task} (${taskReason}).${skipped}`,
    notes,
    cards: listed.length > 0 ? [table] : [],
  };
}
