// Chooses the number of threads for cross-validation.
import { chooseThreads } from "@tunekit/parallel";
import type { GramPart, PackedRows, Problem, Split } from "@tunekit/solvers";
import type { RunSettings } from "./criterion.js";
import { pool } from "./pool.js";

/** Each worker copies X. By default, the copies total at most this many values (120 MB). */
const MAX_COPIED_VALUES = 1.5e7;
/** Measured milliseconds per stored value and fold that threads save in a least-squares search. */
const SAVING_PER_VALUE_MS = { dense: 4e-6, sparse: 2.5e-5 };
/** The measured cost of a non-quadratic loss relative to that. It recomputes its Hessian at each Newton step. */
const HESSIAN_FACTORS = { sparse: 3, tall: 15, wide: 1 };

/** Estimates the milliseconds per fold that threads save in a search, net of copying X. */
function estimateFoldSavingMs({ storedValues, rows, features, datafit }: Problem): number {
  const format = storedValues < rows * features ? "sparse" : "dense";
  const shape = format === "sparse" ? format : rows > features ? "tall" : "wide";
  const hessianFactor = datafit.isQuadratic ? 1 : HESSIAN_FACTORS[shape];
  return storedValues * SAVING_PER_VALUE_MS[format] * hessianFactor * (datafit.outputs ?? 1);
}

/** Chooses the number of threads that evaluate a search's folds. */
export function chooseFoldThreads(problem: Problem, folds: number, requested?: number): number {
  const memoryLimit = 1 + Math.floor(MAX_COPIED_VALUES / problem.storedValues);
  const usefulCount = chooseThreads(requested, folds * estimateFoldSavingMs(problem));
  return Math.min(folds, requested ?? memoryLimit, usefulCount);
}

/** Computes a split's Gram matrices in advance, if several threads are faster than one. */
export async function computeGramsInParallel(
  { grams }: Split,
  { threads: requested, signal }: RunSettings,
): Promise<void> {
  if (!grams || grams.shareableMs <= 0) return;
  const threads = chooseThreads(requested, grams.shareableMs);
  if (threads === 1) return;
  const pack = (part: unknown): PackedRows => (part as GramPart).pack();
  grams.storeGrams(
    await pool.map("grams", undefined as never, grams.parts, { threads, signal, pack }),
  );
}
