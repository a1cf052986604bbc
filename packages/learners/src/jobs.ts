import { runBoostingRounds } from "./boosting/run-rounds.js";
import { growBaggedTree } from "./forest/grow-bagged-tree.js";
import { evaluateLikelihoods, solveCells } from "./kernel-ridge/jobs.js";

/** The work that this package shares between threads. */
export const jobs = { growBaggedTree, runBoostingRounds, evaluateLikelihoods, solveCells };
