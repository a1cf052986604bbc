import {
  accessSync,
  constants,
  existsSync,
  fstatSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { chmod, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { getSystemErrorMap } from "node:util";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Converts a system error to an error that names the file. Other errors are returned unchanged. */
export function toFileError(verb: "read" | "write", path: string, error: unknown): unknown {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return reason ? new Error(`Cannot ${verb} ${path}: ${reason}.`) : error;
}

function getStats(path: string): Stats | undefined {
  return existsSync(path) ? statSync(path) : undefined;
}

/** The file that a write to `path` replaces: a link's target, not the link. */
function resolveDestination(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

/** The device and inode of a file, which are the same for every path to it. */
function getFileId({ dev, ino }: Stats): string {
  return `${dev}:${ino}`;
}

/**
 * Throws if an output is not writable, or would overwrite an input or another output. Call it
 * before fitting.
 */
export function checkOutputs(outputs: (string | undefined)[], inputs: string[]): void {
  const inputIds = inputs
    .flatMap((path) => (path === "-" ? fstatSync(0) : getStats(path)) ?? [])
    .map(getFileId);
  const destinations = new Set<string>();
  for (const path of outputs.filter((output) => output !== undefined)) {
    if (path === "" || path === "-")
      throw new Error(`Expected the name of a file to write, but got "${path}".`);
    const stats = getStats(path);
    if (stats?.isDirectory() || path.endsWith(sep))
      throw new Error(`Cannot write ${path}: it is a directory.`);
    if (stats && !stats.isFile()) continue;
    if (stats && inputIds.includes(getFileId(stats)))
      throw new Error(`Will not write ${path}: it is an input of this command.`);
    try {
      const destination = resolveDestination(path);
      if (destinations.has(destination))
        throw new Error(`Will not write ${path} twice: give each output its own file.`);
      destinations.add(destination);
      accessSync(dirname(destination), constants.W_OK);
      if (stats) accessSync(destination, constants.W_OK);
    } catch (error) {
      throw toFileError("write", path, error);
    }
  }
}

/**
 * Writes a temporary file in the destination's directory and renames it, so that a failure leaves
 * the previous file intact.
 */
async function replaceFile(destination: string, text: string, mode?: number): Promise<void> {
  const temporary = join(dirname(destination), `.tunekit-${crypto.randomUUID()}.tmp`);
  const removeTemporaryFile = (): void => rmSync(temporary, { force: true });
  function handleSignal(signal: NodeJS.Signals): void {
    removeTemporaryFile();
    process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.once(signal, handleSignal);
  try {
    await writeFile(temporary, text, { flag: "wx", flush: true, mode });
    // The mode given to a new file is narrowed by the umask.
    if (mode !== undefined) await chmod(temporary, mode);
    await rename(temporary, destination);
  } finally {
    removeTemporaryFile();
    for (const signal of SIGNALS) process.off(signal, handleSignal);
  }
}

/** Writes a file atomically. */
export async function writeAtomically(path: string, text: string): Promise<void> {
  try {
    const stats = getStats(path);
    // A device or a pipe must not be replaced by a file.
    if (stats && !stats.isFile()) await writeFile(path, text);
    else await replaceFile(resolveDestination(path), text, stats && stats.mode & 0o777);
  } catch (error) {
    throw toFileError("write", path, error);
  }
}
