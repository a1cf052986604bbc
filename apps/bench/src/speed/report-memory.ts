// Preloaded with --import into each tunekit process, including the CLI, to report peak memory on
// exit.
import { existsSync, readFileSync, writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const PROC_STATUS_PATH = "/proc/self/status";

if (isMainThread && existsSync(PROC_STATUS_PATH)) {
  process.on("exit", () => {
    // Uses standard error, because the standard output pipe may be full of predictions.
    writeSync(2, `\n@${JSON.stringify({ procStatus: readFileSync(PROC_STATUS_PATH, "utf8") })}\n`);
  });
}
