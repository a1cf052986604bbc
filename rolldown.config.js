// Joins a package's compiled modules into a few files under dist/node, which its `node` export
// condition names. Node takes about a millisecond to load each module, and every worker pays that
// again. Bundlers get the separate modules, so that they can drop the unused ones.
import { existsSync, readFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const input = Object.fromEntries(
  Object.values(exports).map((entry) => [basename(entry.node, ".js"), entry.default]),
);
// The pool loads its worker from its own directory. The prefix keeps a bundle that omits the worker
// from starting the application's own worker.js instead.
if (existsSync("dist/tunekit-worker.js")) input["tunekit-worker"] = "./dist/tunekit-worker.js";

export default {
  input,
  external: (specifier) => !specifier.startsWith(".") && !isAbsolute(specifier),
  output: { dir: "dist/node", cleanDir: true, chunkFileNames: "shared-[name].js" },
};
