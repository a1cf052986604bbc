import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fitTable } from "@tunekit/auto";
import { readTable, readTarget, type Table } from "@tunekit/data";
import { crossEntropy, type Label, rmse } from "@tunekit/model";
import { formatNumber, formatTableHeader, formatTableRow } from "../markdown.js";
import { matchesFilters, type Options } from "../options.js";
import { type ArenaTable, readArena, type Score } from "./read-arena.js";

interface ArenaResult extends ArenaTable, Score {
  model: string;
  savedBytes: number;
}

function readSplit(directory: string, name: string, split: "train" | "test"): Promise<Table> {
  const file = `${name}.${split}.csv.gz`;
  return readTable(readFileSync(join(directory, file)), { name: file });
}

/** Fits the training rows and scores the test rows. The time covers the fit and the prediction. */
async function scoreTable(
  directory: string,
  table: ArenaTable,
  { model: modelName, preset, options, seed }: Options,
): Promise<ArenaResult> {
  const { name, target, task } = table;
  const train = await readSplit(directory, name, "train");
  const test = await readSplit(directory, name, "test");
  const fitOptions = { target, task, model: modelName, options: { ...options }, seed, threads: 1 };
  const start = process.cpuUsage();
  const fit = await fitTable(train, { ...fitOptions, ...(preset && { preset }) });
  const predicted = fit.model.predict(test, { probabilities: task === "classification" });
  const { user, system } = process.cpuUsage(start);
  const { y } = readTarget(test, { target, task });
  const loss = predicted.probabilities
    ? crossEntropy(y, predicted.probabilities, predicted.classes as Label[])
    : rmse(y as Float64Array, predicted.values as Float64Array);
  const savedBytes = Buffer.byteLength(JSON.stringify(fit.model));
  return { ...table, model: fit.name, loss, seconds: (user + system) / 1e6, savedBytes };
}

/** Our loss or time over a peer's, on each table that the peer has a score for. */
function computeRatios(results: ArenaResult[], peer: string, key: keyof Score): number[] {
  return results.flatMap((result) =>
    result.peers[peer] ? result[key] / result.peers[peer][key] : [],
  );
}

function formatGeometricMean(ratios: number[]): string {
  const logSum = ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0);
  return ratios.length > 0 ? Math.exp(logSum / ratios.length).toFixed(3) : "";
}

function printTierSummary(tier: string, results: ArenaResult[], peers: string[]): void {
  for (const peer of peers) {
    const lossRatios = computeRatios(results, peer, "loss");
    if (lossRatios.length === 0) continue;
    const cells = [
      String(lossRatios.length),
      formatGeometricMean(lossRatios),
      Math.max(...lossRatios).toFixed(3),
      formatGeometricMean(computeRatios(results, peer, "seconds")),
    ];
    console.log(formatTableRow([tier, peer, ...cells]));
  }
}

/** Scores `fitTable` on each table of the `--data` directory, against the peers' stored scores. */
export async function runArena(options: Options): Promise<void> {
  const { data: directory } = options;
  if (directory === undefined) throw new Error("arena needs --data DIR.");
  const tables = readArena(directory).filter(({ tier, name }) =>
    matchesFilters(options, `${tier}/${name}`),
  );
  if (tables.length === 0) throw new Error(`No table in ${directory} matches --only and --skip.`);
  if (options.list)
    return console.log(tables.map(({ tier, name }) => `${tier}/${name}`).join("\n"));

  const peers = [...new Set(tables.flatMap((table) => Object.keys(table.peers)))];
  const columns = ["Table", "Tier", "Model", "Test loss", "CPU s", "Saved kB"];
  const ratioColumns = peers.map((peer) => `Loss ÷ ${peer}`);
  console.log(formatTableHeader("Test loss per table", [...columns, ...ratioColumns]));
  const results: ArenaResult[] = [];
  for (const table of tables) {
    const result = await scoreTable(directory, table, options);
    results.push(result);
    const { name, tier, model, loss, seconds, savedBytes } = result;
    const figures = [formatNumber(loss, 5), formatNumber(seconds), formatNumber(savedBytes / 1e3)];
    const ratios = peers.map((peer) => formatGeometricMean(computeRatios([result], peer, "loss")));
    console.log(formatTableRow([name, tier, model, ...figures, ...ratios]));
  }

  const summaryColumns = ["Tier", "Peer", "Tables", "Loss ratio", "Worst loss ratio", "CPU ratio"];
  console.log(formatTableHeader("Geometric means per tier", summaryColumns));
  for (const [tier, tierResults] of Map.groupBy(results, ({ tier }) => tier)) {
    printTierSummary(tier, tierResults, peers);
  }
}
