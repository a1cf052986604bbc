import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Runs a compiled pipeline, and returns its standard output. */
export function runPipeline(name) {
  const script = fileURLToPath(new URL(`../dist/pipelines/${name}.js`, import.meta.url));
  return execFileSync(process.execPath, [script], { encoding: "utf8" });
}

/** Parses the number after each occurrence of `label` in `text`. */
export function parseNumbersAfter(label, text) {
  return [...text.matchAll(new RegExp(`${label} ([\\d.]+)`, "g"))].map((match) => Number(match[1]));
}
