import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const repositoryRoot = join(import.meta.dirname, "../../..");

const listDirectory = (directory) =>
  readdirSync(join(repositoryRoot, directory)).map((name) => `${directory}/${name}`);

/** The text of every README and manual page, with its path relative to the repository root. */
export const pages = [
  "README.md",
  ...listDirectory("docs"),
  ...[...listDirectory("packages"), ...listDirectory("apps")]
    .flatMap(listDirectory)
    .filter((path) => path.endsWith("/README.md")),
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(repositoryRoot, path), "utf8") }));
