// The race view: animates the iterates of four optimizers on one objective.
import { convergence, type LossGrid, lossSurface } from "@tunekit/plots";
import { wrap } from "comlink";
import { createElement, getElement } from "../dom.js";
import type { Iterate, OptimizerTrace, RaceService, RaceSettings } from "./worker.js";

/** The animation time per iteration: about four seconds for a run of 60. */
const STEP_INTERVAL_MS = 70;

const form = getElement<HTMLFormElement>("race-form");
const statusLine = getElement("race-status");
const errorMessage = getElement("race-fault");

/** Identifies the latest run, so that the animation of a superseded run stops. */
let latestRunId = 0;

function readSettings(): RaceSettings {
  const { learningRate, start, ...otherFields } = Object.fromEntries(new FormData(form));
  return {
    ...otherFields,
    learningRate: Number(learningRate),
    start: `${start}`.split(" ").map(Number),
  } as RaceSettings;
}

function findMinLoss(history: Iterate[]): number {
  return Math.min(...history.map(({ score }) => score));
}

function createResultRow(
  { name, status: finalStatus, history }: OptimizerTrace,
  step: number,
): HTMLElement {
  const visibleHistory = history.slice(0, step + 1);
  const numbers = [
    findMinLoss(visibleHistory).toFixed(4),
    visibleHistory.length - 1,
    visibleHistory[visibleHistory.length - 1].evaluations,
  ];
  return createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, name),
    ...numbers.map((number) => createElement("td", { className: "number" }, `${number}`)),
    createElement(
      "td",
      {},
      visibleHistory.length < history.length ? "running" : finalStatus.replace("_", " "),
    ),
  );
}

function drawStep(surface: LossGrid, traces: OptimizerTrace[], step: number): void {
  // Passing the initial point as a one-point scan plots it as step 0.
  const path = Object.fromEntries(
    traces.map(({ name, history }) => [
      name,
      { scan: history.slice(0, 1), history: history.slice(1, step + 1) },
    ]),
  );
  const lowest = findMinLoss(traces.flatMap(({ history }) => history));
  const width = Math.max(280, Math.min(500, getElement("race-surface").clientWidth));
  const size = { width, height: Math.round(0.9 * width) };
  getElement("race-surface").innerHTML = lossSurface(surface, { ...size, path });
  getElement("race-convergence").innerHTML = convergence(path, {
    ...size,
    measure: "gap",
    lowest,
    label: "MSE above the lowest",
  });
  getElement("standings").replaceChildren(...traces.map((trace) => createResultRow(trace, step)));
}

/**
 * Describes the optimizer that needed the fewest evaluations to get within 0.1% of the minimum
 * loss.
 */
function describeFastest(traces: OptimizerTrace[]): string {
  const targetLoss = 1.001 * findMinLoss(traces.flatMap(({ history }) => history));
  const [first] = traces
    .flatMap(({ name, history }) =>
      history
        .filter(({ score }) => score <= targetLoss)
        .map(({ evaluations }) => ({ name, evaluations })),
    )
    .sort((a, b) => a.evaluations - b.evaluations);
  return `${first.name} wins: it came within 0.1% of the lowest loss after ${first.evaluations} calls of the objective.`;
}

async function replayTraces(
  surface: LossGrid,
  traces: OptimizerTrace[],
  runId: number,
): Promise<void> {
  const lastStep = Math.max(...traces.map(({ history }) => history.length - 1));
  const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const start = performance.now();
  while (runId === latestRunId) {
    const step = prefersReducedMotion
      ? lastStep
      : Math.floor((performance.now() - start) / STEP_INTERVAL_MS);
    drawStep(surface, traces, step);
    if (step >= lastStep) {
      statusLine.textContent = describeFastest(traces);
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, STEP_INTERVAL_MS));
  }
}

/** Starts the worker, registers the form's listeners, and runs the optimizers once. */
export function startRaceView(): void {
  const worker = wrap<RaceService>(
    new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  );
  const startRace = async (event?: Event): Promise<void> => {
    event?.preventDefault();
    const runId = ++latestRunId;
    statusLine.textContent = "Racing…";
    errorMessage.textContent = "";
    try {
      const { surface, traces } = await worker.runOptimizers(readSettings());
      await replayTraces(surface, traces, runId);
    } catch (error) {
      statusLine.textContent = "";
      errorMessage.textContent = (error as Error).message;
    }
  };
  form.addEventListener("change", startRace);
  form.addEventListener("submit", startRace);
  void startRace();
}
