import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { threadId } from "node:worker_threads";
import { TunekitError } from "@tunekit/linalg";
import { chooseThreads, Pool } from "@tunekit/parallel";
import { describe, expect, it, vi } from "vitest";
import { CustomError, jobs } from "./jobs.js";

function createPool(entry = "./worker.js", poolOptions = {}) {
  const workers = [];
  const pool = new Pool(
    jobs,
    (NodeWorker) => {
      workers.push(new NodeWorker(new URL(entry, import.meta.url)));
      return workers.at(-1);
    },
    poolOptions,
  );
  const mapPinned = (job, input, tasks, options) =>
    pool.withCrew(job, input, { threads: 2, ...options }, (group) =>
      group.map(tasks, { pinned: true }),
    );
  return { pool, workers, mapPinned };
}

it.each([1, 2, 4])("returns results in order on %i threads", async (threads) => {
  const tasks = Array.from({ length: 500 }, (_, i) => i);
  const done = [];
  const results = await createPool().pool.map("scale", 3, tasks, {
    threads,
    onDone: (n) => done.push(n),
  });
  expect(results).toEqual(tasks.map((x) => 3 * x));
  expect(done).toEqual(tasks.map((i) => i + 1));
});

it("ends a job once on each thread, after its tasks", async () => {
  const { mapPinned } = createPool();
  for (const ended of [0, 1, 2])
    expect(await mapPinned("countEnds", null, [0, 0, 0, 0])).toEqual([ended, ended, ended, ended]);
});

it("starts no worker for one thread or one task, and reuses those it starts", async () => {
  const { pool, workers, mapPinned } = createPool();
  await pool.map("scale", 1, [1, 2]);
  await pool.map("scale", 1, [1], { threads: 4 });
  expect(await pool.map("scale", 1, [], { threads: 4 })).toEqual([]);
  expect(workers).toHaveLength(0);
  const first = await mapPinned("getThreadId", null, [0, 0, 0]);
  expect(first).toEqual([threadId, workers[0].threadId, threadId]);
  expect(await mapPinned("getThreadId", null, [0, 0, 0])).toEqual(first);
});

it("runs a task on the selected thread", async () => {
  const { pool, workers } = createPool();
  const threads = await pool.withCrew("getThreadId", null, { threads: 3 }, ({ seats }) =>
    Promise.all(seats.map(({ ready, run }) => ready.then(() => run(0)))),
  );
  expect(threads).toEqual([threadId, workers[0].threadId, workers[1].threadId]);
});

it("shares workers between pools that start them by one function", async () => {
  const start = (NodeWorker) => new NodeWorker(new URL("./worker.js", import.meta.url));
  const getThreadIds = (pool) =>
    pool.withCrew("getThreadId", null, { threads: 2 }, (group) =>
      group.map([0, 0], { pinned: true }),
    );
  const first = await getThreadIds(new Pool(jobs, start));
  expect(await getThreadIds(new Pool({ getThreadId: jobs.getThreadId }, start))).toEqual(first);
  expect(await getThreadIds(createPool().pool)).not.toEqual(first);
});

it("packs only the tasks that go to a worker", async () => {
  const results = await createPool().pool.withCrew("scale", 1, { threads: 2 }, (group) =>
    group.map([1, 2, 3, 4], { pinned: true, pack: (task) => -task }),
  );
  expect(results).toEqual([1, -2, 3, -4]);
});

it("assigns unpinned tasks to workers that have started", async () => {
  const threads = await createPool().pool.withCrew(
    "getThreadId",
    null,
    { threads: 2 },
    async (group) => {
      await group.map([0, 0], { pinned: true });
      return new Set(await group.map(Array(20).fill(0)));
    },
  );
  expect(threads.size).toBe(2);
});

it("keeps each pinned task's state between calls", async () => {
  const tasks = [0, 1, 2, 3, 4].map((index) => ({ index, amount: index }));
  const totals = await createPool().pool.withCrew(
    "accumulate",
    null,
    { threads: 3 },
    async (group) => {
      await group.map(tasks, { pinned: true });
      return group.map(tasks, { pinned: true });
    },
  );
  expect(totals).toEqual([0, 2, 4, 6, 8]);
});

it.each([
  ["typed", { name: "TunekitError", code: "numerical", message: "Overflow." }],
  ["plain", { name: "RangeError", message: "Out of range." }],
  ["exit", { code: "worker_failed", message: "A worker thread exited with code 3." }],
])("rejects on a worker failure (%s), and recovers", async (mode, error) => {
  const { mapPinned } = createPool();
  await expect(mapPinned("failInWorker", threadId, [mode, mode])).rejects.toMatchObject(error);
  expect(await mapPinned("scale", 2, [1, 2])).toEqual([2, 4]);
});

it("rejects when the worker cannot load", async () => {
  const { mapPinned } = createPool("./missing.js");
  await expect(mapPinned("scale", 2, [1, 2])).rejects.toMatchObject({ code: "worker_failed" });
});

