import { formatValue, isList, type VectorInput } from "@tunekit/linalg";
import type { Diagnostics, Trial } from "@tunekit/model";
import { throwInvalidInput } from "./errors.js";

/** One row of a search's history: its point as `params`, `alpha` or `x`, and its `score` or `value`. */
export interface SearchStep {
  params?: Readonly<Record<string, number>>;
  alpha?: number | VectorInput;
  x?: VectorInput;
  score?: number;
  value?: number;
  gradNorm?: number;
}

/** A result with a history, such as that of `minimize` or `search`. */
export interface Searched {
  history: readonly SearchStep[];
  /** The coarse scan that chose where the history starts. */
  scan?: readonly SearchStep[];
}

/** A tuned model, a result with a history, or a list of steps such as `onProgress` gets. */
export type Search = { diagnostics: Diagnostics } | Searched | readonly SearchStep[];

/** One search, or several by name. */
export type Searches = Search | Readonly<Record<string, Search>>;

/** A step of any kind of search, in one form. */
export interface Step {
  /** The step number, from 1. Scan steps have numbers below 1. */
  number: number;
  point: Readonly<Record<string, number>>;
  loss: number;
  gradNorm?: number;
}

/** Splits a model's tuning trials into the coarse scan and the steps that followed it. */
export function splitTrials(trials: readonly Trial[]): Required<Searched> {
  const steps = trials.map((trial) => ({ ...trial, score: trial.loss }));
  const history = steps.filter(({ isScan }) => !isScan);
  return { history, scan: steps.filter(({ isScan }) => isScan) };
}

/** A search's record, or `undefined` if it has none. */
function getHistory(search: unknown): Required<Searched> | undefined {
  if (Array.isArray(search)) return { history: search, scan: [] };
  const trials: Trial[] | undefined = Object(search).diagnostics?.trials;
  if (trials) return trials.length > 0 ? splitTrials(trials) : undefined;
  const { history, scan = [] } = Object(search);
  return Array.isArray(history) ? { history, scan } : undefined;
}

function getPoint({ params, alpha, x }: SearchStep): Step["point"] {
  if (params) return params;
  if (typeof alpha === "number") return { alpha };
  const [name, values] = alpha ? ["alpha", alpha] : ["x", x];
  if (!isList(values)) return {};
  // No chart shows more than two coordinates, and a search may have thousands.
  const shown = Array.from({ length: Math.min(values.length, 8) }, (_, i) => values[i]);
  return Object.fromEntries(shown.map((value, i) => [`${name}[${i}]`, value]));
}

/** The steps of a search that reached a finite loss. */
export function readSteps(caller: string, search: Search): Step[] {
  const record = getHistory(search);
  if (!record) {
    const expected = "a tuned model, a result with a history, or a list of steps";
    throwInvalidInput(
      caller,
      `expected ${expected}, but found no search in ${formatValue(search)}`,
    );
  }
  return [...record.scan, ...record.history].flatMap((row, i) => {
    const loss = row?.score ?? row?.value;
    if (typeof loss !== "number")
      throwInvalidInput(caller, `step ${i} has the score ${formatValue(loss)}`);
    if (!Number.isFinite(loss)) return [];
    const number = i + 1 - record.scan.length;
    return { number, point: getPoint(row), loss, gradNorm: row.gradNorm };
  });
}

type NamedSteps = { name: string; steps: Step[] };

/** The steps of each search. A single search has the name "". */
export function readNamedSteps(caller: string, searches: Searches): NamedSteps[] {
  const isNamed =
    !getHistory(searches) && Object.getPrototypeOf(searches ?? 0) === Object.prototype;
  const entries = Object.entries(isNamed ? searches : { "": searches });
  return entries.map(([name, search]) => ({ name, steps: readSteps(caller, search) }));
}

/** The first of the steps with the lowest loss. */
export function findBest<T extends { loss: number }>(steps: readonly T[]): T {
  return steps.reduce((best, step) => (step.loss < best.loss ? step : best));
}

/** The steps of the coarse scan that preceded the local search. */
export function selectScanSteps(steps: Step[]): Step[] {
  return steps.filter(({ number }) => number < 1);
}

/** The steps of the local search, preceded by the best scan step, from which it started. */
export function selectTrajectory(steps: Step[]): Step[] {
  const scan = selectScanSteps(steps);
  return scan.length > 0 ? [{ ...findBest(scan), number: 0 }, ...steps.slice(scan.length)] : steps;
}

/** A step's values of the parameters `names`: by name if all are present, and otherwise by order. */
export function getCoordinates(caller: string, step: Step, names: readonly string[]): number[] {
  const { point, number } = step;
  const isNamed = names.every((name) => name in point);
  const coordinates = isNamed ? names.map((name) => point[name]) : Object.values(point);
  if (coordinates.length === names.length) return coordinates;
  throwInvalidInput(
    caller,
    `step ${number} has no values of ${names.map(formatValue).join(" and ")}`,
  );
}
