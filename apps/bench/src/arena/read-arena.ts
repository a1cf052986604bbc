import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Task } from "@tunekit/model";

/** A model's test loss (RMSE or log loss) and its CPU time on one thread. */
export interface Score {
  loss: number;
  seconds: number;
}

/** A table that is split into NAME.train.csv.gz and NAME.test.csv.gz. */
export interface ArenaTable {
  name: string;
  target: string;
  task: Task;
  tier: string;
  peers: Record<string, Score>;
}

type TableEntry = Pick<ArenaTable, "target" | "task"> & { tier?: string } & Record<string, unknown>;

/** Reads the scores that an entry of tables.json holds as the fields PEERLoss and PEERSeconds. */
function readInlineScores(entry: TableEntry): Record<string, Score> {
  const peers = Object.keys(entry).flatMap((key) => key.match(/^(.+)Loss$/)?.[1] ?? []);
  return Object.fromEntries(
    peers.map((peer) => [
      peer,
      { loss: Number(entry[`${peer}Loss`]), seconds: Number(entry[`${peer}Seconds`]) },
    ]),
  );
}

/** Reads tables.json and the optional peers.json in `directory`. */
export function readArena(directory: string): ArenaTable[] {
  const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));
  const entries: Record<string, TableEntry> = readJson(join(directory, "tables.json"));
  const peersPath = join(directory, "peers.json");
  const scores = existsSync(peersPath) ? readJson(peersPath) : {};
  return Object.entries(entries).map(([name, entry]) => ({
    name,
    target: entry.target,
    task: entry.task,
    tier: entry.tier ?? "all",
    peers: { ...readInlineScores(entry), ...scores[name] },
  }));
}
