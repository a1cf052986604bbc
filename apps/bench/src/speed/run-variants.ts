// Repeats a workload on its other generators, so that no ratio depends on one distribution.
import { formatNumber } from "../markdown.js";
import { compareQuality } from "./format-speed-rows.js";
import type { Workload } from "./workload.js";
import type { Measurement, WorkloadResults, WorkloadRunner } from "./workload-runner.js";

/** A peer that is slower than the fastest by more than this factor is not run on the variants. */
const MAX_PEER_SLOWDOWN = 3;

/** The time of the fit. That of a timeout is a lower bound. */
const getSeconds = ({ seconds, timedOutAfter }: Measurement): number =>
  seconds.fit ?? timedOutAfter ?? Infinity;

const findFastestSeconds = ({ peers }: WorkloadResults): number =>
  Math.min(...peers.values().map(getSeconds));

/** Returns a row of `SPEED_COLUMNS` with the median and the worst speedup, unless no peer ran. */
export async function runVariants(
  runner: WorkloadRunner,
  workload: Workload,
): Promise<string[] | undefined> {
  const first = await runner.getResults(workload);
  if (!workload.variants || findFastestSeconds(first) === Infinity) return undefined;
  const maxSeconds = MAX_PEER_SLOWDOWN * findFastestSeconds(first);
  const names = [...first.peers].flatMap(([name, measurement]) =>
    getSeconds(measurement) <= maxSeconds ? [name] : [],
  );
  const peers = Object.fromEntries(names.map((name) => [name, workload.peers?.[name]]));
  const all = [first];
  for (const createData of workload.variants)
    all.push(await runner.getResults({ ...workload, createData, peers, threads: "one" }));

  const speedups = Float64Array.from(all, (results) => {
    const [measurement] = results.tunekit.values();
    return findFastestSeconds(results) / getSeconds(measurement);
  }).sort();
  const middle = (speedups[(all.length - 1) >> 1] + speedups[all.length >> 1]) / 2;
  const [median, worst] = [middle, speedups[0]].map((ratio) => `${formatNumber(ratio, 2)}×`);
  const worseCount = all.filter((results) => compareQuality(workload, results).isWorse).length;
  return [
    `${workload.title}, ${all.length} generators`,
    `${formatNumber(first.rowCount, 9)} × ${formatNumber(first.columnCount, 9)}`,
    "",
    "",
    `the fastest of ${names.join(", ")}`,
    `median ${median}, worst ${worst}`,
    "",
    worseCount > 0 ? `**worse** on ${worseCount}` : "equal or better on all",
  ];
}
