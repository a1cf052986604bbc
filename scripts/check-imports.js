// Checks that every library imports only declared dependencies, through their public entries and in
// the package order, and imports no `node:` module.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { packageOrder } from "./package-order.js";

const IMPORT_PATTERN =
  /^(?:(?:import|export)\b[^;"]*\bfrom|import) "([^"]+)"|\bimport\("([^"]+)"\)/gm;

const readManifest = (name) => JSON.parse(readFileSync(`packages/${name}/package.json`, "utf8"));

/** Returns the rule that importing `specifier` from `file` in package `name` violates, if any. */
function findViolation(name, file, specifier) {
  if (specifier.startsWith(".")) {
    const target = relative(`packages/${name}/src`, join(dirname(file), specifier));
    return target.startsWith("..") ? "leaves the package" : undefined;
  }
  if (readManifest(name).imports?.[specifier]) return undefined;
  if (specifier.startsWith("node:")) return "would not load in a browser";
  const [, dependency, subpath] = specifier.match(/^((?:@[^/]+\/)?[^/]+)(.*)$/);
  if (!readManifest(name).dependencies?.[dependency]) return "is not a declared dependency";
  if (!dependency.startsWith("@tunekit/")) return undefined;
  const dependencyName = dependency.slice("@tunekit/".length);
  if (!packageOrder.slice(0, packageOrder.indexOf(name)).includes(dependencyName)) {
    return `does not come before ${name} in the package order`;
  }
  return readManifest(dependencyName).exports[`.${subpath}`] ? undefined : "is not a public entry";
}

function reportViolation(message) {
  console.error(message);
  process.exitCode = 1;
}

for (const name of readdirSync("packages")) {
  if (!packageOrder.includes(name)) reportViolation(`packages/${name} is not in the package order`);
  const source = `packages/${name}/src`;
  for (const path of readdirSync(source, { recursive: true })) {
    if (!path.endsWith(".ts")) continue;
    const file = join(source, path);
    for (const [, staticImport, dynamicImport] of readFileSync(file, "utf8").matchAll(
      IMPORT_PATTERN,
    )) {
      const violation = findViolation(name, file, staticImport ?? dynamicImport);
      if (violation) reportViolation(`${file}: "${staticImport ?? dynamicImport}" ${violation}`);
    }
  }
}
