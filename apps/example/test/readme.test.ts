import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";

it("the README lists every pipeline", () => {
  const app = join(import.meta.dirname, "..");
  const listed = readFileSync(join(app, "README.md"), "utf8").match(
    /(?<=\(src\/pipelines\/)[^)]+/g,
  );
  expect(listed.sort()).toEqual(readdirSync(join(app, "src/pipelines")).sort());
});
