import { formatDuration, formatMegabytes, formatNumber } from "../markdown.js";
import { parsePeakMemory } from "../run/protocol.js";
import type { Workload } from "./workload.js";
import type { Measurement, WorkloadResults } from "./workload-runner.js";

/**
 * The columns of a speed table. Two speedups in a cell are for one thread, then default threads.
 */
export const SPEED_COLUMNS = [
  "Workload",
  "Data",
  "One thread",
  "Default threads",
  "Compared with",
  "Speed-up",
  "Peak memory",
  "Quality",
];

/** The time of one phase. If `isTimedOut`, `seconds` is a lower bound. */
interface Timing {
  name: string;
  measurement: Measurement;
  seconds?: number;
  isTimedOut: boolean;
}

function getTiming(name: string, measurement: Measurement, phase: string): Timing {
  const isTimedOut = measurement.timedOutAfter !== undefined && measurement.activePhase === phase;
  return {
    name,
    measurement,
    isTimedOut,
    seconds: isTimedOut ? measurement.timedOutAfter : measurement.seconds[phase],
  };
}

function formatTime({ measurement, seconds, isTimedOut }: Timing): string {
  if (seconds === undefined) return measurement.failure ? "failed" : "not reached";
  if (isTimedOut) return `over ${formatNumber(seconds)} s`;
  return formatDuration(seconds) + (measurement.extrapolated ? " (extrapolated)" : "");
}

/** Formats reference time / tunekit time, in bold if a peer is faster. */
function formatSpeedup(tunekit: Timing, reference: Timing, isInternalBaseline: boolean): string {
  if (tunekit.seconds === undefined || reference.seconds === undefined || tunekit.isTimedOut)
    return "–";
  const ratio = reference.seconds / tunekit.seconds;
  const text = `${reference.isTimedOut ? "over " : ""}${formatNumber(ratio, 2)}×`;
  return ratio < 1 && !reference.isTimedOut && !isInternalBaseline ? `**${text}**` : text;
}

function formatMemory(tunekit: Timing[], reference?: Timing): string {
  const peak = Math.max(...tunekit.map(({ measurement }) => parsePeakMemory(measurement) ?? 0));
  const referencePeak = reference && parsePeakMemory(reference.measurement);
  return peak > 0
    ? formatMegabytes(peak) + (referencePeak ? ` against ${formatMegabytes(referencePeak)}` : "")
    : "";
}

/**
 * Compares tunekit's worst loss over the thread counts with the best peer's loss, within the
 * workload's relative tolerance. Without a loss, the text is the drivers' notes.
 */
export function compareQuality(
  { quality }: Workload,
  { tunekit, peers }: WorkloadResults,
): { text: string; isWorse: boolean } {
  const collectLosses = (measurements: Iterable<Measurement>): number[] =>
    [...measurements].flatMap(({ loss }) => loss ?? []);
  const tunekitLoss = Math.max(...collectLosses(tunekit.values()));
  const bestPeerLoss = Math.min(...collectLosses(peers.values()));
  if (!quality || tunekitLoss === -Infinity) {
    const [{ note = "" }] = tunekit.values();
    const peerNotes = [...peers].flatMap(([peer, measurement]) =>
      measurement.note ? `${peer}: ${measurement.note}` : [],
    );
    return { text: [note, ...peerNotes].join("; "), isWorse: false };
  }
  const text = `${quality.metric} ${formatNumber(tunekitLoss, 4)}`;
  if (quality.tolerance === undefined || bestPeerLoss === Infinity) return { text, isWorse: false };
  const isWorse = tunekitLoss > bestPeerLoss * (1 + quality.tolerance);
  const comparison = isWorse
    ? "**worse**"
    : tunekitLoss < bestPeerLoss * (1 - quality.tolerance)
      ? "better"
      : "equal";
  return { text: `${text} against ${formatNumber(bestPeerLoss, 4)}: ${comparison}`, isWorse };
}

/** Returns the timings to compare one phase with: the peers', or the baseline's if no peer ran. */
function getReferenceTimings(
  { baseline }: Workload,
  results: WorkloadResults,
  phase: string,
  baseResults?: WorkloadResults,
): Timing[] {
  const peers = [...results.peers].map(([peer, measurement]) =>
    getTiming(peer, measurement, phase),
  );
  if (peers.length > 0 || !baseline || !baseResults) return peers;
  const { title, phases = ["fit"] } = baseline.workload;
  const basePhase = phases.includes(phase) ? phase : phases[0];
  if (baseline.side === "peers") {
    return [...baseResults.peers].map(([peer, measurement]) =>
      getTiming(
        `${peer}'s ${basePhase} on ${formatNumber(baseResults.rowCount, 6)} rows`,
        measurement,
        basePhase,
      ),
    );
  }
  const [measurement] = baseResults.tunekit.values();
  return [getTiming(`our ${title}:`, measurement, basePhase)];
}

/** Formats the ratios of row count, time and peak memory to those of the `smaller` run. */
function formatScaling(results: WorkloadResults, smaller: WorkloadResults, phase: string): string {
  const [[after], [before]] = [results.tunekit.values(), smaller.tunekit.values()];
  const factors = {
    rows: results.rowCount / smaller.rowCount,
    time: after.seconds[phase] / before.seconds[phase],
    memory: Number(parsePeakMemory(after)) / Number(parsePeakMemory(before)),
  };
  const finiteFactors = Object.entries(factors).filter(([, factor]) => Number.isFinite(factor));
  return finiteFactors.map(([name, factor]) => `${name} ×${formatNumber(factor, 2)}`).join(", ");
}

/**
 * Formats one row of `SPEED_COLUMNS` cells per phase. `baseResults` are the results of the
 * workload's `scalingBaseline` or `baseline`.
 */
export function formatSpeedRows(
  workload: Workload,
  results: WorkloadResults,
  baseResults?: WorkloadResults,
): string[][] {
  const { title, phases = ["fit"], baseline } = workload;
  const isInternalBaseline = results.peers.size === 0 && baseline?.side === "tunekit";
  return phases.map((phase, phaseIndex) => {
    const tunekit = [...results.tunekit].map(([threads, measurement]) =>
      getTiming(String(threads), measurement, phase),
    );
    const references = getReferenceTimings(workload, results, phase, baseResults).sort(
      (a, b) => (a.seconds ?? Number.MAX_VALUE) - (b.seconds ?? Number.MAX_VALUE),
    );
    const [fastest] = references;
    const isSingleThreaded = ({ name }: Timing): boolean => name === "1";
    return [
      phases.length > 1 ? `${title}: ${phase}` : title,
      `${formatNumber(results.rowCount, 9)} × ${formatNumber(results.columnCount, 9)}`,
      tunekit.filter(isSingleThreaded).map(formatTime).join(),
      tunekit
        .filter((timing) => !isSingleThreaded(timing))
        .map(formatTime)
        .join(),
      references.map((reference) => `${reference.name} ${formatTime(reference)}`).join(", "),
      fastest
        ? tunekit.map((timing) => formatSpeedup(timing, fastest, isInternalBaseline)).join(", ")
        : "",
      phaseIndex === 0 ? formatMemory(tunekit, fastest) : "",
      workload.scalingBaseline && baseResults
        ? formatScaling(results, baseResults, phase)
        : phaseIndex === 0
          ? compareQuality(workload, results).text
          : "",
    ];
  });
}
