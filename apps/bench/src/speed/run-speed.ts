import { formatTableHeader, formatTableRow } from "../markdown.js";
import { matchesFilters, type Options } from "../options.js";
import type { PeerRunner } from "../run/peer-runner.js";
import { SUITES } from "../suites/index.js";
import { loadRealDataSuite } from "../suites/real-data.js";
import { compareQuality, formatSpeedRows, SPEED_COLUMNS } from "./format-speed-rows.js";
import { runVariants } from "./run-variants.js";
import type { Workload } from "./workload.js";
import { type WorkloadResults, WorkloadRunner } from "./workload-runner.js";
import { writeSpeedCsv } from "./write-speed-csv.js";

/**
 * Logs driver failures and quality regressions. Only a tunekit failure sets a nonzero exit code.
 */
function reportFailures(workload: Workload, results: WorkloadResults): void {
  for (const [peer, { failure }] of results.peers) {
    if (failure) console.error(`${workload.name}: ${peer} failed: ${failure}`);
  }
  for (const { failure, timedOutAfter } of results.tunekit.values()) {
    if (!failure && !timedOutAfter) continue;
    console.error(`${workload.name}: tunekit failed: ${failure ?? `over ${timedOutAfter} s`}`);
    process.exitCode = 1;
  }
  const { text, isWorse } = compareQuality(workload, results);
  if (isWorse) console.error(`${workload.name}: ${text}`);
}

/** Times the selected workloads, and prints each one's rows as soon as it completes. */
export async function runSpeed(options: Options, peers: PeerRunner): Promise<void> {
  const runner = new WorkloadRunner(options, peers);
  const csvRows: string[][] = [];
  // The file is written before the first workload, so that an invalid path fails immediately, and
  // after each one, so that an interrupted run keeps its rows.
  if (options.csv && !options.list) writeSpeedCsv(options.csv, csvRows);
  for (const { title, workloads } of [...SUITES, await loadRealDataSuite(options)]) {
    const selected = workloads.filter(({ name }) => matchesFilters(options, name));
    if (options.list) {
      for (const { name } of selected) console.log(name);
      continue;
    }
    if (selected.length > 0) console.log(formatTableHeader(title, SPEED_COLUMNS));
    for (const workload of selected) {
      const results = await runner.getResults(workload);
      const baseWorkload =
        workload.scalingBaseline ?? (results.peers.size === 0 && workload.baseline?.workload);
      const baseResults = baseWorkload ? await runner.getResults(baseWorkload) : undefined;
      const rows = formatSpeedRows(workload, results, baseResults);
      const summary = await runVariants(runner, workload);
      for (const cells of summary ? [...rows, summary] : rows) {
        console.log(formatTableRow(cells));
        csvRows.push([title, ...cells]);
      }
      if (options.csv) writeSpeedCsv(options.csv, csvRows);
      reportFailures(workload, results);
    }
  }
}
