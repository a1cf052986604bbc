// Finds the date column and the repeated identifier that a random split would leak through.
import { readCategories, readNumbers } from "@tunekit/data";
import { countCodes, encodeLabels } from "@tunekit/model";
import { checkpoint } from "@tunekit/parallel";
import type { EncodedDataset, Split } from "../dataset.js";
import { type ColumnProfile, MISSING_BIN } from "../monitoring/training-profile.js";

/** A date that is missing more often records an optional event, not the time of the row. */
const MAX_MISSING_FRACTION = 0.5;

/** With fewer values, a column is a category whose values all recur in new rows. */
const MIN_GROUP_COUNT = { named: 10, unnamed: 20 };

/** With smaller groups on average, few rows of a random split share one with a training row. */
const MIN_MEAN_GROUP_SIZE = 1.25;

/** A value that fills more than one fold of five is a default, such as "none", and identifies nothing. */
const MAX_GROUP_FRACTION = 0.2;

/** A name that denotes an identifier, or an entity that rows are repeated observations of. */
const GROUP_NAME =
  /(^|[ _.-])(q?id|uuid|key|patient|subject|participant|person|user|customer|client|student|account|household|device)([ _.-]?(no|nr|number|code))?$/i;

/** Splits by the date column whose median is latest: an order's date rather than a birth date. */
function detectTimeSplit({ table, rows }: EncodedDataset, profiles: ColumnProfile[]): Split[] {
  return profiles
    .filter((profile) => "format" in profile)
    .filter(({ format, frequencies, quantiles }) => {
      const isComplete = frequencies[MISSING_BIN] <= MAX_MISSING_FRACTION;
      return format.kind === "date" && isComplete && quantiles[0] < quantiles[10];
    })
    .sort((a, b) => b.quantiles[5] - a.quantiles[5])
    .slice(0, 1)
    .map(({ column, format }) => ({
      split: "time",
      column,
      times: readNumbers(table, column, format, rows),
    }));
}

/** Whether the values are consecutive in the file or equally frequent, unlike those of a measurement. */
function hasPanelLayout(codes: Int32Array, sizes: Int32Array): boolean {
  let runCount = 0;
  for (let i = 0; i < codes.length; i++) if (codes[i] !== codes[i - 1]) runCount++;
  return runCount === sizes.length || sizes.every((size) => size === sizes[0]);
}

/** Reads a column's groups, with a rank among the candidates, if it resembles a repeated identifier. */
function readCandidate(
  { table, rows }: EncodedDataset,
  column: string,
  isNumber: boolean,
): { split: Split; rank: number } | undefined {
  const isNamed = GROUP_NAME.test(column.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
  const { keys, codes } = readCategories(table, column, rows);
  const sizes = countCodes(codes).filter((size, code) => size > 0 && keys[code] !== "");
  // A row without a value is a group of its own.
  const groupCount = sizes.reduce((count, size) => count - size + 1, rows.length);
  const minValueCount = isNamed
    ? MIN_GROUP_COUNT.named
    : Math.max(MIN_GROUP_COUNT.unnamed, Math.sqrt(rows.length));
  if (sizes.length < minValueCount || rows.length < MIN_MEAN_GROUP_SIZE * groupCount)
    return undefined;
  if (sizes.some((size) => size > MAX_GROUP_FRACTION * rows.length)) return undefined;
  if (isNumber && !isNamed && !hasPanelLayout(codes, sizes)) return undefined;
  const groups = encodeLabels(
    column,
    codes.map((code, i) => (keys[code] ? code : -1 - i)),
  ).codes;
  return {
    split: { split: "group", column, groups },
    rank: sizes.length + (isNamed ? rows.length : 0),
  };
}

/** Splits by the column that most resembles a repeated identifier, whether or not it is a feature. */
async function detectGroupSplit(data: EncodedDataset, signal?: AbortSignal): Promise<Split[]> {
  const { table, summary, split, weightColumn } = data;
  const uses = new Map(summary.columns.map(({ name, use }) => [name, use]));
  let best: ReturnType<typeof readCandidate>;
  for (const column of table.columns) {
    const { name, sparse, texts } = column;
    const use = uses.get(name);
    const hasRole = [summary.target, split.column, weightColumn].includes(name);
    if (hasRole || sparse || use === "date" || use === "text") continue;
    if (texts.length === 0 && column.numbers.some((value) => value % 1)) continue;
    await checkpoint(signal);
    const candidate = readCandidate(data, name, use === "number");
    if (candidate && candidate.rank > (best?.rank ?? 0)) best = candidate;
  }
  return best ? [best.split] : [];
}

/** Lists the splits to report: the one used for tuning, then one of each other kind that applies. */
export async function listSplits(
  data: EncodedDataset,
  profiles: ColumnProfile[],
  signal?: AbortSignal,
): Promise<Split[]> {
  const { split, groups, groupColumn: column } = data;
  const groupSplits: Split[] = groups
    ? [{ split: "group", column, groups }]
    : await detectGroupSplit(data, signal);
  const others: Split[] = [{ split: "random" }, ...detectTimeSplit(data, profiles), ...groupSplits];
  return [split, ...others.filter((other) => other.split !== split.split)];
}