it("an abort terminates that job's workers and no others", async () => {
  const { pool, workers, mapPinned } = createPool();
  const controller = new AbortController();
  const blockedJob = mapPinned("failInWorker", threadId, ["hang", "hang"], {
    signal: controller.signal,
  });
  const results = await pool.withCrew("scale", 2, { threads: 2 }, async (group) => {
    await group.map([0, 0], { pinned: true });
    const exited = once(workers[0], "exit");
    controller.abort(new Error("Canceled."));
    await expect(blockedJob).rejects.toThrow("Canceled.");
    await exited;
    return group.map([1, 2], { pinned: true });
  });
  expect(results).toEqual([2, 4]);
});

it("an abort interrupts steps in the calling thread", async () => {
  const signal = AbortSignal.timeout(5);
  await expect(createPool().pool.map("loopForever", null, [0], { signal })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

it("keeps the process alive during a job, and not after it", () => {
  const program = `
    import { Pool } from "@tunekit/parallel";
    import { jobs } from "./jobs.js";
    const pool = new Pool(jobs, (NodeWorker) => new NodeWorker(new URL("./worker.js", import.meta.url)));
    const [, result] = await pool.withCrew("scale", 2, { threads: 2 }, (group) => group.map([1, 21], { pinned: true }));
    await new Promise((resolve) => setTimeout(resolve));
    const activeHandles = process.getActiveResourcesInfo().filter((type) => /Port|Worker/.test(type));
    console.log(JSON.stringify({ result, activeHandles }));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  expect(JSON.parse(output)).toEqual({ result: 42, activeHandles: [] });
});

it("uses threads by default only above the startup cost", () => {
  expect(chooseThreads(undefined, 5)).toBe(1);
  expect(chooseThreads(3, 5)).toBe(3);
});

it("preserves the class, code and cause of a worker's error, even in a cycle", async () => {
  const tasks = ["nested", "nested"];
  const error = await createPool()
    .mapPinned("failInWorker", threadId, tasks)
    .catch((e) => e);
  expect(error).toBeInstanceOf(TunekitError);
  expect(error).toMatchObject({ code: "part_failed", message: "Outer." });
  expect(error.cause).toBeInstanceOf(RangeError);
  expect(error.cause).toMatchObject({ name: "CustomError", code: "E_CUSTOM", message: "Inner." });
});

describe("with optional workers", () => {
  const createOptionalPool = (entry) => createPool(entry, { optionalWorkers: true });

  it.each([
    ["is missing", "./missing.js"],
    ["exits without serving", "data:text/javascript,"],
    ["has an invalid URL", "http://["],
  ])("runs every task locally if the script %s, and does not retry", async (_, entry) => {
    const { pool, workers } = createOptionalPool(entry);
    const tasks = [0, 1, 2].map((index) => ({ index, amount: index }));
    const accumulateTwice = () =>
      pool.withCrew("accumulate", null, { threads: 2 }, async (group) => {
        await group.map(tasks, { pinned: true, pack: () => ({}) });
        return group.map(tasks, { pinned: true });
      });
    expect(await accumulateTwice()).toEqual([0, 2, 4]);
    expect(await accumulateTwice()).toEqual([0, 2, 4]);
    expect(workers.length).toBeLessThan(2);
  });

  it("runs every task locally if the script never answers", async ({ onTestFinished }) => {
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const { mapPinned } = createOptionalPool("data:text/javascript,setInterval(() => {}, 1000)");
    const results = mapPinned("scale", 2, [1, 2]);
    vi.runAllTimers();
    expect(await results).toEqual([2, 4]);
  });

  it("reruns a task locally if its worker lacks memory, and rejects on other failures", async () => {
    const { mapPinned } = createOptionalPool();
    const runTwice = (mode) => mapPinned("failInWorker", threadId, [mode, mode]);
    expect(await runTwice("memory")).toEqual(["local", "local"]);
    await expect(runTwice("typed")).rejects.toMatchObject({ code: "numerical" });
    await expect(runTwice("exit")).rejects.toMatchObject({ code: "worker_failed" });
  });

  it("preserves a user-defined error class", async () => {
    const results = createOptionalPool().mapPinned("throwIfTrue", null, [false, true]);
    await expect(results).rejects.toBeInstanceOf(CustomError);
  });

  it("shares one worker limit between concurrent jobs of different pools", async () => {
    const pools = Array.from({ length: 20 }, () => createOptionalPool());
    const results = await Promise.all(
      pools.map(({ mapPinned }, i) => mapPinned("scale", i, [1, 2])),
    );
    expect(results).toEqual(pools.map((_, i) => [i, 2 * i]));
    const workers = pools.flatMap((pool) => pool.workers);
    expect(workers).toHaveLength(Math.min(navigator.hardwareConcurrency, 8));
    // The limit is reached, so a worker for another pool replaces an idle one.
    const exited = Promise.any(workers.map((worker) => once(worker, "exit")));
    const [, workerId] = await createOptionalPool().mapPinned("getThreadId", null, [0, 0]);
    expect(workerId).not.toBe(threadId);
    await exited;
  });
});
