import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Dataset, hashDataset } from "../data/dataset.js";
import type { PeerConfig, PeerName, PeerRunner } from "./peer-runner.js";
import type { DriverResult } from "./protocol.js";
import { withDatasetDirectory } from "./run-driver.js";

/** Long enough to stop only a hung peer, since accuracy runs do not measure time. */
const TIMEOUT_SECONDS = 3600;

/**
 * Returns a peer's test predictions, cached in `cacheDirectory` by peer, configuration and dataset
 * hash. A different peer version invalidates the entry; an unavailable peer is served from the
 * cache.
 */
export async function getPeerPredictions(
  cacheDirectory: string,
  peers: PeerRunner,
  peer: PeerName,
  config: PeerConfig,
  data: Dataset,
): Promise<DriverResult | undefined> {
  const key = createHash("sha256").update(JSON.stringify([peer, config, hashDataset(data)]));
  const file = join(cacheDirectory, `${key.digest("hex")}.json`);
  const cached = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  const version = await peers.detectVersion(peer);
  if (version === undefined || version === cached?.version) return cached?.outcome;

  const result = await withDatasetDirectory(data, (directory) =>
    peers.run(
      peer,
      config,
      { directory, phases: ["fit"], repeat: false, cpu: true },
      TIMEOUT_SECONDS,
    ),
  );
  if (result.failure || result.timedOutAfter) return result;
  const { seconds, predictions, probabilities } = result;
  mkdirSync(cacheDirectory, { recursive: true });
  const temporaryFile = `${file}.${process.pid}`;
  writeFileSync(
    temporaryFile,
    JSON.stringify({ version, outcome: { seconds, predictions, probabilities } }),
  );
  renameSync(temporaryFile, file);
  return result;
}
