import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { pages, repositoryRoot } from "./pages.js";

/** Returns the anchor that GitHub generates for each heading of a Markdown file. */
const readAnchors = (file) =>
  [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

it.each(pages)("every relative link in $path resolves to a file and anchor", ({ path, text }) => {
  const prose = text.replace(/^```.*?^```$/gms, "").replace(/`[^`\n]*`/g, "");
  const targets = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, target]) => target);
  const brokenLinks = targets.filter((target) => {
    const [name, anchor] = target.split("#");
    const file = name ? join(repositoryRoot, dirname(path), name) : join(repositoryRoot, path);
    return !existsSync(file) || (anchor && !readAnchors(file).includes(anchor));
  });
  expect(brokenLinks).toEqual([]);
});
