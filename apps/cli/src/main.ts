import { realpathSync } from "node:fs";
import { runDemo } from "./commands/compare.js";
import { reportError } from "./output/terminal.js";
import { resolvePackagePath } from "./package-path.js";
import { createProgram } from "./program.js";

/**
 * Changes to the directory in which `pnpm start` was invoked (INIT_CWD), since pnpm runs it in the
 * repository root. Other packages' scripts also set INIT_CWD, and keep their directory.
 */
function restoreWorkingDirectory(): void {
  const { INIT_CWD: initialDirectory, npm_lifecycle_event: script } = process.env;
  const root = resolvePackagePath("../..");
  if (initialDirectory && script === "start" && realpathSync(".") === realpathSync(root))
    process.chdir(initialDirectory);
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE means that the reader has finished, which is not an error.
  if (error.code !== "EPIPE")
    reportError(new Error(`Cannot write to standard output: ${error.message}`));
  process.exit();
});
// A failure to write a note must not stop the command.
process.stderr.on("error", () => undefined);

try {
  restoreWorkingDirectory();
  // pnpm passes on the "--" that npm needs before a script's arguments.
  const args = process.argv.slice(process.argv[2] === "--" ? 3 : 2);
  await (args.length === 0 ? runDemo() : createProgram().parseAsync(args, { from: "user" }));
} catch (error) {
  reportError(error);
}
