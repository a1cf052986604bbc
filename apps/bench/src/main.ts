import { availableParallelism, cpus, totalmem } from "node:os";
import { formatNumber } from "./markdown.js";
import { type Options, parseOptions, USAGE } from "./options.js";
import { PeerRunner } from "./run/peer-runner.js";

function printEnvironment({ seed, cpu }: Options, { versions, skipped }: PeerRunner): void {
  const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${formatNumber(totalmem() / 2 ** 30, 2)} GiB`;
  const software = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  const peerVersions = [...versions].map(([peer, version]) => `${peer} ${version}`);
  console.log(
    `\nHardware: ${hardware}; ${software}. Seed ${seed}.${cpu ? " Times are CPU time." : ""}`,
  );
  console.log(`\nPeers: ${peerVersions.join(", ") || "none"}.`);
  const reasons = [...skipped].map(([peer, reason]) => `${peer} (${reason})`);
  if (reasons.length > 0) console.log(`\nSkipped peers: ${reasons.join(", ")}.`);
}

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) return console.log(USAGE);
  if (options.command === "survey") return (await import("./survey/survey.js")).runSurvey(options);
  if (options.command === "arena") return (await import("./arena/run-arena.js")).runArena(options);
  const peers = new PeerRunner(options.peers);
  if (options.command === "speed")
    await (await import("./speed/run-speed.js")).runSpeed(options, peers);
  else if (options.command === "search")
    await (await import("./search/run-search.js")).runSearchBenchmark(options, peers);
  else await (await import("./accuracy/run-accuracy.js")).runAccuracy(options, peers);
  if (!options.list) printEnvironment(options, peers);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
