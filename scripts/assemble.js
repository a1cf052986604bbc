// Makes the root package installable from its git URL. It builds the workspace and copies every
// published package to dist/node_modules, where their scoped imports resolve without a bundler.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageOrder } from "./package-order.js";

const { npm_lifecycle_event: event, npm_config_user_agent: client } = process.env;
// pnpm also runs `prepare` on an ordinary install in a checkout. As a consumer, it runs `prepack`.
if (event === "prepare" && client?.startsWith("pnpm/")) process.exit(0);

execSync("pnpm install --frozen-lockfile --ignore-scripts && pnpm run build", {
  stdio: ["ignore", process.stderr, process.stderr],
  env: { ...process.env, CI: "true", TURBO_TELEMETRY_DISABLED: "1" },
});

function writeFile(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
}

rmSync("dist", { recursive: true, force: true });
for (const directory of [...packageOrder.map((name) => `packages/${name}`), "apps/cli"]) {
  const {
    name,
    files,
    exports = {},
  } = JSON.parse(readFileSync(`${directory}/package.json`, "utf8"));
  for (const file of ["package.json", ...files]) {
    cpSync(join(directory, file), join("dist/node_modules", name, file), { recursive: true });
  }
  for (const subpath of Object.keys(exports)) {
    const specifier = name + subpath.slice(1);
    for (const extension of ["js", "d.ts"]) {
      writeFile(
        `${specifier.replace("@tunekit", "dist")}.${extension}`,
        `export * from "${specifier}";\n`,
      );
    }
  }
}
writeFile(
  "dist/bin.js",
  '#!/usr/bin/env node\nimport "./node_modules/@tunekit/cli/bin/cli.js";\n',
  {
    mode: 0o755,
  },
);
