import { range, take } from "@tunekit/linalg";
import {
  type Diagnostics,
  type FitContext,
  ModuleRegressor,
  type ProblemSize,
  type RegressionData,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import { runAsync } from "@tunekit/parallel";
import { standardizeTarget } from "../training/target.js";
import { type SvmStatus, type SvrState, svrModule } from "./modules.js";
import { createSvmRules, estimateSvmCost, getMaxIterations, type SvmOptions } from "./options.js";
import { SmoSolver } from "./smo-solver.js";
import { subsampleRows } from "./subsample.js";
import { createTrainingSetup } from "./training-setup.js";

/** The options of {@link SVR}. */
export interface SVROptions extends SvmOptions {
  /** Errors up to this have no loss. With `standardize`, in standard deviations of y. Default 0.1. */
  epsilon: number;
}

/** Support vector regression with the ε-insensitive loss. */
export class SVR extends ModuleRegressor<SVROptions, SvrState> {
  static override readonly module = svrModule;

  constructor(options?: Partial<SVROptions>) {
    super(options, { ...createSvmRules(), epsilon: rule.optional(rule.number({ min: 0 }), 0.1) });
  }

  /** The solver's termination status. */
  get status(): SvmStatus {
    return this.state.status;
  }

  override get hyperparameters(): { C: number; epsilon: number; gamma: number } {
    return { C: this.options.C, epsilon: this.options.epsilon, gamma: this.state.kernel.gamma };
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateSvmCost(this.options, size);
  }

  protected override getDiagnostics({ status }: SvrState): Partial<Diagnostics> {
    return { status };
  }

  protected async train(data: RegressionData, { signal }: FitContext): Promise<SvrState> {
    const { options } = this;
    const { X, y, weights } = subsampleRows(data, options.maxSamples, options.seed);
    const { z, units } = standardizeTarget(y, weights, options.standardize);
    const { cache, finishFit } = createTrainingSetup({ X, weights }, [range(X.rows)], options);
    await runAsync(cache.selectSets([0], true), signal);
    const solver = new SmoSolver(cache, z, options.epsilon);
    for (let i = 0; i < X.rows; i++) {
      solver.upper[i] = options.C * weights[i];
      solver.lower[i] = -solver.upper[i];
    }
    const steps = solver.solve(options.tol, getMaxIterations(options, X.rows));
    const status = await runAsync(steps, signal);
    const intercept = solver.computeIntercept();
    // Row 0 is always kept, so that a constant model has a support vector too.
    const support = range(X.rows).filter((i) => i === 0 || solver.beta[i] !== 0);
    return {
      ...finishFit(support),
      status,
      coefficients: take(solver.beta, support),
      units: { center: units.center + units.scale * intercept, scale: units.scale },
    };
  }
}
