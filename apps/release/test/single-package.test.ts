import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { packTarballs, publishedDirectories, readManifest, runCommand } from "./project.js";

const manifests = new Map(
  publishedDirectories.map(readManifest).map((manifest) => [manifest.name, manifest]),
);
const parentDirectory = mkdtempSync(join(tmpdir(), "tunekit-single-"));
let tarballs: string[];

beforeAll(() => {
  tarballs = packTarballs(parentDirectory);
});
afterAll(() => rmSync(parentDirectory, { recursive: true }));

/** Lists the tarballs of the package `name` and of its transitive tunekit dependencies. */
function listRequiredTarballs(name) {
  const names = new Set([name]);
  for (const current of names) {
    for (const dependency of Object.keys(manifests.get(current).dependencies ?? {}))
      if (manifests.has(dependency)) names.add(dependency);
  }
  return tarballs.filter((path) => names.has(`@tunekit/${basename(path).split("-")[1]}`));
}

it.each([...manifests.keys()])("%s loads with only its own dependencies installed", (name) => {
  const directory = mkdtempSync(join(parentDirectory, "project-"));
  writeFileSync(join(directory, "package.json"), "{}");
  runCommand(
    directory,
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    ...listRequiredTarballs(name),
  );
  const { exports = {}, bin } = manifests.get(name);
  if (bin) expect(runCommand(directory, "npx", "tunekit", "--help")).toContain("predict");
  for (const subpath of Object.keys(exports)) {
    const program = `Object.keys(require("${name}${subpath.slice(1)}")).length`;
    expect(Number(runCommand(directory, "node", "-p", program))).toBeGreaterThan(0);
  }
});
