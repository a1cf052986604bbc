import type { Summary } from "@tunekit/kernels";
import type { FitContext } from "@tunekit/model";
import {
  type AsyncMinimizeOptions,
  type Iteration,
  type MinimizeResult,
  minimizeAsync,
  type Optimizer,
  type ValueAndGradient,
} from "@tunekit/optimizers";
import { chooseThreads, runAsync } from "@tunekit/parallel";
import type { CrossValidation } from "../validation/cross-validation.js";
import { toNamedValues } from "./tuning-record.js";

type SearchRegion = Pick<AsyncMinimizeOptions, "start" | "bounds">;

const NO_GRADIENT = { grad: new Float64Array(), lr: 0 };

/** The validation loss as a function of the free parameters, with a record of the steps. */
export class TuningObjective {
  evaluations = 0;
  /** The free parameters are in log scale, unless a grid lists their values. */
  isLogScale = true;
  /** Divides the loss, so that learning rates and tolerances do not depend on the scale of y. */
  lossScale = 1;
  /** The indices of the free parameters. */
  readonly freeIndices: number[];
  readonly #validation: CrossValidation;
  readonly #summary: Summary;
  readonly #names: string[];
  readonly #fixed: Float64Array;
  readonly #context: FitContext;
  #steps: number[] = [];

  constructor(
    validation: CrossValidation,
    summary: Summary,
    parameters: Map<string, number | undefined>,
    context: FitContext,
  ) {
    const given = [...parameters.values()];
    this.freeIndices = [...given.keys()].filter((k) => given[k] === undefined);
    this.#validation = validation;
    this.#summary = summary;
    this.#names = [...parameters.keys()];
    this.#fixed = Float64Array.from(given, (value) => value ?? 0);
    this.#context = context;
  }

  /** Maps a search point to the values of all parameters. */
  toParams(x: Float64Array): Float64Array {
    const params = this.#fixed.slice();
    for (const [i, k] of this.freeIndices.entries())
      params[k] = this.isLogScale ? Math.exp(x[i]) : x[i];
    return params;
  }

  /** Evaluates a point and records it under `stage`. */
  async evaluateAndRecord(stage: string, x: Float64Array): Promise<number> {
    const score = await this.#computeValue(x);
    this.#recordStep(stage, { x, score, ...NO_GRADIENT });
    return score;
  }

  /** Runs `optimizer` and records its steps, or its starting point if it takes none. */
  async runOptimizer(optimizer: Optimizer, region: SearchRegion): Promise<MinimizeResult> {
    const { signal } = this.#context;
    const { loss, hasGradient } = this.#validation;
    const { gradientMethod, threads = this.#context.threads } = optimizer.options;
    const isAnalytic = optimizer.family === "gradient" && !gradientMethod && hasGradient;
    const objective = (x: Float64Array) =>
      isAnalytic ? this.#computeValueAndGradient(x) : this.#computeValue(x);
    const run = async (batch?: AsyncMinimizeOptions["batch"]): Promise<MinimizeResult> => {
      const result = await minimizeAsync(objective, {
        ...region,
        optimizer,
        signal,
        batch,
        onIteration: (step) => this.#recordStep(step.optimizer, step),
      });
      if (result.iterations === 0) this.#recordStep(optimizer.name, { ...result, ...NO_GRADIENT });
      return result;
    };
    if (gradientMethod !== "parallel") return run();

    const workerCount = Math.min(chooseThreads(threads, Infinity), 2 * this.freeIndices.length);
    return this.#summary.withThreads({ threads: workerCount, signal }, (averageAll) =>
      run(async (points) => {
        this.evaluations += points.length;
        const all = await averageAll(points.map((x) => this.toParams(x)));
        return all.map((averages) => loss.computeValue(averages) / this.lossScale);
      }),
    );
  }

  /** Returns and clears the recorded steps, in the layout of `TuningRecord`. */
  takeSteps(): Float64Array {
    const steps = Float64Array.from(this.#steps);
    this.#steps = [];
    return steps;
  }

  async #computeValue(x: Float64Array): Promise<number> {
    this.evaluations++;
    const averages = await runAsync(this.#summary.average(this.toParams(x)), this.#context.signal);
    return this.#validation.loss.computeValue(averages) / this.lossScale;
  }

  async #computeValueAndGradient(x: Float64Array): Promise<ValueAndGradient> {
    this.evaluations++;
    const params = this.toParams(x);
    const steps = this.#summary.average(params, { gradient: true });
    const averages = await runAsync(steps, this.#context.signal);
    const { loss } = this.#validation;
    const derivatives = loss.computeGradient(averages);
    return {
      value: loss.computeValue(averages) / this.lossScale,
      gradient: this.freeIndices.map((k) => (derivatives[k] * params[k]) / this.lossScale),
    };
  }

  #recordStep(stage: string, { x, score, grad, lr }: Omit<Iteration, "iter" | "gradNorm">): void {
    const params = this.toParams(x);
    const derivatives = new Float64Array(params.length);
    for (const [i, k] of this.freeIndices.entries())
      if (i < grad.length) derivatives[k] = (grad[i] * this.lossScale) / params[k];
    this.#steps.push(...params, ...derivatives, score * this.lossScale, lr);
    this.#context.onProgress?.({
      stage,
      step: this.#steps.length / (2 * params.length + 2),
      params: toNamedValues(this.#names, params),
      score: score * this.lossScale,
    });
  }
}
