import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { accuracy, crossEntropy, rmse } from "@tunekit/model";
import type { Dataset } from "../data/dataset.js";
import { writeTableFile } from "../data/write-table-file.js";
import type { Options } from "../options.js";
import type { PeerConfig, PeerName, PeerRunner } from "../run/peer-runner.js";
import {
  type DriverRequest,
  type DriverResult,
  mergeReport,
  parsePeakMemory,
} from "../run/protocol.js";
import { runDriver, withDatasetDirectory } from "../run/run-driver.js";
import { timeWorkload } from "./time-workload.js";
import type { Workload } from "./workload.js";

/** A driver's result, with its predictions reduced to a loss. */
export interface Measurement extends Omit<DriverResult, "predictions" | "probabilities"> {
  /** The value of the workload's quality metric. Lower is better. */
  loss?: number;
}

/** The measurements of tunekit and of each available peer on one workload. */
export interface WorkloadResults {
  rowCount: number;
  columnCount: number;
  /** Keyed by thread count; `undefined` is tunekit's default count. */
  tunekit: Map<number | undefined, Measurement>;
  peers: Map<PeerName, Measurement>;
}

/**
 * Multiplies `--cap` for tunekit, and for the peers of a workload with `hasSlowPeers`: those rows
 * need a measured time, not a lower bound.
 */
const TIMEOUT_MULTIPLIER = 30;

const resolveSiblingPath = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

const NODE_COMMAND = [
  process.execPath,
  "--expose-gc",
  "--import",
  new URL("report-memory.js", import.meta.url).href,
];

function resolveCliPath(): string {
  const manifest = createRequire(import.meta.url).resolve("@tunekit/cli/package.json");
  return join(dirname(manifest), "bin/cli.js");
}

function scoreResult({ quality }: Workload, { testY }: Dataset, result: DriverResult): Measurement {
  const { predictions, probabilities, ...measurement } = result;
  if (quality?.metric === "CV loss") return { ...measurement, loss: measurement.cvLoss };
  if (quality?.metric === "test log loss" && testY && probabilities)
    return {
      ...measurement,
      loss: crossEntropy(testY, probabilities, [...probabilities[0].keys()]),
    };
  if (!quality || !testY || !predictions) return measurement;
  const loss =
    quality.metric === "test RMSE" ? rmse(testY, predictions) : 1 - accuracy(testY, predictions);
  return { ...measurement, loss };
}

/**
 * Runs each phase in its own process, and measures wall-clock time including startup. The peak
 * memory is the maximum over the processes.
 */
async function timePhaseProcesses(
  request: DriverRequest,
  runPhase: (phase: string) => Promise<DriverResult>,
): Promise<DriverResult> {
  const combined: DriverResult = { seconds: {} };
  for (const phase of request.phases) {
    const start = performance.now();
    const { procStatus, ...result } = await runPhase(phase);
    const seconds = { [phase]: (performance.now() - start) / 1000 };
    if (result.failure || result.timedOutAfter) return mergeReport(combined, result);
    const isPeak = (parsePeakMemory({ procStatus }) ?? 0) > (parsePeakMemory(combined) ?? 0);
    mergeReport(combined, isPeak ? { seconds, procStatus } : { seconds });
  }
  return combined;
}

/**
 * Runs workloads and caches their results. Drivers run sequentially, so they do not compete for
 * cores.
 */
export class WorkloadRunner {
  readonly #options: Options;
  readonly #peers: PeerRunner;
  readonly #results = new Map<Workload, WorkloadResults>();
  /** Caches slow peers' measurements for workloads that share a peer configuration. */
  readonly #peerMeasurements = new Map<PeerConfig, Measurement>();

  constructor(options: Options, peers: PeerRunner) {
    this.#options = options;
    this.#peers = peers;
  }

  async getResults(workload: Workload): Promise<WorkloadResults> {
    const results = this.#results.get(workload) ?? (await this.#runWorkload(workload));
    this.#results.set(workload, results);
    return results;
  }

  #runWorkload(workload: Workload): Promise<WorkloadResults> {
    const { tiny, cpu = false, cap } = this.#options;
    const { phases = ["fit"], peers = {}, file, once, getCliArguments } = workload;
    const data = workload.createData(this.#options);
    const { rows, columns } = data.X;
    return withDatasetDirectory(data, async (directory) => {
      if (file) writeTableFile(directory, file, data);
      const request = { directory, phases, repeat: !(once || tiny || getCliArguments), cpu };
      const results: WorkloadResults = {
        rowCount: rows,
        columnCount: columns,
        tunekit: new Map(),
        peers: new Map(),
      };
      for (const threads of this.#getThreadCounts(workload)) {
        results.tunekit.set(
          threads,
          scoreResult(workload, data, await this.#runTunekit(workload, request, threads)),
        );
      }
      const timeoutSeconds = workload.hasSlowPeers ? TIMEOUT_MULTIPLIER * cap : cap;
      for (const [peer, config] of Object.entries(peers) as [PeerName, PeerConfig][]) {
        if (!(await this.#peers.detectVersion(peer))) continue;
        const runPhases = (phases: readonly string[]): Promise<DriverResult> =>
          this.#peers.run(peer, config, { ...request, phases }, timeoutSeconds);
        const measurement =
          this.#peerMeasurements.get(config) ??
          scoreResult(
            workload,
            data,
            await (getCliArguments
              ? timePhaseProcesses(request, (phase) => runPhases([phase]))
              : runPhases(phases)),
          );
        if (workload.hasSlowPeers) this.#peerMeasurements.set(config, measurement);
        results.peers.set(peer, measurement);
      }
      return results;
    });
  }

  #getThreadCounts({ threads }: Workload): (number | undefined)[] {
    if (this.#options.threads || this.#options.tiny) return [this.#options.threads ?? 1];
    return threads ? [threads === "one" ? 1 : undefined] : [1, undefined];
  }

  async #runTunekit(
    workload: Workload,
    request: DriverRequest,
    threads?: number,
  ): Promise<DriverResult> {
    const { tiny, cap } = this.#options;
    const { getCliArguments, name, driverName = name } = workload;
    const runNode = (...args: string[]): Promise<DriverResult> =>
      runDriver([...NODE_COMMAND, ...args], TIMEOUT_MULTIPLIER * cap);
    if (getCliArguments)
      return timePhaseProcesses(request, (phase) =>
        runNode(resolveCliPath(), ...getCliArguments(phase, { ...request, threads })),
      );
    if (!tiny)
      return runNode(
        resolveSiblingPath("driver.js"),
        JSON.stringify({ ...request, threads, name: driverName }),
      );

    // With `--tiny`, process startup would dominate, so the workload runs in this process.
    const result: DriverResult = { seconds: {} };
    await timeWorkload(workload, { ...request, threads, tiny }, (report) =>
      mergeReport(result, report),
    ).catch((error) => mergeReport(result, { failure: error.message }));
    return result;
  }
}
