import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Rule, readOptions, rule } from "@tunekit/options";
import { PEER_NAMES, type PeerName } from "./run/peer-runner.js";

/** The text of `--help`. */
export const USAGE = `Usage: pnpm bench [speed | accuracy | arena | search | survey] [options]

Runs tunekit and each available peer sequentially, and prints Markdown tables.
The search compares tuneParameters with Optuna, whose GP sampler also needs PyTorch.
The survey compares the search for alpha with a dense grid, and uses no peer.

  --only A,B      Only workloads whose name contains A or B, such as sparse/ or forest
  --skip A,B      Exclude workloads whose name contains A or B
  --list          Print the workload names and exit
  --data DIR      Real datasets: additional workloads for speed, and the input of accuracy and arena
  --peers A,B     Only these peers, or "none": ${PEER_NAMES.join(", ")}
  --seed N        Seed of the synthetic data, folds and splits (default 0)
  --threads N     Only this thread count for tunekit (default: one, then automatic)
  --tiny          Run every workload on minimal data, as a smoke test

speed:
  --cap SECONDS   Timeout for each phase of a peer, reported as "over N s" (default 10)
  --cpu           Measure CPU time instead of wall-clock time, for a machine under load
  --csv FILE      Also write the rows to this CSV file, with a Section column

accuracy:
  --seeds N       Train/test splits per dataset (default 5)
  --models A,B    tunekit's models, by class name in @tunekit/cobra
  --options JSON  Options for those models
  --cache DIR     Cache of the peers' predictions (default: tunekit-bench in the temporary directory)

arena: fitTable on one thread, against stored scores. DIR holds tables.json, NAME.train.csv.gz,
NAME.test.csv.gz and optionally peers.json. --only and --skip match TIER/NAME.
  --model NAME    The model, such as gradient-boosting (default: the default model)
  --preset NAME   fast, balanced or best
  --options JSON  Options for the model

Peers run under TUNEKIT_PYTHON (default python3) and TUNEKIT_RSCRIPT (default Rscript).`;

/** The validated command-line options. {@link USAGE} describes each. */
export interface Options {
  command: "speed" | "accuracy" | "arena" | "search" | "survey";
  only?: string[];
  skip?: string[];
  list?: boolean;
  data?: string;
  peers: PeerName[];
  seed: number;
  threads?: number;
  tiny?: boolean;
  cap: number;
  cpu?: boolean;
  csv?: string;
  seeds: number;
  models?: string[];
  model?: string;
  preset?: "fast" | "balanced" | "best";
  options?: object;
  cache: string;
  help?: boolean;
}

const parseList: Rule<string[]> = (value) => String(value).split(",");

// pnpm runs scripts in the repository root, and stores the caller's directory in INIT_CWD.
const parsePath: Rule<string> = (value) => resolve(process.env.INIT_CWD ?? "", String(value));

const parsePeers: Rule<PeerName[]> = (value, context) =>
  value === "none" ? [] : rule.list(rule.oneOf(PEER_NAMES))(parseList(value, context), context);

function createNumericRule(check: Rule<number>): Rule<number> {
  return (value, context) => check(Number(value), context);
}

/** Parses and validates the command-line arguments, and applies the defaults. */
export function parseOptions(args: string[]): Options {
  const flag = rule.optional(rule.boolean());
  const rules = {
    only: rule.optional(parseList),
    skip: rule.optional(parseList),
    list: flag,
    data: rule.optional(parsePath),
    peers: rule.optional(parsePeers, PEER_NAMES.join()),
    seed: rule.optional(createNumericRule(rule.integer()), 0),
    threads: rule.optional(createNumericRule(rule.integer({ min: 1 }))),
    tiny: flag,
    cap: rule.optional(createNumericRule(rule.number({ above: 0 })), 10),
    cpu: flag,
    csv: rule.optional(parsePath),
    seeds: rule.optional(createNumericRule(rule.integer({ min: 1 })), 5),
    models: rule.optional(parseList),
    model: rule.optional(rule.string()),
    preset: rule.optional(rule.oneOf(["fast", "balanced", "best"])),
    options: rule.optional((value): object => JSON.parse(String(value))),
    cache: rule.optional(parsePath, join(tmpdir(), "tunekit-bench")),
    help: flag,
  };
  const types = Object.entries(rules).map(([name, check]) => [
    name,
    { type: check === flag ? "boolean" : "string" },
  ]);
  const { values, positionals } = parseArgs({
    args: args.filter((arg) => arg !== "--"),
    options: Object.fromEntries(types),
    allowPositionals: true,
  });
  const rawOptions = { ...values, command: positionals.join(" ") || "speed" };
  const command = rule.oneOf(["speed", "accuracy", "arena", "search", "survey"]);
  return readOptions<Options>("bench", rawOptions, { command, ...rules });
}

/** Whether `name` matches an `--only` pattern and no `--skip` pattern. */
export function matchesFilters({ only = [""], skip = [] }: Options, name: string): boolean {
  const matchesName = (pattern: string): boolean => name.includes(pattern);
  return only.some(matchesName) && !skip.some(matchesName);
}
