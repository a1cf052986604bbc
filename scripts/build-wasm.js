// Compiles each directory of the current package's assembly/ into one Wasm module. It is embedded
// in src/generated/, so that it loads synchronously and needs no bundler configuration.
// assembly/tree-training/ becomes `treeTrainingModule`, for `Workspace.instantiate`, and the type
// `TreeTrainingSimd`. Files directly in assembly/ are helpers that modules import.
import { globSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import asc from "assemblyscript/asc";

// Warning 112 is about passing vectors to JavaScript, which the helpers never do.
const FLAGS =
  "--outFile wasm --bindings esm -O3 --enable simd --runtime stub --use abort= --noAssert --importMemory --initialMemory 1 --disableWarning 112";

/**
 * Modules share a workspace's memory, so each that has static data (as `Math.log` does) needs its
 * own byte range, below the workspace's first address. The compiler enforces the range.
 */
const STATIC_DATA_RANGES = { core: [1024, 8192], "tree-training": [8192, 16384] };

/** Returns the module's bytes and the TypeScript declarations of its exports. */
async function compileModule(directory) {
  const [start, end] = STATIC_DATA_RANGES[basename(directory)] ?? [1024, 1024];
  const flags = `${FLAGS} --memoryBase ${start} --lowMemoryLimit ${end}`;
  const outputs = new Map();
  const sources = globSync(`${directory}/*.ts`).sort();
  const { error } = await asc.main([...sources, ...flags.split(" ")], {
    stderr: process.stderr,
    writeFile: (name, data) => outputs.set(name.split(".").at(-1), data),
  });
  if (error) throw error;
  return { bytes: outputs.get("wasm"), declarations: outputs.get("ts") };
}

rmSync("src/generated", { recursive: true, force: true });
mkdirSync("src/generated");
for (const directory of globSync("assembly/*/")) {
  const name = basename(directory);
  const { bytes, declarations } = await compileModule(directory);
  const isCore = name === "core";
  const camelName = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const type = `${camelName[0].toUpperCase()}${camelName.slice(1)}Simd`;
  const linalg = isCore ? "../simd/module.js" : "@tunekit/linalg";
  writeFileSync(`src/generated/${name}-exports.ts`, declarations);
  writeFileSync(
    `src/generated/${name}.ts`,
    `import type { ${isCore ? "" : "SimdFunctions, "}SimdModule } from "${linalg}";
import type * as Exports from "./${name}-exports.js";

export type ${type} = ${isCore ? "" : "SimdFunctions & "}typeof Exports;
export const ${camelName}Module: SimdModule<${type}> = { hex: "${bytes.toHex()}" };
`,
  );
}
