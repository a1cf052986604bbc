import { fileURLToPath } from "node:url";
import type { DriverRequest, DriverResult } from "./protocol.js";
import { runDriver } from "./run-driver.js";

/** Each peer library's language and module name. */
const PEERS = {
  "scikit-learn": { language: "python", module: "sklearn" },
  glmnet: { language: "r", module: "glmnet" },
  celer: { language: "python", module: "celer" },
  skglm: { language: "python", module: "skglm" },
  "kfc-procedure": { language: "python", module: "kfc_procedure" },
  lightgbm: { language: "python", module: "lightgbm" },
  xgboost: { language: "python", module: "xgboost" },
  scipy: { language: "python", module: "scipy" },
  optuna: { language: "python", module: "optuna" },
  pandas: { language: "python", module: "pandas" },
} as const;

/** A library that tunekit is compared with. */
export type PeerName = keyof typeof PEERS;

/** The values that `--peers` accepts. */
export const PEER_NAMES = Object.keys(PEERS) as PeerName[];

/** A model name that the peer's driver recognizes, and options in the peer's own API. */
export interface PeerConfig {
  name: string;
  options?: object;
}

/** Allows for a slow first import of a numerical library. */
const PROBE_TIMEOUT_SECONDS = 60;

const resolveDriverPath = (file: string): string =>
  fileURLToPath(new URL(`../../peers/${file}`, import.meta.url));

/** The command that runs `file` of the peers' directory under the configured Python. */
export function getPythonCommand(file: string): string[] {
  return [process.env.TUNEKIT_PYTHON ?? "python3", resolveDriverPath(file)];
}

function getDriverCommand(peer: PeerName): string[] {
  return PEERS[peer].language === "r"
    ? [process.env.TUNEKIT_RSCRIPT ?? "Rscript", resolveDriverPath("glmnet.R")]
    : getPythonCommand("driver.py");
}

/** Runs the allowed peers' drivers. Each peer's availability is probed on first use. */
export class PeerRunner {
  readonly versions = new Map<PeerName, string>();
  /** The reason for each peer that is excluded or unavailable. */
  readonly skipped = new Map<PeerName, string>();
  readonly #allowed: readonly PeerName[];

  constructor(allowed: readonly PeerName[]) {
    this.#allowed = allowed;
  }

  /** Returns the peer's installed version, or `undefined` if it is excluded or unavailable. */
  async detectVersion(peer: PeerName): Promise<string | undefined> {
    if (!this.#allowed.includes(peer)) this.skipped.set(peer, "excluded by --peers");
    if (!this.versions.has(peer) && !this.skipped.has(peer)) {
      const probe = JSON.stringify({ probe: PEERS[peer].module });
      const { note, failure = "the driver reported no version" } = await runDriver(
        [...getDriverCommand(peer), probe],
        PROBE_TIMEOUT_SECONDS,
      );
      if (note) this.versions.set(peer, note);
      else this.skipped.set(peer, failure);
    }
    return this.versions.get(peer);
  }

  /** Runs the peer's driver on `request`, with a timeout for each phase. */
  run(
    peer: PeerName,
    config: PeerConfig,
    task: DriverRequest,
    timeoutSeconds: number,
  ): Promise<DriverResult> {
    const { name, options = {} } = config;
    const argument = JSON.stringify({ ...task, name, options, peer: PEERS[peer].module });
    return runDriver([...getDriverCommand(peer), argument], timeoutSeconds);
  }
}
