import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { getPythonCommand } from "../run/peer-runner.js";
import { SINGLE_THREAD_ENV } from "../run/run-driver.js";
import type { TestObjective } from "./objectives.js";

/** The best score of one search, and the CPU time that it took. */
export interface SearchOutcome {
  score: number;
  seconds: number;
}

/** Runs an Optuna study for each seed, in one process. Objectives are evaluated here, not there. */
export async function runOptunaStudies(
  { searchSpace, computeRegret }: TestObjective,
  settings: { sampler: string; maxEvaluations: number },
  seeds: number[],
): Promise<SearchOutcome[]> {
  const [program, ...args] = getPythonCommand("optuna_search.py");
  const env = { ...process.env, ...SINGLE_THREAD_ENV };
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const outcomes: SearchOutcome[] = [];
  const sendMessage = (message: unknown): boolean =>
    child.stdin.write(`${JSON.stringify(message)}\n`);
  sendMessage({ ...settings, searchSpace, seed: seeds[0] });
  for await (const line of createInterface(child.stdout)) {
    const { params, ...outcome } = JSON.parse(line);
    if (params) sendMessage(computeRegret(params));
    else if (outcomes.push(outcome) === seeds.length) child.stdin.end();
    else sendMessage({ ...settings, searchSpace, seed: seeds[outcomes.length] });
  }
  if (outcomes.length === seeds.length) return outcomes;
  throw new Error(`Optuna's ${settings.sampler} sampler stopped after ${outcomes.length} studies.`);
}
