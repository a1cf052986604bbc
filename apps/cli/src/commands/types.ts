import { formatTypes, type TableModel } from "@tunekit/auto";
import { readModel } from "../input.js";
import { writeOutput } from "../output/terminal.js";

/** `tunekit types`. */
export async function runTypes(modelPath: string): Promise<void> {
  writeOutput(formatTypes((await readModel(modelPath)) as TableModel));
}
