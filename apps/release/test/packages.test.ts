import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { measureBundle } from "../measure-bundle.js";
import { pnpmPath, publishedDirectories, readManifest, root, runCommand } from "./project.js";

const packDirectory = mkdtempSync(join(tmpdir(), "tunekit-packs-"));
const getBinPath = (name) => join(import.meta.dirname, "../node_modules/.bin", name);

afterAll(() => rmSync(packDirectory, { recursive: true }));

it.each(publishedDirectories)("%s passes publint and attw", (directory) => {
  const tarball = join(packDirectory, "package.tgz");
  runCommand(join(root, directory), pnpmPath, "pack", "--out", tarball);
  expect(runCommand(root, getBinPath("publint"), "--strict", tarball)).toContain("All good");
  // attw exits with an error on any problem. The command's package has no types to check.
  if (readManifest(directory).exports)
    runCommand(root, getBinPath("attw"), tarball, "--profile", "esm-only");
});

it("the root package repeats every third-party dependency, for installs from git", () => {
  const expected = publishedDirectories
    .flatMap((directory) => Object.entries(readManifest(directory).dependencies ?? {}))
    .filter(([name]) => !name.startsWith("@tunekit/"));
  expect(readManifest(".").dependencies).toEqual(Object.fromEntries(expected));
});

it.each([
  ["Lasso", "linear", "AdaptiveLasso"],
  ["RandomForestRegressor", "learners", "KernelRidge"],
  ["rmse", "model", "stratified_k_fold"],
  ["SparseMatrix", "linalg", "WebAssembly"],
])("a bundle of %s from %s omits %s", async (name, from, unused) => {
  expect((await measureBundle(`export * from "@tunekit/${from}";`)).code).toContain(unused);
  expect((await measureBundle(`export { ${name} } from "@tunekit/${from}";`)).code).not.toContain(
    unused,
  );
});

it.each([
  ["adam, minimize", "optimizers", 15_000],
  ["Lasso", "linear", 70_000],
  ["load", "auto/predict", 80_000],
])("{ %s } from %s bundles to at most %i gzipped bytes", async (names, from, maxBytes) => {
  const { entryBytes } = await measureBundle(`export { ${names} } from "@tunekit/${from}";`);
  expect(entryBytes).toBeLessThanOrEqual(maxBytes);
});

it("@tunekit/auto/predict contains no worker or training code", async () => {
  const { modulePaths, lazyBytes } = await measureBundle('export * from "@tunekit/auto/predict";');
  const trainingModule =
    /\/(solvers|criteria|optimizers|gradients|comlink)\/|\/(pool|jobs|cross-val-predict|tree-training|fit-[\w-]+|splitters|target-statistics|(cox|logistic|tweedie)-loss)\.js$/;
  expect(modulePaths.filter((path) => trainingModule.test(path))).toEqual([]);
  expect(lazyBytes).toBe(0);
  const full = await measureBundle('export { load } from "@tunekit/auto";');
  expect(full.modulePaths).toContainEqual(expect.stringMatching(trainingModule));
});
