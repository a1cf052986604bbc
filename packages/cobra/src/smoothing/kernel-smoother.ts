import {
  type Capabilities,
  createCvRule,
  type ProblemSize,
  type RegressionData,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import type { EnsembleOptions, ResolvedEnsembleOptions } from "../base-learners/options.js";
import type { Calibration, MachineReport } from "../ensemble/types.js";
import type { ColumnBlock } from "./fit-smoothing.js";
import { kernelSmootherModule } from "./modules.js";
import { createRegressorRules, type SmoothingRegressorOptions } from "./options.js";
import { MAX_EXACT_ROWS } from "./predict-averages.js";
import { computeRobustScaling } from "./robust-scaling.js";
import { type ResolvedRegressorOptions, SmoothingRegressor } from "./smoothing-regressor.js";

/** The options of {@link KernelSmoother}. */
export interface KernelSmootherOptions
  extends Pick<EnsembleOptions, "cv" | "seed">,
    SmoothingRegressorOptions {}

/** The cost of one distance, in milliseconds per column. */
const COLUMN_COST_MS = 6e-7;
/** The cost of binning and weighting one distance, in columns. */
const PAIR_OVERHEAD = 15;

/** Nadaraya–Watson regression on the features, with a tuned bandwidth and no base learners. */
export class KernelSmoother extends SmoothingRegressor {
  static override readonly module = kernelSmootherModule;

  constructor(options?: KernelSmootherOptions) {
    super(options, {
      cv: createCvRule(),
      seed: rule.seed(),
      ...createRegressorRules(),
    } as Rules<ResolvedRegressorOptions>);
  }

  /** Always empty. */
  override get machines(): MachineReport[] {
    return [];
  }

  override freezeHyperparameters(): this {
    return this.clone(this.hyperparameters);
  }

  override estimateFitCost({ rowCount, columnCount }: ProblemSize): number {
    const pairCount = rowCount * Math.min(rowCount, MAX_EXACT_ROWS);
    return COLUMN_COST_MS * pairCount * (columnCount + PAIR_OVERHEAD);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { innerCv: true };
  }

  protected override get machineOptions(): ResolvedEnsembleOptions {
    return { ...this.options, machines: "precomputed" };
  }

  protected createBlocks({ X, weights }: Calibration<RegressionData>["data"]): ColumnBlock[] {
    return [{ X, computeScaling: () => computeRobustScaling(X, weights) }];
  }
}
