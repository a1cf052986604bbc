import { execFileSync } from "node:child_process";
import { copyFile, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gradient, gradientAsync } from "@tunekit/gradients";
import { describe, expect, it, vi } from "vitest";

const module = new URL("fixtures/objective.js", import.meta.url);
const method = "parallel";
/** A fixed step, with which a gradient takes exactly two calls per coordinate. */
const eps = 1e-7;
const x = [1, 2, 3, 4];
const paraboloid = (point) => point.reduce((sum, value) => sum + (value - 1) ** 2, 0);

describe("an async objective", () => {
  it.each(["central", "forward", "spsa"])("gets the same %s gradient", async (method) => {
    const asyncObjective = async (point) => paraboloid(point);
    expect(await gradientAsync(asyncObjective, x, { method })).toEqual(
      gradient(paraboloid, x, { method }),
    );
  });

  it("works with the complex step", async () => {
    const square = async ([z]) => z.mul(z);
    expect([...(await gradientAsync(square, [4], { method: "complex" }))]).toEqual([8]);
  });

  it.each([
    [{ method }, 8],
    [{ method, threads: 3 }, 3],
    [{ method: "central" }, 1],
  ])("overlaps calls under %o, %i at a time", async (options, expected) => {
    let pending = 0;
    let maxPending = 0;
    const slow = vi.fn(async (point) => {
      maxPending = Math.max(maxPending, ++pending);
      await sleep(1);
      pending--;
      return paraboloid(point);
    });
    expect(await gradientAsync(slow, x, { ...options, eps })).toEqual(
      gradient(paraboloid, x, { eps }),
    );
    expect(maxPending).toBe(expected);
    expect(slow).toHaveBeenCalledTimes(8);
  });

  it("rejects with the objective's own error", async () => {
    const rejectingObjective = () => Promise.reject(new RangeError("objective failed"));
    await expect(gradientAsync(rejectingObjective, x, { method })).rejects.toThrow(RangeError);
  });

  it("is not awaited after an abort", async () => {
    const options = { method, signal: AbortSignal.timeout(5) };
    const pendingObjective = () => new Promise(() => undefined);
    await expect(gradientAsync(pendingObjective, x, options)).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  it("gives all the probes to a caller's batch, in chunks of limited size", async () => {
    const batch = vi.fn(async (points) => points.map((point) => point[0]));
    const derivatives = await gradientAsync(() => 0, new Float64Array(2000), {
      method,
      batch,
      eps,
    });
    expect([...derivatives.subarray(0, 2)]).toEqual([1, 0]);
    expect(batch.mock.calls.map(([points]) => points.length)).toEqual([2098, 1902]);
  });
});

describe("a module's export", () => {
  it.each([1, 3])("gets the same gradient on %i threads", async (threads) => {
    const objective = { module, data: { center: [1, 1, 1, 1] } };
    expect(await gradientAsync(objective, x, { method, threads })).toEqual(gradient(paraboloid, x));
  });

  it("runs on worker threads", async () => {
    const derivatives = await gradientAsync({ module, export: "onWorker" }, x, {
      method,
      threads: 2,
      eps,
    });
    expect([...derivatives].map(Math.round)).toEqual([0, 1, 0, 1]);
  });

  it.each([
    [{ module, export: "failsOnWorker" }, /objective failed/],
    [{ module, export: "diesOnWorker" }, /exited with code 3/],
    [{ module, export: "absent" }, /no function "absent"/],
    [{ module: new URL("absent.js", module) }, /did not load/],
    [{ module: "./objective.js" }, /a URL or an absolute path/],
  ])("rejects with the cause, case %#", async (objective, message) => {
    await expect(gradientAsync(objective, x, { method, threads: 2 })).rejects.toThrow(message);
  });

  it("gets the single-thread gradient when its data contains a class instance", async () => {
    class Model {
      #scale = 3;
      get scale() {
        return this.#scale;
      }
    }
    const objective = { module, export: "scaledSum", data: { model: new Model() } };
    for (const derivative of await gradientAsync(objective, x, { method, threads: 2 })) {
      expect(derivative).toBeCloseTo(3, 6);
    }
  });

  it("loads from a path that contains # and %", async () => {
    await using directory = await mkdtempDisposable(join(tmpdir(), "tunekit #1 100%-"));
    const path = join(directory.path, "objective.mjs");
    await copyFile(module, path);
    // A separate process, because the test runner resolves imports by its own rules.
    const script = `
      import { gradientAsync } from "@tunekit/gradients";
      const objective = { module: process.argv[1], data: { center: [1, 1] } };
      const derivatives = await gradientAsync(objective, [2, 3], { method: "parallel", threads: 2 });
      console.log(derivatives.map(Math.round).join());`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script, path], {
      cwd: import.meta.dirname,
    });
    expect(String(output).trim()).toBe("2,4");
  });

  it("rejects with the class, code and cause of a worker's error", async () => {
    const objective = { module, export: "throwsRangeErrorOnWorker" };
    const error = await gradientAsync(objective, x, { method, threads: 2 }).catch(
      (reason) => reason,
    );
    expect(error).toBeInstanceOf(RangeError);
    expect(error).toMatchObject({
      code: "E_RANGE",
      cause: { name: "TypeError", message: "inner" },
    });
  });

  it("terminates a busy worker on abort", async () => {
    const options = { method, threads: 2, signal: AbortSignal.timeout(200) };
    const pending = gradientAsync({ module, export: "hangsOnWorker" }, x, options);
    await expect(pending).rejects.toMatchObject({ name: "TimeoutError" });
  });
});
