import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Dataset, writeDataset } from "../data/dataset.js";
import { type DriverResult, mergeReport } from "./protocol.js";

/** Limits the peers' BLAS, OpenMP and Numba thread pools, which default to one thread per core. */
export const SINGLE_THREAD_ENV = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  NUMBA_NUM_THREADS: "1",
};

/** The timeout outside timed phases: startup, data loading and scoring. */
const SETUP_TIMEOUT_SECONDS = 300;

/** Characters of standard error to retain: enough for the end of a stack trace. */
const STDERR_TAIL_LENGTH = 4000;

/**
 * Runs a driver as a child process and collects its reports. Kills it if a timed phase exceeds
 * `timeoutSeconds`. Timeouts and crashes are recorded in the result; the promise never rejects.
 */
export function runDriver(
  [program, ...args]: readonly string[],
  timeoutSeconds: number,
): Promise<DriverResult> {
  const env = { ...process.env, ...SINGLE_THREAD_ENV, PYTHONDONTWRITEBYTECODE: "1" };
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const result: DriverResult = { seconds: {} };
  let stderrTail = "";
  let timer: NodeJS.Timeout | undefined;
  const resetTimer = (): void => {
    clearTimeout(timer);
    const killChild = (): void => {
      if (result.activePhase) result.timedOutAfter = timeoutSeconds;
      child.kill("SIGKILL");
    };
    timer = setTimeout(
      killChild,
      1000 *
        (result.activePhase ? timeoutSeconds : Math.max(timeoutSeconds, SETUP_TIMEOUT_SECONDS)),
    );
  };
  resetTimer();
  for (const stream of [child.stdout, child.stderr]) {
    createInterface(stream).on("line", (line) => {
      if (line.startsWith("@{") && !result.timedOutAfter) {
        mergeReport(result, JSON.parse(line.slice(1)));
        resetTimer();
      } else if (stream === child.stderr)
        stderrTail = `${stderrTail}\n${line}`.slice(-STDERR_TAIL_LENGTH);
    });
  }
  return new Promise((resolve) => {
    child.on("error", (error) => {
      stderrTail = error.message;
    });
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code !== 0 && !result.timedOutAfter) {
        const lines = stderrTail.trim().split("\n");
        const cause = lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1);
        result.failure = cause?.trim() || `the driver exited with ${signal ?? code}`;
      }
      resolve(result);
    });
  });
}

/** Writes `data` to a temporary directory, awaits `callback` on it, and removes the directory. */
export async function withDatasetDirectory<T>(
  data: Dataset,
  callback: (directory: string) => Promise<T>,
): Promise<T> {
  const directory = mkdtempSync(join(tmpdir(), "tunekit-data-"));
  try {
    writeDataset(directory, data);
    return await callback(directory);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
