import { LogisticRegression } from "@tunekit/linear";
import {
  type Capabilities,
  type ClassificationData,
  type Diagnostics,
  type FitContext,
  ModuleClassifier,
} from "@tunekit/model";
import type { EnsembleClassifier } from "../ensemble/ensemble-classifier.js";
import type { MachineReport } from "../ensemble/types.js";
import { CombinedClassifier } from "../smoothing/index.js";
import { SuperLearner } from "../super-learner/super-learner.js";
import { SuperLearnerClassifier } from "../super-learner/super-learner-classifier.js";
import { ClusteredClassifier } from "./clustered.js";
import { type KfcState, kfcClassifierModule } from "./kfc-modules.js";
import {
  createKfcRules,
  type KFCOptions,
  type KfcSpec,
  type ResolvedKFCOptions,
  trainKfc,
} from "./train-kfc.js";

const COMBINERS = {
  stacking: () => new SuperLearnerClassifier({ metaLearner: "stacking" }),
  combined_classifier: () => new CombinedClassifier(),
  mean: () => new SuperLearnerClassifier({ metaLearner: "mean" }),
  weighted_mean: () => new SuperLearnerClassifier({ metaLearner: "convex" }),
  vote: () => new SuperLearnerClassifier({ metaLearner: "vote" }),
};

type CombinerName = keyof typeof COMBINERS;
type State = KfcState<EnsembleClassifier>;

const SPEC: KfcSpec<CombinerName, EnsembleClassifier> = {
  task: "classification",
  combiners: COMBINERS,
  createStack: (metaLearner) => new SuperLearnerClassifier({ metaLearner }),
  createLocalModel: () => new LogisticRegression({ rho: 0 }),
  Clustered: ClusteredClassifier,
};

/** KFC classification. A cluster that contains a single class predicts that class. */
export class KFCClassifier extends ModuleClassifier<ResolvedKFCOptions<CombinerName>, State> {
  static override readonly module = kfcClassifierModule;
  static override readonly nested: readonly object[] = [CombinedClassifier, SuperLearner];

  constructor(options?: KFCOptions<CombinerName>) {
    super(options, createKfcRules(SPEC, options));
  }

  /** The fitted combiner, which holds its weights or bandwidth. */
  get combiner(): EnsembleClassifier {
    return this.state.ensemble;
  }

  /** Each divergence's model, with its own cross-validated Brier score. */
  get machines(): MachineReport[] {
    return this.combiner.machines;
  }

  /** The combiner's cross-validated Brier score. */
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

  protected train(data: ClassificationData, context: FitContext): Promise<State> {
    return trainKfc(SPEC, this.options, data, context);
  }
}
