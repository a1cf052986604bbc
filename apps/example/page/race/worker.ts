// The web worker that builds a MixCOBRA cross-validation objective and runs the optimizers on it.
import { MixCOBRARegressor } from "@tunekit/cobra";
import { DecisionTreeRegressor, KNeighborsRegressor } from "@tunekit/learners";
import { LinearRegression } from "@tunekit/linear";
import { friedman1 } from "@tunekit/model/testing";
import {
  adam,
  type GradientMethod,
  gd,
  lbfgs,
  minimizeAsync,
  momentum,
  type Optimizer,
  type ScheduleName,
  type Status,
  type ValueAndGradient,
} from "@tunekit/optimizers";
import { type LossGrid, sampleLoss } from "@tunekit/plots";
import { expose } from "comlink";

/** The settings that all optimizers share. */
export interface RaceSettings {
  gradientMethod: GradientMethod | "analytic";
  schedule: ScheduleName;
  learningRate: number;
  /** The initial point, as a fraction from 0 to 1 of each parameter's log-scale range. */
  start: number[];
}

/**
 * The parameters and loss after one iteration, and the cumulative count of objective evaluations.
 */
export interface Iterate {
  params: Record<string, number>;
  score: number;
  evaluations: number;
}

/** One optimizer's run. `history[0]` is the initial point. */
export interface OptimizerTrace {
  name: string;
  status: Status;
  history: Iterate[];
}

type Objective = Awaited<ReturnType<MixCOBRARegressor["objective"]>>;

/** Limits the animation to a few seconds. */
const MAX_ITERATIONS = 60;

/** The gradient norm at which a run stops. Further steps would be too small to see in the plot. */
const GRADIENT_TOLERANCE = 1e-3;

/**
 * A fixed finite-difference step, so that each gradient costs the number of evaluations that the
 * form states. The default adaptive step takes additional evaluations.
 */
const DIFFERENCE_STEP = 1e-7;

/**
 * The bounds are the tuned parameters divided by `below` and multiplied by `above`, so that the
 * optimum is inside the plot.
 */
const BOUND_FACTORS = { below: 30, above: 8 };

async function createProblem(): Promise<{ objective: Objective; surface: LossGrid }> {
  const { X, y } = friedman1({ rows: 200, columns: 8 });
  const machines = [new LinearRegression(), new KNeighborsRegressor(), new DecisionTreeRegressor()];
  const model = await new MixCOBRARegressor({ machines }).fit(X, y);
  const objective = await model.objective();
  const tuned = [model.alpha, model.beta];
  const surface = sampleLoss(
    {
      parameters: objective.parameters,
      lower: tuned.map((value) => value / BOUND_FACTORS.below),
      upper: tuned.map((value) => value * BOUND_FACTORS.above),
      value: (params) => objective.value(params),
    },
    { points: 32 },
  );
  return { objective, surface };
}

const problem = createProblem();

/** Minimizes the objective over log-parameters, as the estimators do, and records each iterate. */
async function traceOptimizer(
  name: string,
  optimizer: Optimizer,
  settings: RaceSettings,
): Promise<OptimizerTrace> {
  const { objective, surface } = await problem;
  const [lower, upper] = [surface.lower, surface.upper].map((bounds) =>
    Float64Array.from(bounds, Math.log),
  );
  const start = lower.map((low, k) => low + settings.start[k] * (upper[k] - low));
  let evaluations = 0;
  const createIterate = (logParams: Float64Array, score: number): Iterate => {
    const [alpha, beta] = logParams.map(Math.exp);
    return { params: { alpha, beta }, score, evaluations };
  };
  const evaluateLoss = (logParams: Float64Array): number | ValueAndGradient => {
    evaluations++;
    const params = logParams.map(Math.exp);
    if (settings.gradientMethod !== "analytic") return objective.value(params);
    const { value, gradient } = objective.valueAndGradient(params);
    return { value, gradient: params.map((param, k) => param * gradient[k]) };
  };
  const history = [createIterate(start, objective.value(start.map(Math.exp)))];
  const { status } = await minimizeAsync(evaluateLoss, {
    optimizer,
    start,
    bounds: { lower, upper },
    onIteration: ({ x, score }) => history.push(createIterate(x, score)),
  });
  // Include the evaluations of a final failed line search, which produces no iterate.
  history[history.length - 1].evaluations = evaluations;
  return { name, status, history };
}

const service = {
  async runOptimizers(
    settings: RaceSettings,
  ): Promise<{ surface: LossGrid; traces: OptimizerTrace[] }> {
    const { gradientMethod: method, schedule, learningRate } = settings;
    const shared = {
      maxIter: MAX_ITERATIONS,
      tol: GRADIENT_TOLERANCE,
      eps: DIFFERENCE_STEP,
      gradientMethod: method === "analytic" ? undefined : method,
    };
    const firstOrderOptions = { ...shared, schedule, learningRate };
    const optimizers = {
      gd: gd(firstOrderOptions),
      momentum: momentum(firstOrderOptions),
      Adam: adam(firstOrderOptions),
      "L-BFGS": lbfgs({ ...shared, maxStep: 1 }),
    };
    const traces = [];
    for (const [name, optimizer] of Object.entries(optimizers))
      traces.push(await traceOptimizer(name, optimizer, settings));
    return { surface: (await problem).surface, traces };
  },
};

/** The worker's RPC interface. */
export type RaceService = typeof service;

expose(service);
