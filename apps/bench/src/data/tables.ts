import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { prepare, readTable, readTarget, type TargetOptions } from "@tunekit/data";
import { encodeLabels, type Label, type Task } from "@tunekit/model";
import type { Samples } from "./dataset.js";

/** A real dataset's file in the `--data` directory. */
export interface TableFile {
  /** The file's name without its extensions. */
  name: string;
  path: string;
}

/** Overrides for the public datasets whose target is not the last column. */
const TARGET_OPTIONS: Record<string, TargetOptions> = {
  california_housing: { target: "median_house_value" },
  kc_house_data: { target: "price", ignore: ["id"] },
  penguins: { target: "species" },
  riboflavin: { target: "q_RIBFLV" },
  leukemia: { target: "cancer" },
};

const TABLE_EXTENSION = /\.(csv|tsv|libsvm|jsonl?)(\.gz)?$/;

/** Lists the table files in `directory`, sorted by name. */
export function listTables(directory: string): TableFile[] {
  return readdirSync(directory)
    .filter((file) => TABLE_EXTENSION.test(file))
    .sort()
    .map((file) => ({ name: file.replace(TABLE_EXTENSION, ""), path: join(directory, file) }));
}

function inferTask(target: Float64Array | Label[]): Task {
  const isContinuous = target instanceof Float64Array && new Set(target).size > 2;
  return isContinuous ? "regression" : "classification";
}

/**
 * Reads and encodes a table. The target is the last column unless `TARGET_OPTIONS` names another; a
 * text or two-valued target selects classification.
 */
export async function loadTable({ name, path }: TableFile): Promise<Samples> {
  const table = await readTable(readFileSync(path), { name: path });
  const targetOptions = { target: table.names.at(-1), ...TARGET_OPTIONS[name] };
  const { X, y } = prepare(table, {
    ...targetOptions,
    task: inferTask(readTarget(table, targetOptions).y),
  });
  if (y instanceof Float64Array) return { X, y };
  return { X, y: Float64Array.from(encodeLabels(name, y).codes), isClassification: true };
}
