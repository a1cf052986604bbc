import { range } from "@tunekit/linalg";
import {
  type Capabilities,
  type ClassificationData,
  type FitContext,
  ModuleClassifier,
  type OutOfFoldOutputs,
  type ProblemSize,
  type Regressor,
} from "@tunekit/model";
import { type Rule, rule } from "@tunekit/options";
import { estimateLearnerCost } from "@tunekit/tuning";
import { createTrainableRule } from "../base-learners/machine.js";
import {
  convertIndicators,
  countRegressors,
  type OneVersusRestState,
  oneVersusRestModule,
} from "./module.js";

interface OneVersusRestOptions {
  /** One regressor that is cloned for every class, or one for each. Any held-out outputs must cover all rows. */
  regressors: Regressor[];
}

/**
 * Regresses the indicator of each class (Rifkin and Klautau, 2004). It gives the default classifiers
 * the length scales that `KernelRidge` tunes for each column, and relies on their stack for calibration.
 */
export class OneVersusRestClassifier extends ModuleClassifier<
  OneVersusRestOptions,
  OneVersusRestState
> {
  static override readonly module = oneVersusRestModule;

  constructor(options: OneVersusRestOptions) {
    super(options, { regressors: rule.list(createTrainableRule("regression") as Rule<Regressor>) });
  }

  /** Its name in an ensemble's reports: that of its regressor. */
  get name(): string {
    return this.options.regressors[0].type;
  }

  override freezeHyperparameters(): this {
    const regressors = this.state.regressors.map(
      (model) => model.freezeHyperparameters?.() ?? model.clone(),
    );
    return this.clone({ regressors });
  }

  override estimateFitCost(size: ProblemSize): number {
    const cost = estimateLearnerCost(this.options.regressors[0], { ...size, classCount: 0 });
    return countRegressors(size.classCount) * cost;
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { outOfFold: this.options.regressors[0].capabilities.outOfFold };
  }

  protected async train(
    { X, y, weights, groups, classes }: ClassificationData,
    { threads, signal, onOutOfFold }: FitContext,
  ): Promise<OneVersusRestState> {
    const count = countRegressors(classes.length);
    const regressors: Regressor[] = [];
    const heldOut: Float64Array[] = [];
    const storeHeldOut = ({ outputs }: OutOfFoldOutputs): void => void heldOut.push(outputs);
    const options = { sampleWeight: weights, groups, threads, signal, onOutOfFold: storeHeldOut };
    for (const index of range(count)) {
      const indicator = Float64Array.from(y, (code) => Number(code === (count > 1 ? index : 1)));
      const model = this.options.regressors[index] ?? this.options.regressors[0];
      regressors.push(await model.clone().fit(X, indicator, options));
    }
    if (heldOut.length > 0)
      onOutOfFold?.({ rows: range(X.rows), outputs: convertIndicators(heldOut).values });
    return { regressors };
  }
}
