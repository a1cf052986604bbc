import { DenseMatrix } from "@tunekit/linalg";
import type { Crew } from "@tunekit/parallel";
import { getShardRange } from "./row-shards.js";
import type { RoundsResult, RoundsTask } from "./run-rounds.js";

/** Runs tasks over all rows, and returns their results in order. */
export type RoundsRunner = (tasks: RoundsTask[]) => Promise<RoundsResult[]>;

/** Divides the rows of each task between the calling thread and the workers that started. */
export async function createShardRunner(
  workers: Crew<RoundsTask, RoundsResult>,
  rowCount: number,
): Promise<RoundsRunner> {
  const [local, ...remotes] = workers.seats;
  // The pool runs the tasks of a failed worker on this thread, where shards would wait for each other.
  // An empty task returns its scores, which are a copy only if a worker ran it.
  const probe = { roundCount: 0, scores: new Float64Array() } as RoundsTask;
  const probed = await Promise.all(remotes.map((seat) => seat.ready.then(() => seat.run(probe))));
  const seats = [local, ...remotes.filter((_, i) => probed[i].scores !== probe.scores)];
  const shards = seats.map((_, index) => ({ index, count: seats.length }));
  const ranges = shards.map((shard) => getShardRange(shard, rowCount));

  async function runTask(task: RoundsTask): Promise<RoundsResult> {
    const columns = task.scores.length / rowCount;
    const merged = new DenseMatrix({ rows: rowCount, columns });
    const results = await Promise.all(
      seats.map((seat, i) => {
        const [start, end] = ranges[i];
        const scores = new Float64Array(columns * (end - start));
        for (let c = 0; c < columns; c++)
          scores.set(
            task.scores.subarray(c * rowCount + start, c * rowCount + end),
            c * (end - start),
          );
        return seat.run({
          ...task,
          scores,
          shard: shards[i],
          keepsTrees: task.keepsTrees && i === 0,
        });
      }),
    );
    for (const [i, [start, end]] of ranges.entries()) {
      const length = end - start;
      for (let c = 0; c < columns; c++)
        merged.getColumn(c).set(results[i].scores.subarray(c * length, (c + 1) * length), start);
    }
    return { trees: results[0].trees, scores: merged.values };
  }

  return (tasks) => Array.fromAsync(tasks, runTask);
}
