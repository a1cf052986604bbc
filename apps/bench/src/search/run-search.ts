// Compares `tuneParameters` with Optuna's samplers on standard test functions.
import { tuneParameters } from "@tunekit/tuning";
import { formatDuration, formatNumber, formatTableHeader, formatTableRow } from "../markdown.js";
import { matchesFilters, type Options } from "../options.js";
import type { PeerRunner } from "../run/peer-runner.js";
import { TEST_OBJECTIVES, type TestObjective } from "./objectives.js";
import { runOptunaStudies, type SearchOutcome } from "./optuna-process.js";

const SEED_COUNT = 9;
const EVALUATION_COUNT = 50;
/** Regrets below this count as equal. */
const TIE_REGRET = 1e-3;
const PEER_SETTINGS = [
  { sampler: "gp", maxEvaluations: EVALUATION_COUNT },
  { sampler: "tpe", maxEvaluations: 2 * EVALUATION_COUNT },
];

async function runSearch(
  { searchSpace, computeRegret }: TestObjective,
  seed: number,
): Promise<SearchOutcome> {
  const start = process.cpuUsage();
  const options = { searchSpace, seed, maxEvaluations: EVALUATION_COUNT };
  const { score } = await tuneParameters(computeRegret as () => number, options);
  const { user, system } = process.cpuUsage(start);
  return { score, seconds: (user + system) / 1e6 };
}

function computeMedian(outcomes: SearchOutcome[], key: keyof SearchOutcome): number {
  return outcomes.map((outcome) => outcome[key]).sort((a, b) => a - b)[outcomes.length >> 1];
}

function formatOutcomes(outcomes: SearchOutcome[]): string {
  const regret = computeMedian(outcomes, "score");
  const regretText = regret < TIE_REGRET ? `< ${TIE_REGRET}` : formatNumber(regret, 2);
  return `${regretText} (${formatDuration(computeMedian(outcomes, "seconds"))})`;
}

/** Prints a row per objective: each search's median regret and CPU time over the seeds. */
export async function runSearchBenchmark(options: Options, peers: PeerRunner): Promise<void> {
  const objectives = TEST_OBJECTIVES.filter(({ name }) => matchesFilters(options, name));
  if (options.list) return console.log(objectives.map(({ name }) => name).join("\n"));
  const peerSettings = (await peers.detectVersion("optuna")) ? PEER_SETTINGS : [];
  const peerTitles = peerSettings.map(
    ({ sampler, maxEvaluations }) => `Optuna ${sampler.toUpperCase()}, ${maxEvaluations}`,
  );
  const columns = ["Function (parameters)", `tunekit, ${EVALUATION_COUNT}`, ...peerTitles];
  console.log(formatTableHeader("Median regret and CPU time, by number of trials", columns));
  const seeds = Array.from(
    { length: options.tiny ? 1 : SEED_COUNT },
    (_, i) => options.seed * SEED_COUNT + i,
  );
  for (const objective of objectives) {
    const results = [await Array.fromAsync(seeds, (seed) => runSearch(objective, seed))];
    for (const settings of peerSettings)
      results.push(await runOptunaStudies(objective, settings, seeds));
    console.log(formatTableRow([objective.name, ...results.map(formatOutcomes)]));
  }
}
