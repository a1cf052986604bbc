import { formatValue, TunekitError, take } from "@tunekit/linalg";
import type { FitContext } from "@tunekit/model";
import { grid, lbfgs, type Optimizer, withDefaults, withOptions } from "@tunekit/optimizers";
import { rule } from "@tunekit/options";
import type { SmoothingSettings } from "../options.js";
import type { CrossValidation } from "../validation/cross-validation.js";
import { type Box, getSearchBounds, getSweepRange, LatticeScan } from "./lattice-scan.js";
import { TuningObjective } from "./tuning-objective.js";
import type { TuningRecord } from "./tuning-record.js";

/** The final point and termination status of a search. */
type SearchResult = Pick<TuningRecord, "status" | "atBound"> & {
  x: Float64Array;
  scan?: Float64Array;
};

/**
 * Defaults for log-scale parameters, a start near the optimum, and a loss of about 1. Each
 * optimizer ignores the options that it does not accept.
 */
const OPTIMIZER_DEFAULTS = {
  learningRate: 0.1,
  maxIter: 100,
  tol: 1e-4,
  scoreTol: 1e-6,
  initialStep: 0.4,
  maxStep: 2,
};

function toLogBox({ lower, upper }: Box): Box {
  return { lower: lower.map(Math.log), upper: upper.map(Math.log) };
}

/** Selects the optimizer, with a note if it differs from the requested one. */
function selectOptimizer(
  settings: SmoothingSettings,
  hasGradient: boolean,
): { optimizer: Optimizer; note?: string } {
  const { kernel, optimizer, optMethod } = settings;
  const requestsGradient = optimizer
    ? optimizer.family === "gradient"
    : optMethod && optMethod === "grad";
  if (requestsGradient && kernel.requiresGrad === false) {
    const note = `The kernel ${formatValue(kernel.name ?? "custom")} has no useful gradient, so the grid was used.`;
    return { optimizer: grid(), note };
  }
  const usesGradient = requestsGradient ?? kernel.requiresGrad ?? hasGradient;
  return { optimizer: optimizer ?? (usesGradient ? lbfgs() : grid()) };
}

async function searchByGradient(
  caller: string,
  objective: TuningObjective,
  optimizer: Optimizer,
  scales: Float64Array,
): Promise<SearchResult> {
  const bounds = toLogBox(getSearchBounds(scales));
  const { initRange, nTries } = optimizer.options;
  if (initRange === undefined && nTries === undefined) {
    const scan = new LatticeScan(scales, (x) => objective.evaluateAndRecord("scan", x));
    await scan.scanCoarse();
    const steps = objective.takeSteps();
    objective.lossScale = Math.abs(scan.score) || 1;
    const result = await objective.runOptimizer(optimizer, { start: scan.logParams, bounds });
    return { ...result, scan: steps };
  }
  // With `initRange` or `nTries`, the optimizer selects its own starting point.
  const { lower, upper } = getSweepRange(scales);
  const range = initRange ?? [Math.min(...lower), Math.max(...upper)];
  const logs = rule
    .vector({ above: 0 })(range, `${caller}: the optimizer's initRange`)
    .map(Math.log);
  const midpoint = scales.map(() => (logs[0] + logs[1]) / 2);
  objective.lossScale = Math.abs(await objective.evaluateAndRecord("scan", midpoint)) || 1;
  const scan = objective.takeSteps();
  const widenedBounds = {
    lower: bounds.lower.map((bound) => Math.min(bound, logs[0])),
    upper: bounds.upper.map((bound) => Math.max(bound, logs[1])),
  };
  const configured = withOptions(optimizer, { initRange: [...logs] });
  return { ...(await objective.runOptimizer(configured, { bounds: widenedBounds })), scan };
}

async function searchByGrid(
  caller: string,
  objective: TuningObjective,
  optimizer: Optimizer,
  scales: Float64Array,
): Promise<SearchResult> {
  const { axes, points } = optimizer.options;
  if (axes !== undefined) {
    const lists = rule.list(rule.vector({ min: 0 }))(axes, `${caller}: the grid's axes`);
    if (lists.length !== scales.length) {
      const message = `${caller}: the grid has ${lists.length} axes, but there are ${scales.length} parameters to tune.`;
      throw new TunekitError("invalid_option", message);
    }
    objective.isLogScale = false;
    return objective.runOptimizer(optimizer, {});
  }
  // The scan replaces an optimizer that accepts a number of `points` and was given none.
  if (points !== undefined || !("points" in withDefaults(optimizer, { points: 2 }).options)) {
    return objective.runOptimizer(optimizer, { bounds: toLogBox(getSweepRange(scales)) });
  }
  const scan = new LatticeScan(scales, (x) => objective.evaluateAndRecord("grid", x));
  await scan.scanCoarse();
  await scan.refineGrid();
  return { x: scan.logParams, status: "completed", atBound: scan.atBound };
}

/** Tunes the parameters whose value is `undefined`. */
export async function tuneParameters(
  validation: CrossValidation,
  parameters: Map<string, number | undefined>,
  settings: SmoothingSettings & { seed: number },
  context: FitContext,
): Promise<Omit<TuningRecord, "score" | "fallbacks">> {
  const { caller, threads, signal, onProgress } = context;
  const empty = new Float64Array();
  const given = [...parameters.values()];
  const common = { parameters: [...parameters.keys()], scan: empty, history: empty };
  if (given.every((value) => value !== undefined)) {
    const untuned = { optimizer: "none", atBound: false, evaluations: 0 };
    return { ...common, ...untuned, method: "fixed", status: "fixed", params: given };
  }

  const summary = await validation.heldOut.summarize({
    threads,
    signal,
    onProgress: (step, total) => onProgress?.({ stage: "distances", step, total }),
  });
  const objective = new TuningObjective(validation, summary, parameters, context);
  const scales = take(validation.getParameterScales(given.length), objective.freeIndices);
  const { optimizer, note } = selectOptimizer(settings, validation.hasGradient);
  const byGradient = optimizer.family === "gradient";
  const configured = withDefaults(optimizer, { ...OPTIMIZER_DEFAULTS, seed: settings.seed });
  const search = byGradient ? searchByGradient : searchByGrid;
  const result = await search(caller, objective, configured, scales);
  summary.close();
  return {
    ...common,
    method: byGradient ? "grad" : "grid",
    optimizer: optimizer.name,
    note,
    params: [...objective.toParams(result.x)],
    status: result.status,
    atBound: result.atBound,
    evaluations: objective.evaluations,
    scan: result.scan ?? empty,
    history: objective.takeSteps(),
  };
}
