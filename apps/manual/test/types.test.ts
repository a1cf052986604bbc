import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { repositoryRoot } from "./pages.js";

it("the public types accept correct programs, and reject mistakes", () => {
  const tsc = join(repositoryRoot, "node_modules/typescript/bin/tsc");
  const args = [tsc, "-p", join(import.meta.dirname, "types")];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
}, 120_000);
