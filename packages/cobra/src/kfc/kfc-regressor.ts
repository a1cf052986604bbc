import { Ridge } from "@tunekit/linear";
import {
  type Capabilities,
  type Diagnostics,
  type FitContext,
  IntervalRegressor,
  type RegressionData,
} from "@tunekit/model";
import type { EnsembleRegressor } from "../ensemble/ensemble-regressor.js";
import type { MachineReport } from "../ensemble/types.js";
import { GradientCOBRA, MixCOBRARegressor } from "../smoothing/index.js";
import { StackedCOBRA } from "../stacked-cobra/stacked-cobra.js";
import { SuperLearner } from "../super-learner/super-learner.js";
import { SuperLearnerRegressor } from "../super-learner/super-learner-regressor.js";
import { ClusteredRegressor } from "./clustered.js";
import { type KfcState, kfcRegressorModule } from "./kfc-modules.js";
import {
  createKfcRules,
  type KFCOptions,
  type KfcSpec,
  type ResolvedKFCOptions,
  trainKfc,
} from "./train-kfc.js";

const COMBINERS = {
  stacked_cobra: () => new StackedCOBRA(),
  gradient_cobra: () => new GradientCOBRA(),
  mix_cobra: () => new MixCOBRARegressor(),
  mean: () => new SuperLearnerRegressor({ metaLearner: "mean" }),
  weighted_mean: () => new SuperLearnerRegressor({ metaLearner: "convex" }),
  stacking: () => new SuperLearnerRegressor({ metaLearner: "stacking" }),
};

type CombinerName = keyof typeof COMBINERS;
type State = KfcState<EnsembleRegressor>;

const SPEC: KfcSpec<CombinerName, EnsembleRegressor> = {
  task: "regression",
  combiners: COMBINERS,
  createStack: (metaLearner) => new SuperLearnerRegressor({ metaLearner }),
  createLocalModel: () => new Ridge(),
  Clustered: ClusteredRegressor,
};

/**
 * KFC regression (Has, Fischer and Mougeot, 2021): K, k-means under each of several divergences; F,
 * fit a model in each cluster; C, combine the divergences' predictions.
 */
export class KFCRegressor extends IntervalRegressor<ResolvedKFCOptions<CombinerName>, State> {
  static override readonly module = kfcRegressorModule;
  static override readonly nested: readonly object[] = [
    StackedCOBRA,
    GradientCOBRA,
    MixCOBRARegressor,
    SuperLearner,
  ];

  constructor(options?: KFCOptions<CombinerName>) {
    super(options, createKfcRules(SPEC, options));
  }

  /** The fitted combiner, which holds its weights or bandwidth. */
  get combiner(): EnsembleRegressor {
    return this.state.ensemble;
  }

  /** Each divergence's model, with its own cross-validated loss. */
  get machines(): MachineReport[] {
    return this.combiner.machines;
  }

  /** The combiner's cross-validated loss. */
  get cvLoss(): number {
    return this.combiner.cvLoss;
  }

  override get hyperparameters(): Record<string, number> {
    return this.combiner.hyperparameters;
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { innerCv: true };
  }

  protected override getDiagnostics(): Diagnostics {
    return this.combiner.diagnostics;
  }

  protected train(data: RegressionData, context: FitContext): Promise<State> {
    return trainKfc(SPEC, this.options, data, context);
  }
}
