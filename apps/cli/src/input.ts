import { createReadStream, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { load, type Model, type TableModel } from "@tunekit/auto";
import { checkLimit, readTable, type Table } from "@tunekit/data";
import type { ReadFlags } from "./flags.js";
import { toFileError } from "./output/files.js";

/** The bytes of a file, or of standard input for "-". */
export async function readBytes(path: string, name = path): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stats = path === "-" ? undefined : statSync(path);
    checkLimit(name, "bytes", stats?.size ?? 0);
    if (stats?.isFile()) return readFileSync(path);
    // A pipe has no size until it ends.
    for await (const chunk of stats ? createReadStream(path) : process.stdin) {
      size += chunk.length;
      checkLimit(name, "bytes", size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw toFileError("read", name, error);
  }
  return Buffer.concat(chunks);
}

/** The model that is saved in a file. */
export async function readModel(path: string): Promise<TableModel | Model> {
  const text = new TextDecoder().decode(await readBytes(path));
  try {
    return load(text);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}

/** The table in a file, or in standard input for "-". */
export async function readData(path: string, flags: ReadFlags): Promise<Table> {
  const name = path === "-" ? "standard input" : path;
  // The table's name appears in reports, which are shared, so it omits the directory.
  return readTable(await readBytes(path, name), { ...flags, name: basename(name) });
}
