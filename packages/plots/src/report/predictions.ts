// Sections on a fitted model's predictions for a table.
import { listLargestContributions, type ModelEvaluation, type TableModel } from "@tunekit/auto";
import { formatCount, getCellText, type Table } from "@tunekit/data";
import { formatValue } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { formatNumber, formatPercent } from "../text.js";
import { createScoreMetrics } from "./held-out.js";
import { CHART_OPTIONS, type Figure, type Grid, type Section } from "./outline.js";

const MAX_DRIFT_ROW_COUNT = 20;
const MAX_CONTRIBUTION_COUNT = 10;

/** The scores and the drift that `evaluateModel` measured. */
export function outlineEvaluation({
  scores,
  baselineScores,
  scoredRowCount,
  drift,
  notes,
}: ModelEvaluation): Section {
  const driftedCount = drift.filter(({ isDrifted }) => isDrifted).length;
  const table: Grid = {
    heading: "Drift",
    header: ["column", "shift", "change since training"],
    rows: drift
      .slice(0, MAX_DRIFT_ROW_COUNT)
      .map(({ column, shift, isDrifted, detail }) => [
        column,
        formatPercent(shift),
        isDrifted ? `drifted: ${detail}` : detail,
      ]),
    numeric: [1],
    caption:
      "The shift is the fraction of rows that would have to change for the column to be distributed as in training.",
  };
  const scored = scores ? `Scored on ${formatCount(scoredRowCount, "row")} with a target. ` : "";
  return {
    heading: "Compared with training",
    text: `${scored}${driftedCount > 0 ? formatCount(driftedCount, "column") : "No column"} drifted by more than chance.`,
    facts: scores && createScoreMetrics(scores, baselineScores),
    notes,
    cards: drift.length > 0 ? [table] : [],
  };
}

/** The prediction for the row of `table` at index `row`, and each column's contribution to it. */
export function outlineExplanation(
  model: TableModel,
  table: Table,
  row: number,
  { interval, class: label }: { interval?: number; class?: Label } = {},
): Section {
  const rows = Int32Array.of(row);
  const { X, notes } = model.encode(table, rows);
  const predicted = model.predictEncoded(
    X,
    model.task === "regression" && !model.estimator.capabilities.predictsRisk ? { interval } : {},
    notes,
    { table, rows },
  );
  const [explanation] = listLargestContributions(model, table, {
    count: MAX_CONTRIBUTION_COUNT,
    class: label,
    rows,
  });
  const { baseValue, contributions, remainder, class: explainedClass } = explanation;
  const total = contributions.reduce(
    (sum, { contribution }) => sum + contribution,
    baseValue + remainder,
  );
  const [value] = predicted.values;
  const { level = 0, lower, upper } = predicted.intervals ?? {};
  const bounds =
    lower && upper
      ? `, with a ${formatPercent(level)} interval of ${formatNumber(lower[0])} to ${formatNumber(upper[0])}`
      : "";
  const text =
    explainedClass === undefined
      ? `The prediction is ${formatNumber(value as number)}${bounds}. For an average row it is ${formatNumber(baseValue)}.`
      : `The prediction is ${formatValue(value)}. The probability of ${formatValue(explainedClass)} is ${formatPercent(Math.max(0, total))}, against ${formatPercent(baseValue)} for an average row.`;
  const scale = explainedClass === undefined ? 1 : 100;
  const bars = contributions.map(({ column, contribution }) => {
    const source = table.find(column);
    const name = source ? `${column} = ${getCellText(source, row) || "(missing)"}` : column;
    return { column: name, contribution: scale * contribution };
  });
  if (remainder !== 0) bars.push({ column: "other columns", contribution: scale * remainder });
  const figure: Figure = {
    heading: "Why",
    caption:
      "Each bar is how much a column's value raises or lowers this prediction. Together they lead from an average row to this one.",
    chart: "contributions",
    args: [
      bars,
      {
        ...CHART_OPTIONS,
        label: scale === 1 ? `change in ${model.target}` : "change in percentage points",
      },
    ],
  };
  return { heading: `Row ${formatNumber(row + 1)}`, text, notes: predicted.notes, cards: [figure] };
}
