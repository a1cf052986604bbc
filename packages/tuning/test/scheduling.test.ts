import { setImmediate } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { scheduleTasks } from "../src/schedule-tasks.js";

describe("scheduleTasks", () => {
  const createFourTasks = (label, cost) => Array.from({ length: 4 }, () => ({ label, cost }));

  /** Returns the labels that each of two threads runs, and the end time, if each task takes its cost. */
  async function simulateSchedule(tasks, workerReady = Promise.resolve()) {
    const threads = [Promise.resolve(), workerReady].map((ready) => ({ ready, log: "" }));
    const running = [];
    let now = 0;
    const completion = scheduleTasks(tasks, threads, ({ label, cost, dependents = [] }, thread) => {
      thread.log += label;
      return new Promise((resolve) => running.push({ endTime: now + cost, resolve, dependents }));
    });
    for (await setImmediate(); running.length > 0; await setImmediate()) {
      const next = running.sort((a, b) => a.endTime - b.endTime).shift();
      now = next.endTime;
      next.resolve(next.dependents);
    }
    await completion;
    return [...threads.map(({ log }) => log), now];
  }

  it("keeps one label's short tasks on one thread, and divides only the last label", async () => {
    const tasks = [
      ...createFourTasks("a", 20),
      ...createFourTasks("b", 50),
      ...createFourTasks("c", 40),
    ];
    expect(await simulateSchedule(tasks)).toEqual(["bbbba", "ccccaaa", 220]);
  });

  it("starts long tasks first on every thread", async () => {
    const tasks = [...createFourTasks("b", 5), ...createFourTasks("a", 5000)];
    expect(await simulateSchedule(tasks)).toEqual(["aabb", "aabb", 10_010]);
  });

  it("gives dependent tasks to an idle thread", async () => {
    const task = { label: "a", cost: 100, dependents: createFourTasks("a", 10) };
    expect(await simulateSchedule([task])).toEqual(["aaa", "aa", 120]);
  });

  it("does not wait for a worker that is still starting", async () => {
    const neverReady = new Promise(() => undefined);
    expect(await simulateSchedule(createFourTasks("a", 1), neverReady)).toEqual(["aaaa", "", 4]);
  });
});
